"""Sends calls, and tries them again where that is safe."""

import uuid
from asyncio import sleep
from dataclasses import dataclass, field
from typing import Any, Protocol
from urllib.parse import quote

import httpx

from .._call import Call
from .._config import Config
from .._errors import AtoddsError
from .._replies import no_reply, read_reply
from .._retry import delay_before_retry


class AsyncCredential(Protocol):
    async def token(self) -> str: ...

    def on_refusal(self) -> None:
        """The server answered 401."""


@dataclass(frozen=True)
class AsyncFixedToken:
    secret: str = field(repr=False)

    async def token(self) -> str:
        return self.secret

    def on_refusal(self) -> None:
        pass


@dataclass(frozen=True)
class AsyncTransport:
    http: httpx.AsyncClient
    config: Config
    credential: AsyncCredential

    async def send(self, call: Call) -> Any:
        headers = self._headers(call)
        retries = 0
        while True:
            # For each try, since a token may expire during a wait.
            token = await self.credential.token()
            try:
                return await self._try(call, headers, token)
            except AtoddsError as error:
                if error.status == 401:
                    self.credential.on_refusal()
                delay = delay_before_retry(call, error, retries)
                if delay is None or retries >= self.config.max_retries:
                    raise
            await sleep(delay)
            retries += 1

    def _headers(self, call: Call) -> dict[str, str]:
        headers = {}
        if self.config.project is not None:
            headers["Atodds-Project"] = quote(self.config.project, safe="")
        if call.keyed:
            key = str(uuid.uuid4()) if call.idempotency_key is None else call.idempotency_key
            headers["Idempotency-Key"] = quote(key, safe="")
        return headers

    async def _try(self, call: Call, headers: dict[str, str], token: str) -> Any:
        try:
            response = await self.http.request(
                call.verb,
                self.config.url.rstrip("/") + call.path,
                params=call.query,
                json=call.body,
                headers=headers | {"Authorization": f"Bearer {token}"},
                timeout=self.config.timeout,
                follow_redirects=False,
            )
        except httpx.RequestError as error:
            raise no_reply(error, token) from None
        return read_reply(call, response, token)
