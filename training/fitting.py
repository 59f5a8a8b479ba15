"""The loop that fits the judge's adapter to pairs."""

import random
import time
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file

import judge
from pairs import Pair

SEED = 7
BATCH_TOKENS = 900
SWAPPED_SHARE = 0.4
# Some labels are wrong, mined ones most of all; smoothing keeps them from dominating.
LABEL_SMOOTHING = 0.02


def shuffled(epoch: list[Pair], rng: random.Random) -> list[Pair]:
    rng.shuffle(epoch)
    return [it.swapped() if rng.random() < SWAPPED_SHARE else it for it in epoch]


def resume(adapter: Path | None) -> Any:
    """The base model with an adapter that is ready to learn: this one, or a new one."""
    torch.manual_seed(SEED)
    model = judge.with_new_adapter(judge.load_base())
    if adapter:
        judge.load_adapter(model, load_file(adapter))
    judge.use_bfloat16(model)
    return model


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
