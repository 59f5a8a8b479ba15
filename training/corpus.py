"""Reads the corpus: one store a file, in the format that corpus/README.md describes."""

import re
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

HERE = Path(__file__).parent
RUNS = HERE / "runs"
ASSETS = HERE.parent / "crates/detect/assets"
LABELLED = re.compile(r"([xcd]) (\w+)(?: (critical|high|medium|low))? \| (\S.*)")


class Label(IntEnum):
    """In the order of the base model's classes: entailment, neutral, contradiction."""

    DUPLICATE = 0
    COMPATIBLE = 1
    CONTRADICTION = 2


MARKS = {"d": Label.DUPLICATE, "c": Label.COMPATIBLE, "x": Label.CONTRADICTION}


@dataclass(frozen=True)
class Arrival:
    text: str
    label: Label
    kind: str
    impact: str | None
    anchor: int  # The standing claim that the label is about.


@dataclass(frozen=True)
class Store:
    name: str
    standing: list[str]
    arrivals: list[Arrival]


def read_store(path: Path) -> Store:
    store = Store(path.stem, [], [])
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("= "):
            store.standing.append(line[2:].strip())
        elif (found := LABELLED.fullmatch(line.strip())) and store.standing:
            mark, kind, impact, text = found.groups()
            store.arrivals.append(Arrival(text, MARKS[mark], kind, impact, len(store.standing) - 1))
        elif line.strip():
            raise ValueError(f"{path}:{number}: neither a standing claim nor a labelled line")
    return store


def read_folder(name: str) -> list[Store]:
    return [read_store(path) for path in sorted((HERE / "corpus" / name).glob("*.txt"))]


def read_hard_pairs() -> list[tuple[str, str, Label]]:
    """Neighbours that a model took for contradictions, as they were then labelled."""
    found = []
    for path in sorted((HERE / "corpus/hard-pairs").glob("*.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines():
            mark, a, b = line.split("\t")
            found.append((a, b, MARKS[mark]))
    return found


def calibration_domains() -> set[str]:
    return set((HERE / "calibration-domains.txt").read_text(encoding="utf-8").split())
