"""Chooses how the two models' odds add up, and the thresholds, on what neither was trained on."""

import json
import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

import numpy
from sklearn.linear_model import LogisticRegression

import comparisons
import marks
import screen
from comparisons import Comparison, Pairing
from corpus import ASSETS, Label
from marks import probability

# In a crowd the judge reads a pair from these odds of the screen, which keeps it from most writes
# of real notes. In plain prose the shape of a difference says less, so more is let through.
SCREEN = 0.1
SCREEN_OF_PROSE = 0.045
JUDGED_PER_WRITE = 3
# The precision that each kind of store must reach, counting the alarms among its own lines.
# It is above the product's aim, since contradictions are rarer in a store than among these edits.
PRECISION = {"real": 0.95, "claims": 0.98}
# The precision for two texts alone, on look-alikes that were written to be hard.
PRECISION_ALONE = 0.94
# From this score a pair is a suspect, so that about one suspect in three is real.
SUSPECT = 0.2
DUPLICATE = 0.8
# The sets are weighted so that real text decides most.
WEIGHTS = {"real-edits": 2.0, "real-pairs": 1.0, "real": 1.0, "claims": 1.0}
WEIGHTS |= {"agent-notes": 0.5, "rewrites": 0.5}


@dataclass
class Reading:
    """The pairing of a comparison that the judge likes best."""

    comparison: Comparison
    judge: float
    screen: float
    behind: float  # By how much its likeness trails that of the write's nearest neighbour.
    is_plain: bool  # Neither fact has a label or any code.

    @property
    def clashes(self) -> bool:
        return self.comparison.label is Label.CONTRADICTION


def log_odds(chance: float) -> float:
    bounded = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))


def feature(pairing: Pairing, name: str) -> float:
    return pairing.features[feature_names().index(name)]


def is_plain(pairing: Pairing) -> bool:
    return feature(pairing, "labels") == 0 and feature(pairing, "code_share") == 0


def passes(odds: float, is_prose: bool) -> bool:
    return odds >= log_odds(SCREEN_OF_PROSE if is_prose else SCREEN)


def likeness(pairing: Pairing) -> float:
    return (feature(pairing, "cosine") + feature(pairing, "term_likeness")) / 2


def nearest_of_writes(found: list[Comparison]) -> dict[tuple[str, int], float]:
    nearest: dict[tuple[str, int], float] = defaultdict(float)
    for comparison in found:
        for pairing in comparison.pairings:
            nearest[comparison.write] = max(nearest[comparison.write], likeness(pairing))
    return nearest


@cache
def feature_names() -> list[str]:
    return list(json.loads((ASSETS / "screen.json").read_text(encoding="utf-8"))["features"])


def chosen(found: list[Comparison]) -> list[tuple[Comparison, Pairing]]:
    """Every labelled pairing, and the neighbours that a write would put to the judge."""
    labelled, writes = [], defaultdict(list)
    for comparison in found:
        for pairing in comparison.pairings:
            if not comparison.is_neighbour:
                labelled.append((comparison, pairing))
            elif passes(pairing.screen, is_plain(pairing)):
                writes[comparison.write].append((comparison, pairing))
    best = (sorted(write, key=lambda both: -both[1].screen) for write in writes.values())
    return labelled + [both for write in best for both in write[:JUDGED_PER_WRITE]]


def read(found: list[Comparison]) -> list[Reading]:
    """`found` is all that was kept back, in the order in which the judge has scored it."""
    one_way, swapped = (marks.clash_odds(marks.load(name)) for name in ("judge", "judge-swapped"))
    for pairing, first, second in zip(
        comparisons.pairings_of(found), one_way, swapped, strict=True
    ):
        # What would be reported is read both ways, as on a write.
        pairing.mark = (first + second) / 2 if first > -2 else first
    found = [comparison for comparison in found if comparison.source != "real-history"]
    nearest = nearest_of_writes(found)
    best: dict[int, Reading] = {}
    for comparison, pairing in chosen(found):
        known, score = best.get(id(comparison)), log_odds(probability(pairing.mark))
        if known is None or score + pairing.screen / 2 > known.judge + known.screen / 2:
            behind = nearest[comparison.write] - likeness(pairing)
            best[id(comparison)] = Reading(
                comparison, score, pairing.screen, behind, is_plain(pairing)
            )
    return list(best.values())


