"""A light client of atodds's HTTP API, on one connection that is kept alive."""

import json
import socket
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from timing import require


class Client:
    def __init__(self, url: str, token: str) -> None:
        self.connection = HTTPConnection(urlsplit(url).netloc, timeout=120)
        self.connection.connect()
        self.connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # A dropped connection is an error, and is not quietly opened again.
        self.connection.auto_open = 0
        self.headers = {
            "Authorization": f"Bearer {token}",
            "Atodds-Project": "default",
            "Content-Type": "application/json",
        }

    def post(self, route: str, body: dict[str, object]) -> Any:
        """Refuses a reply that was made without a model."""
        self.connection.request("POST", f"/v1/{route}", json.dumps(body).encode(), self.headers)
        response = self.connection.getresponse()
        reply = json.loads(response.read())
        if response.status >= 300:
            raise RuntimeError(f"/v1/{route} answered {response.status}: {reply}")
        # A real note may have a line in another language, and its receipt then says so.
        skipped = [it for it in reply["skippedChecks"] if "language" not in it["reason"]]
        require(not skipped, f"/v1/{route} skipped {skipped}")
        return reply

    def close(self) -> None:
        self.connection.close()
