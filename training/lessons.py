"""Chooses the pairs of facts that the teacher and the judge learn from."""

import random
from collections import defaultdict
from dataclasses import dataclass

from comparisons import Comparison, Pairing
from corpus import Label

# Real lines that clash though neither is an edit of the other are rare. Each is shown this often.
REAL_CLASH_REPEATS = 2
# How many neighbours each source gives an epoch. The neighbours of other sources may disagree.
NEIGHBOURS = {"real": 7000, "claims": 4000, "agent-notes": 1500, "siblings": 800}
NEIGHBOURS |= {"life-moves-on": 400}
# In log-odds. The judge seldom sees neighbours below the first, and those above the second are too
# often contradictions that a file really held.
NEIGHBOURS_BETWEEN = (-4.6, 1.5)


@dataclass(frozen=True)
class Lesson:
    pairing: Pairing
    label: Label | None  # None where only the teacher's mark is known.


def lessons_of(comparison: Comparison) -> list[Lesson]:
    """A label is about whole notes, so it is given only to the facts that it surely covers."""
    if comparison.label is Label.DUPLICATE and len(comparison.pairings) > 1:
        return []
    lesson = Lesson(comparison.likeliest(), comparison.label)
    if comparison.source == "real-pairs" and comparison.label is Label.CONTRADICTION:
        return [lesson] * REAL_CLASH_REPEATS
    return [lesson]


def labelled(found: list[Comparison]) -> list[Lesson]:
    own = [it for it in found if it.can_teach() and not it.is_neighbour]
    return [lesson for comparison in own for lesson in lessons_of(comparison)]


def neighbours(found: list[Comparison], rng: random.Random) -> list[Lesson]:
    """A draw of the look-alikes among notes that stood together, and so count as compatible."""
    low, high = NEIGHBOURS_BETWEEN
    pools: dict[str, list[Lesson]] = defaultdict(list)
    for comparison in found:
        if comparison.can_teach() and comparison.is_neighbour and comparison.source in NEIGHBOURS:
            close = [pairing for pairing in comparison.pairings if low < pairing.screen < high]
            pools[comparison.source] += [Lesson(pairing, Label.COMPATIBLE) for pairing in close]
    return [
        lesson
        for source, pool in pools.items()
        for lesson in rng.sample(pool, min(NEIGHBOURS[source], len(pool)))
    ]
