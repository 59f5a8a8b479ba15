"""Times atodds, mem0 and YantrikDB on the same claims and queries, and prints a Markdown table."""

import argparse
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from report import SYSTEMS, render
from timing import Result
from workload import MOST_CLAIMS, Workload, generate, read_stores, read_texts, with_notes

FEWEST_CLAIMS = 100


def measure(system: str, workload: Workload, folder: Path) -> Result:
    result: Result = import_module(f"with_{system.lower()}").measure(workload, folder)
    return result


def measure_alone(system: str, workload: Workload) -> Result:
    """In a process of its own, so that none of its threads outlive its turn."""
    print(f"{system}, {len(workload.claims):,} claims...", file=sys.stderr)
    start = time.monotonic()
    with (
        tempfile.TemporaryDirectory(prefix="bench-peers-") as folder,
        ProcessPoolExecutor(1, get_context("spawn")) as process,
    ):
        result = process.submit(measure, system, workload, Path(folder)).result()
    print(f"{system} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/peers/run", description=__doc__)
    parser.add_argument(
        "--claims", type=int, nargs="+", default=[2_000, 20_000], help="the sizes of the stores"
    )
    parser.add_argument("--seed", type=int, default=1, help="picks the claims and queries")
    parser.add_argument(
        "--stores", type=Path, help="a folder of JSON Lines stores, whose notes atodds writes too"
    )
    parser.add_argument(
        "--notes", type=Path, help="a JSON Lines file of texts, to store and to search for"
    )
    args = parser.parse_args()
    if not all(FEWEST_CLAIMS <= size <= MOST_CLAIMS for size in args.claims):
        parser.error(f"--claims takes sizes from {FEWEST_CLAIMS} to {MOST_CLAIMS}")
    if not os.access(os.environ.get("ATODDS_BIN", ""), os.X_OK):
        parser.error("ATODDS_BIN names no program: correct it, or unset it to build one")

    sizes = {}
    for size in args.claims:
        workload = generate(size, args.seed, read_stores(args.stores))
        if args.notes:
            workload = with_notes(workload, read_texts(args.notes), args.seed)
        sizes[size] = {system: measure_alone(system, workload) for system in SYSTEMS}
    print(render(sizes))


if __name__ == "__main__":
    main()
