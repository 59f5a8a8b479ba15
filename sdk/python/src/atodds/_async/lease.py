"""An end user's two tokens, renewed for as long as the user exists."""

from asyncio import Lock
from dataclasses import dataclass, field
from time import time
from typing import Literal, TypeAlias

from .._errors import AtoddsError
from ..types import IssuedToken, UserTokens
from .operations import AsyncProjects
from .transport import AsyncTransport

Holder: TypeAlias = Literal["person", "agent"]

RENEWAL_MARGIN = 60.0


@dataclass(frozen=True)
class Grant:
    tokens: UserTokens = field(repr=False)
    expiry: float
    """By the local clock, which may differ from the server's."""


class AsyncLease:
    def __init__(self, owner: AsyncTransport, project: str, expires_in: int) -> None:
        self.project = project
        self._owner = owner
        self._expires_in = expires_in
        self._grant: Grant | None = None
        self._has_ended = False
        self._lock = Lock()

    def end(self) -> None:
        """For good, since asking for tokens would make a deleted project again."""
        self._has_ended = True

    async def end_after_renewal(self) -> None:
        """Waits for one that is under way, which could otherwise land after a deletion."""
        async with self._lock:
            self.end()

    async def current(self) -> UserTokens:
        margin = min(RENEWAL_MARGIN, self._expires_in / 2)
        async with self._lock:
            self._require_live()
            if self._grant is None or time() >= self._grant.expiry - margin:
                try:
                    self._grant = await self._renew()
                except AtoddsError as error:
                    if error.status == 401:
                        self.end()
                    raise
            return self._grant.tokens

    async def _renew(self) -> Grant:
        """Only the first grant makes the project, so a deleted user does not come back."""
        asked_at = time()
        try:
            tokens = await AsyncProjects(self._owner).create_user_tokens(
                self.project, expires_in=self._expires_in, create=self._grant is None
            )
        except AtoddsError as error:
            if error.status == 404:
                self.end()
                self._require_live()
            raise
        return Grant(tokens, asked_at + self._expires_in)

    def _require_live(self) -> None:
        if self._has_ended:
            detail = "the user was deleted, or a token was refused"
            raise AtoddsError(401, "unauthenticated", detail, "`for_user` starts again")


@dataclass(frozen=True)
class AsyncLeasedToken:
    lease: AsyncLease
    holder: Holder

    async def issued(self) -> IssuedToken:
        tokens = await self.lease.current()
        return tokens[self.holder]

    async def token(self) -> str:
        issued = await self.issued()
        return issued["token"]

    def on_refusal(self) -> None:
        self.lease.end()
