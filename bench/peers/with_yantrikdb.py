"""YantrikDB in this process, with its bundled embedder. It looks for conflicts in a later pass."""

import time
from pathlib import Path
from typing import Any

from yantrikdb import Backpressure, YantrikDB

from timing import LIMIT, Operation, Result, probe, require, time_calls
from workload import Inputs, Workload

# A batch has to fit in the queue of vectors that wait to be indexed.
BATCH = 64
PATIENCE_SECONDS = 300
ONLY_CONFLICTS = {
    "run_conflict_scan": True,
    "run_consolidation": False,
    "run_pattern_mining": False,
    "run_personality": False,
}


def record_batch(db: Any, texts: list[str]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            db.record_batch([{"text": text} for text in texts])
            return
        except Backpressure:
            require(time.monotonic() < deadline, "the queue of writes does not drain")
            time.sleep(0.02)


def wait_until_idle() -> None:
    """Its threads go on indexing after a write returns, which would slow what is timed next."""
    for _ in range(PATIENCE_SECONDS):
        before = time.process_time()
        time.sleep(1)
        if time.process_time() - before < 0.1:
            return
    raise RuntimeError("the indexing does not end")


def seed(db: Any, texts: list[str]) -> None:
    for start in range(0, len(texts), BATCH):
        record_batch(db, texts[start : start + BATCH])
    wait_until_idle()
    indexed = db.stats()["vec_index_entries"]
    require(indexed == len(texts), f"there are {indexed} vectors for {len(texts)} claims")


def measure(workload: Workload, folder: Path) -> Result:
    db = YantrikDB(str(folder / "store.db"), embedding_dim=64)
    seed(db, [claim.text for claim in workload.claims])

    def search(query: str) -> list[str]:
        return [hit["text"] for hit in db.recall(query, top_k=LIMIT)]

    found = probe(search, workload)
    times = {Operation.SEARCH: time_calls(search, workload.searches)}
    wait_until_idle()
    times[Operation.WRITE] = time_calls(db.record, workload.close_writes)
    wait_until_idle()
    once = Inputs([], ["the conflict pass"])
    times[Operation.CONFLICT_PASS] = time_calls(lambda _: db.think(ONLY_CONFLICTS), once)
    db.close()
    return Result(times, found)