def weights(readings: list[Reading]) -> dict[str, float]:
    fitted = LogisticRegression(C=100).fit(
        numpy.array([(reading.judge, reading.screen, reading.behind) for reading in readings]),
        [reading.clashes for reading in readings],
        [WEIGHTS.get(reading.comparison.source, 1.0) for reading in readings],
    )
    values = (*fitted.coef_[0], fitted.intercept_[0])
    rounded = (round(float(value), 3) for value in values)
    return dict(zip(("judge", "screen", "behind", "bias"), rounded, strict=True)) | {"plain": 0.0}


def score(reading: Reading, by: dict[str, float]) -> float:
    total = by["judge"] * reading.judge + by["screen"] * reading.screen + by["bias"]
    total += by["behind"] * reading.behind
    total += by["plain"] if reading.is_plain else 0
    return probability(total)


def measure(
    readings: list[Reading], by: dict[str, float], kind: str, threshold: float
) -> tuple[float, int]:
    """The precision on one kind of store, and how many contradictions are found."""
    own = [reading for reading in readings if reading.comparison.source.startswith(kind)]
    raised = [reading.clashes for reading in own if score(reading, by) >= threshold]
    return sum(raised) / max(len(raised), 1), sum(raised)


def calibrate(readings: list[Reading]) -> dict[str, object]:
    in_stores = [reading for reading in readings if reading.comparison.source in WEIGHTS]
    passed = [reading for reading in in_stores if passes(reading.screen, reading.is_plain)]
    crowded = weights(passed)
    # Two texts that someone puts side by side are as often far apart in wording as near.
    written = [reading for reading in readings if not reading.comparison.source.startswith("real")]
    written = [reading for reading in written if not reading.comparison.is_neighbour]
    written = [replace(reading, behind=0.0) for reading in written]
    alone = weights(written)

    def least(own: list[Reading], by: dict[str, float], kind: str, wanted: float) -> float:
        steps = (step / 100 for step in range(30, 100))
        return next(step for step in steps if measure(own, by, kind, step)[0] >= wanted)

    # Real notes set the one threshold. Those of plain prose and of lone pairs are moved onto it.
    threshold = least(passed, crowded, "real", PRECISION["real"])
    of_prose = least(passed, crowded, "claims", PRECISION["claims"])
    crowded["plain"] = round(log_odds(threshold) - log_odds(of_prose), 3)
    of_lone_pairs = least(written, alone, "", PRECISION_ALONE)
    # Their scores are stretched from the suspects' threshold, which therefore stays where it is.
    fixed = log_odds(SUSPECT)
    stretch = (log_odds(threshold) - fixed) / (log_odds(of_lone_pairs) - fixed)
    alone = {name: round(weight * stretch, 3) for name, weight in alone.items()}
    alone["bias"] = round(alone["bias"] + fixed * (1 - stretch), 3)
    for kind in ("real", "real-edits", "real-pairs", "rewrites", "agent-notes", "claims"):
        total = sum(it.clashes for it in in_stores if it.comparison.source.startswith(kind))
        precision, found = measure(passed, crowded, kind, threshold)
        print(f"{kind}: precision {precision:.3f}, {found} of {total}")
    return {
        "alone": alone,
        "crowded": crowded,
        "screen": SCREEN,
        "screenOfProse": SCREEN_OF_PROSE,
        "contradiction": threshold,
        "suspect": SUSPECT,
        "duplicate": DUPLICATE,
    }


def main() -> None:
    readings = read([comparison for comparison in screen.read_rated() if comparison.is_kept_back])
    text = json.dumps(calibrate(readings), indent=2)
    (ASSETS / "calibration.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
