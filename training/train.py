"""Rebuilds the judge's adapter from the corpus."""

import argparse
import random
import time
from pathlib import Path
from typing import Any

import torch

import judge
import pairs
from corpus import Store, read_split
from neighbours import Embedder
from pairs import Pair

SEED = 7
EPOCHS = 3
LEARNING_RATE = 4e-4
BATCH_TOKENS = 900
MINED_PER_EPOCH = 6000
DERIVED_PER_EPOCH = 1200
SWAPPED_SHARE = 0.4
# Some labels are wrong, mined ones most of all; smoothing keeps them from dominating.
LABEL_SMOOTHING = 0.02


def plan_epochs(stores: list[Store], rng: random.Random) -> list[list[Pair]]:
    embedder = Embedder()
    written = [pair for store in stores for pair in pairs.written(store)]
    derived = [pair for store in stores for pair in pairs.derived(store)]
    mined = [it for store in stores for it in pairs.mined(store, embedder.neighbourhood(store, 5))]
    print(f"{len(written)} written, {len(derived)} derived, {len(mined)} mined pairs", flush=True)
    epochs = []
    for _ in range(EPOCHS):
        epoch = written + rng.sample(derived, min(len(derived), DERIVED_PER_EPOCH))
        epoch += pairs.draw_nearest(mined, MINED_PER_EPOCH, rng)
        rng.shuffle(epoch)
        epochs.append([it.swapped() if rng.random() < SWAPPED_SHARE else it for it in epoch])
    return epochs


def fit(model: Any, epochs: list[list[Pair]], rng: random.Random, out: Path) -> None:
    tokenizer = judge.load_tokenizer()
    steps = []
    for epoch in epochs:
        found = list(judge.batches(tokenizer, [(it.a, it.b) for it in epoch], BATCH_TOKENS))
        rng.shuffle(found)
        steps += [(ids, mask, [epoch[row].label for row in rows]) for rows, ids, mask in found]

    trained = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(trained, lr=LEARNING_RATE, weight_decay=0.01, fused=True)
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
    parser.add_argument("--out", type=Path, default=judge.ADAPTER)
    out = parser.parse_args().out
    torch.manual_seed(SEED)
    rng = random.Random(SEED)
    epochs = plan_epochs(read_split()[0], rng)
    model = judge.with_new_adapter()
    judge.use_bfloat16(model)
    fit(model, epochs, rng, out)


if __name__ == "__main__":
    main()
