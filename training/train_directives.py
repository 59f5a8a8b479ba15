"""Trains the judge of instruction files: the top layers of the claims' adapter, taught further."""

import argparse
import json
import random
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file

import judge
from corpus import MARKS, Label
from pairs import Pair
from train import SEED, fit, shuffled

LAYERS = range(6, 12)
KEPT_BACK_EVERY = 9
HARD_FROM = 0.05


def read_pairs(path: Path) -> tuple[list[Any], list[Any]]:
    """The rows to train on, and those of the repositories that are kept back."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    kept_back = set(sorted({row["repository"] for row in rows})[4::KEPT_BACK_EVERY])
    return (
        [row for row in rows if row["repository"] not in kept_back],
        [row for row in rows if row["repository"] in kept_back],
    )


def epoch(rows: list[Any], rng: random.Random) -> list[Pair]:
    """Every labelled pair and every hard neighbour, with some of the easy neighbours."""
    easy = [row for row in rows if row["score"] is not None and row["score"] < HARD_FROM]
    chosen = [row for row in rows if row["score"] is None or row["score"] >= HARD_FROM]
    chosen += rng.sample(easy, 2000)
    return shuffled([Pair(row["a"], row["b"], MARKS[row["mark"]]) for row in chosen], rng)


def report(model: Any, rows: list[Any]) -> None:
    """For each threshold: how many of each sort of kept-back pair reach it, read both ways."""
    tokenizer = judge.load_tokenizer()

    def read(pairs: list[tuple[str, str]]) -> torch.Tensor:
        return judge.score(model, tokenizer, pairs).softmax(-1)[:, Label.CONTRADICTION]

    scores = read([(row["a"], row["b"]) for row in rows])
    again = (scores >= HARD_FROM).nonzero()[:, 0]
    scores[again] = (scores[again] + read([(rows[at]["b"], rows[at]["a"]) for at in again])) / 2
    sorts = [row["kind"] if row["kind"] == "neighbour" else row["mark"] for row in rows]
    for threshold in (0.1, 0.2, 0.3, 0.5, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97):
        reached = [sort for sort, it in zip(sorts, scores, strict=True) if it >= threshold]
        shares = (f"{it} {reached.count(it)}/{sorts.count(it)}" for it in ("x", "c", "neighbour"))
        print(f"{threshold:.2f}  " + "  ".join(shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="what the `directives pairs` example printed")
    parser.add_argument("--out", type=Path, default=judge.DIRECTIVE_ADAPTER)
    args = parser.parse_args()
    torch.manual_seed(SEED)
    rng = random.Random(SEED)
    training, kept_back = read_pairs(args.pairs)

    claims = load_file(judge.ADAPTER)
    top = {name: it for name, it in claims.items() if any(f".layer.{n}." in name for n in LAYERS)}
    rest = {name: it for name, it in claims.items() if name not in top}
    model = judge.with_new_adapter(judge.merged(rest), LAYERS)
    judge.load_adapter(model, top)
    judge.use_bfloat16(model)
    fit(model, [epoch(training, rng)], 5e-4, rng, args.out)
    report(model, kept_back)


if __name__ == "__main__":
    main()
