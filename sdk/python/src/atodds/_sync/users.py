# Generated from _async/users.py by `./test --generate`. Do not edit.
"""The clients of one end user."""

from dataclasses import dataclass, replace
from datetime import datetime

from .._users import UserToken
from .lease import LeasedToken
from .operations import Operations
from .transport import Transport


class UserClient(Operations):
    """Acts as an end user or as their agent, over the connections of the owner's client."""

    def __init__(self, owner: Transport, credential: LeasedToken) -> None:
        config = replace(owner.config, project=credential.lease.project)
        super().__init__(replace(owner, config=config, credential=credential))
        self._credential = credential

    def current_token(self) -> UserToken:
        """The token and its expiry. One that is about to expire is renewed first."""
        issued = self._credential.issued()
        assert issued["expiresAt"] is not None, "a user's token always expires"
        return UserToken(issued["token"], datetime.fromisoformat(issued["expiresAt"]))


@dataclass(frozen=True)
class UserMemory:
    project: str
    person: UserClient
    """For what the user does in person, such as settling a tension."""
    agent: UserClient
    """For what a model does."""
