"""Trains the judge of instruction files: the top layers of the claims' adapter, taught further."""

import argparse
import json
import random
import shutil
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import torch

import judge
from corpus import HERE, MARKS, Label, read_round, read_split
from pairs import Pair, written
from train import SEED, fit, shuffled

KEPT_BACK_EVERY = 9
HARD_FROM = 0.05
# They say nothing about where a rule applies.
PLAIN_HEADINGS = [
    "Rules",
    "General",
    "Conventions",
    "Guidelines",
    "Code style",
    "Style",
    "Workflow",
    "Important",
    "Notes",
    "Development",
    "Project instructions",
    "CLAUDE.md",
    "AGENTS.md",
    "Standards",
    "Best practices",
    "Tooling",
    "Preferences",
    "Memory",
    "Project > Rules",
    "Agent guide > Conventions",
    "Contributing > Style",
    "Instructions > Workflow",
]
Rows = list[dict[str, Any]]


def is_dense(row: dict[str, Any]) -> bool:
    return str(row["repository"]).startswith("dense-")


def read_pairs(path: Path) -> tuple[Rows, Rows]:
    """The rows to train on, and those of the repositories that are kept back."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    kept_back: set[str] = set()
    for dense in (False, True):
        names = sorted({row["repository"] for row in rows if is_dense(row) == dense})
        kept_back.update(names[4::KEPT_BACK_EVERY])
    return (
        [row for row in rows if row["repository"] not in kept_back],
        [row for row in rows if row["repository"] in kept_back],
    )


def draw(rows: Rows, easy_count: int, rng: random.Random) -> list[Pair]:
    """Every labelled pair and every hard neighbour, with some of the easy neighbours."""
    easy = [row for row in rows if row["score"] is not None and row["score"] < HARD_FROM]
    chosen = [row for row in rows if row["score"] is None or row["score"] >= HARD_FROM]
    chosen += rng.sample(easy, easy_count)
    return [Pair(row["a"], row["b"], MARKS[row["mark"]]) for row in chosen]


def first_round(rows: Rows, rng: random.Random) -> list[list[Pair]]:
    return [shuffled(draw([row for row in rows if not is_dense(row)], 2000, rng), rng)]


def second_round(rows: Rows, rng: random.Random) -> list[list[Pair]]:
    """The dense files join in, with plain rules from the claims' corpus so that those stay sure."""
    stores = [store for store in read_split()[0] if store.name.startswith("rules-")]
    plain = [pair for store in stores for pair in written(store)]
    everything = draw(rows, 1800, rng) + rng.sample(plain, 600)
    again = rng.sample(draw(rows, 600, rng), 3600)
    return [shuffled(everything, rng), shuffled(again, rng)]


def third_round(rows: Rows, rng: random.Random) -> list[list[Pair]]:
    """Short, blunt pairs. In the files above, lines that look alike are nearly always siblings,
    which taught the second round to pass over "use tabs" against "use spaces"."""
    stores = [
        it for it in read_split()[0] + read_round("second") if not it.name.startswith("world-")
    ]
    short = [
        (store.name.startswith(("rules-", "brief-")), pair)
        for store in stores
        for pair in written(store)
        if len(pair.a + pair.b) < 150
    ]
    orders = [pair for is_order, pair in short if is_order]
    others = [
        pair for is_order, pair in short if not is_order and pair.label is Label.CONTRADICTION
    ]
    others.sort(key=lambda pair: -SequenceMatcher(None, pair.a, pair.b).ratio())

    def under_headings(pair: Pair) -> Pair:
        one, other = (f"[{it}] " for it in rng.sample(PLAIN_HEADINGS, 2))
        a, b = rng.choice([("", ""), ("", ""), (one, one), (one, other), (one, other), ("", other)])
        return Pair(a + pair.a, b + pair.b, pair.label)

    blunt = rng.sample(orders, min(len(orders), 1700)) + others[:500]
    epoch = [under_headings(pair) for pair in blunt] + rng.sample(draw(rows, 2500, rng), 1400)
    return [shuffled(epoch, rng)]


def read_groups(folder: str) -> tuple[Rows, Rows]:
    """Lines with their labelled partners: those to train on, and those that are kept back."""
    parts: tuple[Rows, Rows] = ([], [])
    for number, path in enumerate(sorted((HERE / "corpus" / folder).glob("*.txt"))):
        standing = ""
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("= "):
                standing = line[2:]
                continue
            head, text = line.split(" | ", 1)
            mark, kind = head.split()
            row = {"a": standing, "b": text, "mark": mark, "kind": kind, "score": None}
            parts[number % KEPT_BACK_EVERY == 4].append(row)
    return parts


def replayed(
    rows: Rows, neighbour_count: int, labelled_count: int, rng: random.Random
) -> list[Pair]:
    neighbours = draw([row for row in rows if row["kind"] == "neighbour"], 1000, rng)
    labelled = draw([row for row in rows if row["kind"] != "neighbour"], 0, rng)
    return rng.sample(neighbours, neighbour_count) + rng.sample(labelled, labelled_count)


def fourth_round(rows: Rows, rng: random.Random) -> list[list[Pair]]:
    """Conflicts whose sides share their key words, which the files above have too few of."""
    new = draw(read_groups("directive-pairs")[0], 0, rng)
    return [shuffled(new + replayed(rows, 1100, 600, rng), rng)]


def fifth_round(rows: Rows, rng: random.Random) -> list[list[Pair]]:
    """Fragments and long lines, with two compatible look-alikes for each conflict."""
    new = draw(read_groups("directive-look-alikes")[0], 0, rng)
    again = rng.sample(draw(read_groups("directive-pairs")[0], 0, rng), 1700)
    return [shuffled(new + again + replayed(rows, 700, 200, rng), rng)]


def report(model: Any, rows: Rows) -> None:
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
    parser.add_argument("--runs", type=Path, default=HERE / "runs")
    parser.add_argument("--from-round", type=int, choices=range(1, 6), default=1)
    args = parser.parse_args()
    training, kept_back = read_pairs(args.pairs)
    adapters = [judge.ADAPTER] + [args.runs / f"directives{n}.safetensors" for n in range(1, 6)]
    # The lowest layers stay as they are, which keeps both adapters together under 10 MB.
    rounds = [
        (1, first_round, range(6, 12), 5e-4),
        (2, second_round, range(3, 12), 6e-4),
        (3, third_round, range(3, 12), 3.5e-4),
        (4, fourth_round, range(3, 12), 5e-4),
        (5, fifth_round, range(3, 12), 4e-4),
    ]
    for number, plan, layers, rate in rounds[args.from_round - 1 :]:
        torch.manual_seed(SEED)
        rng = random.Random(SEED)
        start = judge.stacked(*adapters[:number])
        marks = [f".layer.{layer}." for layer in layers]
        top = {name: it for name, it in start.items() if any(mark in name for mark in marks)}
        frozen = judge.merged({name: it for name, it in start.items() if name not in top})
        model = judge.with_new_adapter(frozen, layers)
        judge.load_adapter(model, top)
        judge.use_bfloat16(model)
        fit(model, plan(training, rng), rate, rng, adapters[number])
    shutil.copyfile(adapters[-1], judge.DIRECTIVE_ADAPTER)
    groups = [read_groups(it)[1] for it in ("directive-pairs", "directive-look-alikes")]
    report(model, kept_back + [row for rows in groups for row in rows])


if __name__ == "__main__":
    main()
