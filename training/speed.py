"""Times the judge in atodds beside the same merged model in PyTorch, then whole checked writes."""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import judge
from corpus import HERE, calibration_domains, read_folder

RELEASE = HERE.parent / "target/release"
TOKENS = range(30, 35)
PAIRS = 96
STORES = [store for store in read_folder("claims") if store.name in calibration_domains()]


def in_pytorch() -> tuple[list[tuple[str, str]], list[float]]:
    """The pairs that were timed, and seconds a pair: alone, and in batches of eight."""
    model, tokenizer = judge.load_merged(judge.ADAPTER), judge.load_tokenizer()
    model.requires_grad_(False)
    written = [(store.standing[it.anchor], it.text) for store in STORES for it in store.arrivals]
    texts = [pair for pair in written if len(tokenizer(*pair)["input_ids"]) in TOKENS][:PAIRS]

    def seconds(batch: list[tuple[str, str]]) -> float:
        started = time.perf_counter()
        firsts, others = [a for a, _ in batch], [b for _, b in batch]
        model(**tokenizer(firsts, others, padding=True, return_tensors="pt"))
        return (time.perf_counter() - started) / len(batch)

    seconds(texts[:8])
    return texts, [
        statistics.median(seconds(texts[at : at + size]) for at in range(0, len(texts), size))
        for size in (1, 8)
    ]


def cold_writes() -> tuple[float, float]:
    """Median seconds and peak megabytes of `atodds remember` as a new process."""
    store = STORES[-1]
    with tempfile.TemporaryDirectory() as folder:
        env = {name: value for name, value in os.environ.items() if name != "ATODDS_TOKEN"}
        remember = [str(RELEASE / "atodds"), "--db", f"{folder}/store.db", "remember", "--"]
        subprocess.run(remember + store.standing, env=env, check=True, capture_output=True)
        times, peaks = [], []
        for arrival in store.arrivals[:20]:
            # GNU time, because a child of this process would start with PyTorch's memory counted.
            command = ["time", "-f", "%e %M", *remember, arrival.text]
            done = subprocess.run(command, env=env, check=True, capture_output=True, text=True)
            elapsed, kilobytes = done.stderr.split()[-2:]
            times.append(float(elapsed))
            peaks.append(int(kilobytes) / 1000)
    return statistics.median(times), max(peaks)


def run(*command: str | Path, stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, check=True, capture_output=True, text=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", nargs="*", help="for the warm write; default: the kept-back ones")
    stores = parser.parse_args().stores
    build = ["cargo", "build", "--release", "--workspace"]
    subprocess.run(build, cwd=HERE, check=True)

    texts, theirs = in_pytorch()
    ours = json.loads(run(RELEASE / "atodds-eval", "judge-speed", stdin=json.dumps(texts)))
    for name, slow, fast in zip(("one pair", "batches of 8"), theirs, ours, strict=True):
        print(
            f"{name}: PyTorch {slow * 1e3:.1f} ms, atodds {fast * 1e3:.1f} ms, {slow / fast:.1f}x"
        )
    report = run(RELEASE / "atodds-eval", "detection", *stores)
    for warm in re.findall(r"median time a row +(.*)", report):
        print(f"checked write, warm: median {warm}")
    elapsed, megabytes = cold_writes()
    print(f"checked write, cold process: median {elapsed:.2f} s, at most {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
