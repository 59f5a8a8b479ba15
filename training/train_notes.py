"""Teaches the judge real notes and lines of instruction files, as a write shows them to it."""

import argparse
import random
from collections import defaultdict

import screen
import train_claims
from comparisons import Comparison
from corpus import RUNS, Label
from fitting import SEED, fit, resume, shuffled
from pairs import Pair

ADAPTER = RUNS / "notes.safetensors"
# How many labelled pairs, and how many neighbours, each source gives an epoch. None is all of them.
Draws = dict[str, tuple[int | None, int]]
EDITS: Draws = {
    "real-edits": (None, 0),
    "real": (0, 2800),
    "agent-notes": (None, 500),
    "changes": (None, 0),
    "claims": (2600, 1200),
    "siblings": (500, 200),
    "writing-briefs": (900, 0),
    "life-moves-on": (350, 150),
    "hard-pairs": (350, 0),
    "directives": (1100, 0),
    "directive-pairs": (800, 0),
    "directive-look-alikes": (500, 0),
}
# Real lines that clash though neither is an edit of the other are rarer, and harder to learn.
REWRITES: Draws = EDITS | {
    "real-pairs": (None, 0),
    "real-edits": (1500, 0),
    "real": (0, 900),
    "agent-notes": (2000, 250),
    "claims": (1800, 1400),
    "writing-briefs": (1100, 0),
    "hard-pairs": (550, 0),
    "directives": (400, 0),
    "directive-pairs": (350, 0),
    "directive-look-alikes": (150, 0),
}
# Each stage's draws, epochs and learning rate.
STAGES = [(EDITS, 3, 4e-4), (REWRITES, 2, 4e-4)]
# Only one real pair in seven is a contradiction, so each of those is shown this often.
REAL_CLASH_REPEATS = 2
# In log-odds. The judge never sees neighbours below the first, and those above the second are too
# often contradictions that a file really held.
NEIGHBOURS_BETWEEN = (-4.3, 2.0)


def pairs_of(comparison: Comparison) -> list[Pair]:
    """A label is about whole notes, so it is given only to the facts that it surely covers."""
    is_real_look_alike = comparison.source == "real-pairs" and comparison.label is Label.COMPATIBLE
    if is_real_look_alike and comparison.likeliest().screen < NEIGHBOURS_BETWEEN[0]:
        chosen = []
    elif comparison.is_neighbour:
        low, high = NEIGHBOURS_BETWEEN
        chosen = [pairing for pairing in comparison.pairings if low < pairing.screen < high]
    elif comparison.label is Label.DUPLICATE and len(comparison.pairings) > 1:
        chosen = []
    else:
        chosen = [comparison.likeliest()]
    if comparison.source == "real-pairs" and comparison.label is Label.CONTRADICTION:
        chosen *= REAL_CLASH_REPEATS
    return [Pair(*pairing.texts, comparison.label) for pairing in chosen]


def epochs(draws: Draws, count: int, rng: random.Random) -> list[list[Pair]]:
    pools: dict[tuple[str, bool], list[Pair]] = defaultdict(list)
    for comparison in screen.read_rated():
        if comparison.can_teach() and comparison.source in draws:
            pools[comparison.source, comparison.is_neighbour] += pairs_of(comparison)
    found: list[list[Pair]] = [[] for _ in range(count)]
    for (source, is_neighbour), pool in pools.items():
        rng.shuffle(pool)
        wanted = draws[source][is_neighbour]
        size = len(pool) if wanted is None else wanted
        # Each epoch goes on where the last one stopped, so that as many pairs as possible are seen.
        for number, epoch in enumerate(found):
            epoch += [pool[(number * size + at) % len(pool)] for at in range(size)]
    return [shuffled(epoch, rng) for epoch in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--last-stage", action="store_true", help="go on from runs/notes.safetensors"
    )
    first = len(STAGES) - 1 if parser.parse_args().last_stage else 0
    for number, (draws, count, rate) in list(enumerate(STAGES))[first:]:
        rng = random.Random(SEED + number)
        model = resume(ADAPTER if number > 0 else train_claims.ADAPTER)
        fit(model, epochs(draws, count, rng), rate, rng, ADAPTER)


if __name__ == "__main__":
    main()
