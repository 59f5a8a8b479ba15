"""An end user's project and token."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True)
class UserToken:
    """A token to hand to a front end."""

    token: str = field(repr=False)
    expires_at: datetime


def user_project(user_id: str) -> str:
    """The key of a user's project. It is a digest, so any id is safe and none is stored."""
    # Everyone whose id went missing would share one memory.
    if not user_id:
        raise ValueError("user_id cannot be empty")
    return "user-" + hashlib.sha256(user_id.encode()).hexdigest()[:32]
