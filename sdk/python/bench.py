"""Makes calls through the SDK for `scripts/eval bench surfaces`, which sends one on each line.

For each it prints the milliseconds that it took, and then its reply.
"""

import json
import sys
import time
from functools import cache
from operator import attrgetter

from atodds import Atodds
from generate.methods import METHODS
from generate.operations import snake_case


@cache
def client(url: str, token: str, project: str) -> Atodds:
    return Atodds(url, token, project)


def main() -> None:
    for line in sys.stdin:
        call = json.loads(line)
        memory = client(call["url"], call["token"], call["project"])
        method = attrgetter(METHODS[call["operation"]].name)(memory)
        fields = {snake_case(name): value for name, value in call["fields"].items()}
        started = time.perf_counter()
        reply = method(*call["pathValues"], **fields)
        print((time.perf_counter() - started) * 1000)
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
