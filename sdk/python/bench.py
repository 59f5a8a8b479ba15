"""Times the SDK's calls beside bare requests, on the server that ATODDS_URL names."""

import json
import os
import statistics
import time
from collections.abc import Callable
from http.client import HTTPConnection
from urllib.parse import urlsplit

from atodds import Atodds

RUNS = 100
TEXT = "How are the tests run before a release?"


def median_milliseconds(call: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        call()
        times.append((time.perf_counter() - started) * 1000)
    return statistics.median(times)


def main() -> None:
    memory = Atodds()
    connection = HTTPConnection(urlsplit(os.environ["ATODDS_URL"]).netloc)
    headers = {
        "Authorization": f"Bearer {os.environ['ATODDS_TOKEN']}",
        "Content-Type": "application/json",
    }

    def bare(route: str, body: dict[str, str] | None) -> Callable[[], object]:
        def call() -> object:
            sent = body and json.dumps(body).encode()
            connection.request("POST" if body else "GET", f"/v1/{route}", sent or None, headers)
            return json.loads(connection.getresponse().read())

        return call

    calls: list[tuple[str, dict[str, str] | None, Callable[[], object]]] = [
        ("me", None, memory.me),
        ("status", None, memory.status),
        ("claims", None, memory.claims.list),
        ("recall", {"query": TEXT}, lambda: memory.recall(TEXT)),
        ("context", {"task": TEXT}, lambda: memory.context(TEXT)),
        ("check", {"text": TEXT}, lambda: memory.check(TEXT)),
    ]
    for route, body, call in calls:
        direct, through_sdk = map(median_milliseconds, (bare(route, body), call))
        print(f"{route:<8} {through_sdk:6.1f} ms, and {direct:6.1f} bare")


if __name__ == "__main__":
    main()
