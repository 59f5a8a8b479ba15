"""Teaches the base model the written claims. `train_notes.py` goes on from its adapter."""

import random

import pairs
from corpus import RUNS, Store, read_folder, read_hard_pairs, read_split
from fitting import SEED, fit, resume, shuffled
from neighbours import Embedder
from pairs import Pair

ADAPTER = RUNS / "claims.safetensors"


def mine(stores: list[Store], neighbours: int) -> list[tuple[Pair, float]]:
    embedder = Embedder()
    near = [embedder.neighbourhood(store, neighbours) for store in stores]
    return [it for both in zip(stores, near, strict=True) for it in pairs.mined(*both)]


def plain_claims(rng: random.Random) -> list[list[Pair]]:
    """Three epochs of the written pairs, each with its own draw of close neighbours."""
    stores = read_split()[0]
    written = [pair for store in stores for pair in pairs.written(store)]
    derived = [pair for store in stores for pair in pairs.derived(store)]
    mined = mine(stores, 5)
    return [
        shuffled(written + rng.sample(derived, 1200) + pairs.draw_nearest(mined, 6000, rng), rng)
        for _ in range(3)
    ]


def look_alikes(rng: random.Random) -> list[list[Pair]]:
    """Two epochs of briefs, siblings and hard pairs, with enough of the rest that it is kept."""
    stores = read_folder("writing-briefs") + read_folder("siblings")
    written = [pair for store in stores for pair in pairs.written(store)]
    derived = [pair for store in stores for pair in pairs.derived(store)]
    hard = [Pair(*it) for it in read_hard_pairs()]
    earlier = [pair for store in read_split()[0] for pair in pairs.written(store)]
    rng.shuffle(earlier)
    # The labelled lines of a brief often clash with its other claims too, so they are not mined.
    briefs = [Store(it.name, it.standing, []) for it in stores if it.name.startswith("brief-")]
    siblings = mine([it for it in stores if not it.name.startswith("brief-")], 4)
    constraints = [pair for pair, _ in mine(briefs, 8)]
    return [
        shuffled(
            written
            + hard
            + [pair.swapped() for pair in hard]
            + earlier[epoch * 4500 :][:4500]
            + rng.sample(derived, 500)
            + pairs.draw_nearest(siblings, 2000, rng)
            + rng.sample(constraints, 1000),
            rng,
        )
        for epoch in range(2)
    ]


def life_moves_on(rng: random.Random) -> list[list[Pair]]:
    """One short epoch on life moving on, which would otherwise be taken for contradiction."""
    stores = read_folder("life-moves-on")
    written = [pair for store in stores for pair in pairs.written(store)]
    claims, others = (
        [pair for store in earlier for pair in pairs.written(store)]
        for earlier in (read_split()[0], read_folder("writing-briefs") + read_folder("siblings"))
    )
    epoch = written + pairs.draw_nearest(mine(stores, 4), 700, rng)
    epoch += rng.sample(claims, 2400) + rng.sample(others, 1600)
    epoch += rng.sample([Pair(*it) for it in read_hard_pairs()], 500)
    return [shuffled(epoch, rng)]


def main() -> None:
    start = None
    for plan, rate in [(plain_claims, 4e-4), (look_alikes, 3e-4), (life_moves_on, 1.2e-4)]:
        rng = random.Random(SEED)
        epochs = plan(rng)
        fit(resume(start), epochs, rate, rng, ADAPTER)
        start = ADAPTER


if __name__ == "__main__":
    main()
