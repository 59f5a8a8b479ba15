"""mem0 in this process, on FAISS. With `infer=False` a write is checked against nothing."""

import hashlib
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from timing import LIMIT, Operation, Result, probe, require, time_calls
from workload import Workload

MODEL, DIMENSIONS = "sentence-transformers/all-MiniLM-L6-v2", 384
USER = "team"


def open_memory(folder: Path) -> Any:
    # mem0 reads these as it is imported.
    os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=str(folder))
    from mem0 import Memory

    embedder = {"model": MODEL, "model_kwargs": {"device": "cpu"}}
    store = {"path": str(folder / "faiss"), "embedding_model_dims": DIMENSIONS}
    memory = Memory.from_config(
        {
            "embedder": {"provider": "huggingface", "config": embedder},
            "vector_store": {"provider": "faiss", "config": store},
            "llm": {"provider": "openai", "config": {"api_key": "unused"}},
            "history_db_path": str(folder / "history.db"),
        }
    )
    # A call to the LLM now fails before it reaches the network.
    memory.llm = None
    return memory


def payload(text: str) -> dict[str, str]:
    """What `add` stores beside a vector."""
    now = datetime.now(UTC).isoformat()
    return {
        "user_id": USER,
        "role": "user",
        "data": text,
        "hash": hashlib.md5(text.encode()).hexdigest(),
        "created_at": now,
        "updated_at": now,
        "text_lemmatized": text,
    }


def seed(memory: Any, texts: list[str]) -> None:
    """`add` rewrites the whole store each time, so the claims go in beneath it."""
    vectors = memory.embedding_model.embed_batch(texts)
    memory.vector_store.insert(vectors=vectors, payloads=[payload(text) for text in texts])
    require(memory.vector_store.index.ntotal == len(texts), "some claims have no vector")


def measure(workload: Workload, folder: Path) -> Result:
    memory = open_memory(folder)
    seed(memory, [claim.text for claim in workload.claims])

    def search(query: str) -> list[str]:
        reply = memory.search(query, top_k=LIMIT, filters={"user_id": USER})
        return [hit["memory"] for hit in reply["results"]]

    def write(text: str) -> object:
        return memory.add(text, user_id=USER, infer=False)["results"]

    found = probe(search, workload)
    times = {
        Operation.SEARCH: time_calls(search, workload.searches),
        Operation.WRITE: time_calls(write, workload.close_writes),
    }
    return Result(times, found)
