"""The results as a Markdown table."""

from importlib.metadata import version

from timing import LIMIT, Operation, Result, Times
from workload import PROBES, READS, WRITES

SYSTEMS = ["mem0", "YantrikDB", "atodds"]
COLUMNS = ["Claims", "Operation", "System", "Median", "p95", "p99"]
COLUMNS += ["Median ratio", "p99 ratio", "Against"]
LEGEND = f"""\
Times are in milliseconds, of {READS} reads and {WRITES} writes. A search asks for {LIMIT} results.
A ratio is atodds's time over the peer's, so below 1 atodds is faster. Reads are set against the
search of the peer with the lower median, and writes against mem0's."""


def baseline(operation: Operation, results: dict[str, Result]) -> tuple[str, Times]:
    if operation in (Operation.SEARCH, Operation.CONTEXT):
        searches = [(peer, results[peer].times[Operation.SEARCH]) for peer in ("mem0", "YantrikDB")]
        return min(searches, key=lambda search: search[1].median)
    return "mem0", results["mem0"].times[Operation.WRITE]


def row(size: int, operation: Operation, system: str, results: dict[str, Result]) -> list[str]:
    times = results[system].times[operation]
    tail = [
        f"{times.percentile(at):,.1f}" if len(times.milliseconds) > 1 else "" for at in (95, 99)
    ]
    cells = [f"{size:,}", operation.value, system, f"{times.median:,.1f}", *tail]
    if system != "atodds":
        return [*cells, "", "", ""]
    peer, theirs = baseline(operation, results)
    ratios = [times.median / theirs.median, times.percentile(99) / theirs.percentile(99)]
    return [*cells, *(f"{ratio:.2f}" for ratio in ratios), peer]


def render(sizes: dict[int, dict[str, Result]]) -> str:
    rows = [COLUMNS, ["---"] * len(COLUMNS)] + [
        row(size, operation, system, results)
        for size, results in sizes.items()
        for operation in Operation
        for system in SYSTEMS
        if operation in results[system].times
    ]
    table = "\n".join(f"| {' | '.join(cells)} |" for cells in rows)
    versions = f"The peers are mem0ai {version('mem0ai')} and yantrikdb {version('yantrikdb')}."
    found = "\n".join(
        f"Of {PROBES} claims among {size:,}, a search for their own text found: "
        + ", ".join(f"{system} {results[system].probes_found}" for system in SYSTEMS)
        + "."
        for size, results in sizes.items()
    )
    return f"{table}\n\n{LEGEND}\n{versions}\n\n{found}"
