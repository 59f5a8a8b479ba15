# Generated from _async/client.py by `./test --generate`. Do not edit.
"""The client that an application makes."""

from threading import Lock
from typing import Self
from weakref import WeakSet

import httpx

from .._config import Config, checked_token, given_or_environment
from .._users import user_project
from ..types import Project
from .lease import Lease, LeasedToken
from .operations import Operations
from .transport import FixedToken, Transport
from .users import UserClient, UserMemory


class Atodds(Operations):
    """A client for an atodds server.

    Args:
        url: By default, ATODDS_URL.
        token: By default, ATODDS_TOKEN.
        project: By default ATODDS_PROJECT, and then the token's project.
        timeout: Seconds to wait at each step of a try: to connect, to write, to read.
        max_retries: How many times a call is tried again, where that is safe.
        http_client: For a proxy or certificates of your own. It stays yours to close.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        project: str | None = None,
        *,
        timeout: float | None = 60.0,
        max_retries: int = 3,
        http_client: httpx.Client | None = None,
    ) -> None:
        config = Config(
            url=given_or_environment(url, "ATODDS_URL") or "",
            project=given_or_environment(project, "ATODDS_PROJECT"),
            timeout=timeout,
            max_retries=max_retries,
        )
        credential = FixedToken(checked_token(given_or_environment(token, "ATODDS_TOKEN")))
        super().__init__(Transport(http_client or httpx.Client(), config, credential))
        self._owns_http_client = http_client is None
        self._leases: WeakSet[Lease] = WeakSet()
        self._leases_lock = Lock()

    def for_user(self, user_id: str, *, expires_in: int = 3600) -> UserMemory:
        """An end user's own memory, which is made if need be. It takes an owner's token.

        Args:
            expires_in: The life of each token, in seconds.
        """
        lease = Lease(self._transport, user_project(user_id), expires_in)
        with self._leases_lock:
            self._leases.add(lease)
        lease.current()
        return UserMemory(
            project=lease.project,
            person=UserClient(self._transport, LeasedToken(lease, "person")),
            agent=UserClient(self._transport, LeasedToken(lease, "agent")),
        )

    def delete_user(self, user_id: str) -> Project:
        """Erase an end user's memory and tokens, for good. It takes an owner's token."""
        project = user_project(user_id)
        with self._leases_lock:
            leases = [it for it in self._leases if it.project == project]
        for lease in leases:
            lease.end_after_renewal()
        return self.projects.delete(project)

    def close(self) -> None:
        """Close the connections, which the clients from `for_user` share."""
        if self._owns_http_client:
            self._transport.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        config = self._transport.config
        return f"{type(self).__name__}(url={config.url!r}, project={config.project!r})"
