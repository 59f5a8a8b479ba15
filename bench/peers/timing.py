"""Times calls, and refuses to time a store that does not answer."""

import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

from workload import Inputs, Workload

LIMIT = 10


class Operation(Enum):
    SEARCH = "search"
    CONTEXT = "`context` with a task"
    FAR_WRITE = "checked write, no near neighbour"
    CLOSE_WRITE = "checked write, close neighbours"
    NOTE_WRITE = "checked write of a note from `--stores`"
    WRITE = "write"
    CONFLICT_PASS = "conflict pass, once"


@dataclass(frozen=True)
class Times:
    milliseconds: list[float]

    @property
    def median(self) -> float:
        return statistics.median(self.milliseconds)

    def percentile(self, percent: int) -> float:
        """By nearest rank, so of fewer than 100 the 99th is the slowest."""
        return sorted(self.milliseconds)[math.ceil(percent * len(self.milliseconds) / 100) - 1]


@dataclass(frozen=True)
class Result:
    times: dict[Operation, Times]
    probes_found: int


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise RuntimeError(otherwise)


def time_calls(call: Callable[[str], object], inputs: Inputs) -> Times:
    """A call has to return something that is not empty."""
    times = []
    for text in inputs.warm_up + inputs.timed:
        start = time.perf_counter()
        reply = call(text)
        times.append((time.perf_counter() - start) * 1000)
        require(reply, f"the reply to {text!r} is empty")
    return Times(times[len(inputs.warm_up) :])


def probe(search: Callable[[str], list[str]], workload: Workload) -> int:
    """Counts the claims that their own text finds. An approximate index may miss some."""
    probes = workload.probes()
    found = sum(text in search(text) for text in probes)
    require(2 * found > len(probes), f"only {found} of {len(probes)} stored claims were found")
    return found
