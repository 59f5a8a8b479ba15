"""The clients of one end user."""

from dataclasses import dataclass, replace
from datetime import datetime

from .._users import UserToken
from .lease import AsyncLeasedToken
from .operations import AsyncOperations
from .transport import AsyncTransport


class AsyncUserClient(AsyncOperations):
    """Acts as an end user or as their agent, over the connections of the owner's client."""

    def __init__(self, owner: AsyncTransport, credential: AsyncLeasedToken) -> None:
        config = replace(owner.config, project=credential.lease.project)
        super().__init__(replace(owner, config=config, credential=credential))
        self._credential = credential

    async def current_token(self) -> UserToken:
        """The token and its expiry. One that is about to expire is renewed first."""
        issued = await self._credential.issued()
        assert issued["expiresAt"] is not None, "a user's token always expires"
        return UserToken(issued["token"], datetime.fromisoformat(issued["expiresAt"]))


@dataclass(frozen=True)
class AsyncUserMemory:
    project: str
    person: AsyncUserClient
    """For what the user does in person, such as settling a tension."""
    agent: AsyncUserClient
    """For what a model does."""
