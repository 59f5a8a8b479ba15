# Generated from _async/transport.py by `./test --generate`. Do not edit.
"""Sends calls, and tries them again where that is safe."""

import uuid
from dataclasses import dataclass, field
from time import sleep
from typing import Any, Protocol
from urllib.parse import quote

import httpx

from .._call import Call
from .._config import Config
from .._errors import AtoddsError
from .._replies import no_reply, read_reply
from .._retry import delay_before_retry


class Credential(Protocol):
    def token(self) -> str: ...

    def on_refusal(self) -> None:
        """The server answered 401."""


@dataclass(frozen=True)
class FixedToken:
    secret: str = field(repr=False)

    def token(self) -> str:
        return self.secret

    def on_refusal(self) -> None:
        pass


@dataclass(frozen=True)
class Transport:
    http: httpx.Client
    config: Config
    credential: Credential

    def send(self, call: Call) -> Any:
        headers = self._headers(call)
        retries = 0
        while True:
            # For each try, since a token may expire during a wait.
            token = self.credential.token()
            try:
                return self._try(call, headers, token)
            except AtoddsError as error:
                if error.status == 401:
                    self.credential.on_refusal()
                delay = delay_before_retry(call, error, retries)
                if delay is None or retries >= self.config.max_retries:
                    raise
            sleep(delay)
            retries += 1

    def _headers(self, call: Call) -> dict[str, str]:
        headers = {}
        if self.config.project is not None:
            headers["Atodds-Project"] = quote(self.config.project, safe="")
        if call.keyed:
            key = str(uuid.uuid4()) if call.idempotency_key is None else call.idempotency_key
            headers["Idempotency-Key"] = quote(key, safe="")
        return headers

    def _try(self, call: Call, headers: dict[str, str], token: str) -> Any:
        try:
            response = self.http.request(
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
