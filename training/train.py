"""Rebuilds the judge's adapter from the corpus, in three rounds."""

import argparse
import random
import time
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file

import judge
import pairs
from corpus import HERE, Store, read_hard_pairs, read_round, read_split
from neighbours import Embedder
from pairs import Pair

SEED = 7
BATCH_TOKENS = 900
SWAPPED_SHARE = 0.4
# Some labels are wrong, mined ones most of all; smoothing keeps them from dominating.
LABEL_SMOOTHING = 0.02


def mine(stores: list[Store], neighbours: int) -> list[tuple[Pair, float]]:
    embedder = Embedder()
    near = [embedder.neighbourhood(store, neighbours) for store in stores]
    return [it for both in zip(stores, near, strict=True) for it in pairs.mined(*both)]


def shuffled(epoch: list[Pair], rng: random.Random) -> list[Pair]:
    rng.shuffle(epoch)
    return [it.swapped() if rng.random() < SWAPPED_SHARE else it for it in epoch]


def first_round(rng: random.Random) -> list[list[Pair]]:
    """Three epochs of the written pairs, each with its own draw of close neighbours."""
    stores = read_split()[0]
    written = [pair for store in stores for pair in pairs.written(store)]
    derived = [pair for store in stores for pair in pairs.derived(store)]
    mined = mine(stores, 5)
    return [
        shuffled(written + rng.sample(derived, 1200) + pairs.draw_nearest(mined, 6000, rng), rng)
        for _ in range(3)
    ]


def second_round(rng: random.Random) -> list[list[Pair]]:
    """Two epochs of the first round's weak spots, with enough of the rest that it is kept."""
    stores = read_round("second")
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


def third_round(rng: random.Random) -> list[list[Pair]]:
    """One short epoch on life moving on, which the second round still took for contradiction."""
    stores = read_round("third")
    written = [pair for store in stores for pair in pairs.written(store)]
    first, second = (
        [pair for store in earlier for pair in pairs.written(store)]
        for earlier in (read_split()[0], read_round("second"))
    )
    epoch = written + pairs.draw_nearest(mine(stores, 4), 700, rng)
    epoch += rng.sample(first, 2400) + rng.sample(second, 1600)
    epoch += rng.sample([Pair(*it) for it in read_hard_pairs()], 500)
    return [shuffled(epoch, rng)]


def fit(model: Any, epochs: list[list[Pair]], rate: float, rng: random.Random, out: Path) -> None:
    tokenizer = judge.load_tokenizer()
    steps = []
    for epoch in epochs:
        found = list(judge.batches(tokenizer, [(it.a, it.b) for it in epoch], BATCH_TOKENS))
        rng.shuffle(found)
        steps += [(ids, mask, [epoch[row].label for row in rows]) for rows, ids, mask in found]

    trained = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(trained, lr=rate, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 60, 1 - step / len(steps))
    )
    started, losses = time.monotonic(), []
    for step, (ids, mask, labels) in enumerate(steps, 1):
        loss = torch.nn.functional.cross_entropy(
            judge.forward(model, ids, mask), torch.tensor(labels), label_smoothing=LABEL_SMOOTHING
        )
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if step % 50 == 0 or step == len(steps):
            mean, elapsed = sum(losses[-50:]) / len(losses[-50:]), time.monotonic() - started
            print(f"step {step}/{len(steps)}  loss {mean:.3f}  {elapsed:.0f} s", flush=True)
            judge.save_adapter(model, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=Path, default=HERE / "runs", help="gets roundN.safetensors")
    parser.add_argument("--from-round", type=int, choices=(1, 2, 3), default=1)
    args = parser.parse_args()
    args.runs.mkdir(exist_ok=True)
    rounds = [(1, first_round, 4e-4), (2, second_round, 3e-4), (3, third_round, 1.2e-4)]
    for number, plan, rate in rounds[args.from_round - 1 :]:
        torch.manual_seed(SEED)
        rng = random.Random(SEED)
        epochs = plan(rng)
        model = judge.with_new_adapter(judge.load_base())
        if number > 1:
            judge.load_adapter(model, load_file(args.runs / f"round{number - 1}.safetensors"))
        judge.use_bfloat16(model)
        fit(model, epochs, rate, rng, args.runs / f"round{number}.safetensors")


if __name__ == "__main__":
    main()
