"""atodds over HTTP on loopback, called by an agent. Each write is checked and durable."""

from contextlib import closing
from pathlib import Path

from client import Client
from store import Store
from timing import LIMIT, Operation, Result, Times, probe, require, time_calls
from workload import Inputs, Workload


def measure(workload: Workload, folder: Path) -> Result:
    store = Store(folder)
    store.seed(workload.claims)
    token = store.agent_token()
    with store.serve() as url, closing(Client(url, token)) as client:

        def search(query: str) -> list[str]:
            reply = client.post("recall", {"query": query, "limit": LIMIT})
            return [hit["claim"]["text"] for hit in reply["results"]]

        def context(task: str) -> object:
            return client.post("context", {"task": task})["entries"]

        def write(text: str) -> object:
            receipt = client.post("claims", {"text": text})
            require(receipt["outcome"] != "rejected", f"{text!r} was rejected")
            return receipt["claim"]

        found = probe(search, workload)
        times = {
            Operation.SEARCH: time_calls(search, workload.searches),
            Operation.CONTEXT: time_calls(context, workload.tasks),
            # These come first, because their warm-up runs the judge.
            Operation.CLOSE_WRITE: time_calls(write, workload.close_writes),
            Operation.FAR_WRITE: time_calls(write, workload.far_writes),
        }
    if workload.stores:
        each = [write_notes(notes, folder / str(at)) for at, notes in enumerate(workload.stores)]
        times[Operation.NOTE_WRITE] = Times([time for one in each for time in one.milliseconds])
    return Result(times, found)


def write_notes(notes: list[str], folder: Path) -> Times:
    """Writes the notes in order to a new store, whose server has its models loaded."""
    folder.mkdir()
    store = Store(folder)
    token = store.agent_token()
    with store.serve() as url, closing(Client(url, token)) as client:
        return time_calls(lambda text: client.post("claims", {"text": text}), Inputs([], notes))
