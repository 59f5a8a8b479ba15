"""Reads what `scripts/eval training-pairs` printed: pairs of notes, each as its pairs of facts."""

import json
import pickle
from dataclasses import dataclass, field, replace

from corpus import RUNS, Label

PAIRS = RUNS / "pairs.jsonl"
RATED = RUNS / "rated.pickle"


@dataclass
class Pairing:
    """Two facts that the judge could be asked about."""

    texts: tuple[str, str]
    features: list[float]
    may_clash: bool  # False if the label places its clash in other facts.
    screen: float = 0.0  # The screen's log-odds, once it has rated the pairing.
    mark: float = 0.0  # The teacher's log-odds, once it has read the pairing.
    logits: list[float] = field(default_factory=list)  # The teacher's, for each label.


@dataclass
class Comparison:
    source: str
    is_kept_back: bool
    write: tuple[str, int]  # The comparisons of one write share this.
    label: Label
    is_neighbour: bool  # Its label is only assumed: neither note is known to clash with the other.
    pairings: list[Pairing]

    def likeliest(self) -> Pairing:
        return max(self.pairings, key=lambda it: (it.may_clash, it.screen + it.mark))

    def can_teach(self) -> bool:
        return not self.is_kept_back and any(pairing.may_clash for pairing in self.pairings)


def read() -> tuple[list[str], list[Comparison]]:
    """The features' names, and the comparisons. Those that the rules settle have no pairings."""
    names: list[str] = []
    found = []
    with PAIRS.open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if isinstance(row, list):
                names = row
                continue
            source, part, _ = row["store"].split("/", 2)
            is_neighbour = row["label"] == "neighbour"
            label = Label.COMPATIBLE if is_neighbour else Label[row["label"].upper()]
            pairings = [
                Pairing(
                    (pairing["texts"][0], pairing["texts"][1]),
                    pairing["features"],
                    pairing["holdsClash"],
                )
                for pairing in row["pairings"]
                if pairing["open"]
            ]
            write = (row["store"], row["write"])
            found.append(
                Comparison(source, part == "calibrate", write, label, is_neighbour, pairings)
            )
    return names, found


def pairings_of(found: list[Comparison]) -> list[Pairing]:
    return [pairing for comparison in found for pairing in comparison.pairings]


def save_rated(found: list[Comparison]) -> None:
    """Saves the texts with the screen's odds. The features are large, and only the screen's."""
    slim = [
        replace(comparison, pairings=[replace(it, features=[]) for it in comparison.pairings])
        for comparison in found
    ]
    RATED.write_bytes(pickle.dumps(slim))


def read_rated() -> list[Comparison]:
    found: list[Comparison] = pickle.loads(RATED.read_bytes())
    return found
