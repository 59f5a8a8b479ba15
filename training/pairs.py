"""Turns stores into training pairs: the written ones, derived ones and mined hard negatives."""

import random
from dataclasses import dataclass

from corpus import Label, Store
from neighbours import Neighbourhood


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    label: Label

    def swapped(self) -> "Pair":
        return Pair(self.b, self.a, self.label)


def written(store: Store) -> list[Pair]:
    return [Pair(store.standing[it.anchor], it.text, it.label) for it in store.arrivals]


def derived(store: Store) -> list[Pair]:
    """A paraphrase stands to each other line as its standing claim does."""
    return [
        Pair(paraphrase.text, other.text, other.label)
        for paraphrase in store.arrivals
        if paraphrase.label is Label.DUPLICATE
        for other in store.arrivals
        if other.anchor == paraphrase.anchor and other.label is not Label.DUPLICATE
    ]


def mined(store: Store, near: Neighbourhood) -> list[tuple[Pair, float]]:
    """Each line beside the standing claims that it is near and not about, with their cosine."""
    lines = [(text, -1) for text in store.standing] + [(a.text, a.anchor) for a in store.arrivals]
    return [
        (Pair(store.standing[neighbour.standing], text, Label.COMPATIBLE), neighbour.cosine)
        for (text, anchor), found in zip(lines, near.of_standing + near.of_arrivals, strict=True)
        for neighbour in found
        if neighbour.standing != anchor
    ]


def draw_nearest(pool: list[tuple[Pair, float]], count: int, rng: random.Random) -> list[Pair]:
    """A weighted sample without replacement that favours close pairs and keeps some far ones."""
    keyed = [(rng.expovariate(max(cosine, 0.1) ** 4), pair) for pair, cosine in pool]
    return [pair for _, pair in sorted(keyed, key=lambda item: item[0])[:count]]
