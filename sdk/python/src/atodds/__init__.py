"""A client for atodds, the system of record for what people and their agents hold true."""

from . import types
from ._async.client import AsyncAtodds
from ._async.users import AsyncUserClient, AsyncUserMemory
from ._errors import AtoddsError
from ._sync.client import Atodds
from ._sync.users import UserClient, UserMemory
from ._users import UserToken, user_project

__all__ = [
    "AsyncAtodds",
    "AsyncUserClient",
    "AsyncUserMemory",
    "Atodds",
    "AtoddsError",
    "UserClient",
    "UserMemory",
    "UserToken",
    "types",
    "user_project",
]
