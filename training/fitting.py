"""The loop that fits the teacher, or the judge's adapter, to lessons."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

import judge
from lessons import Lesson

SWAPPED_SHARE = 0.4
# The effects of two conditional rules reach the judge without brackets, so it must do without them.
UNMARKED_SHARE = 0.08
WARM_UP_SHARE = 0.05


@dataclass(frozen=True)
class Schedule:
    epochs: int
    rate: float
    batch_tokens: int


def varied(texts: tuple[str, str], rng: random.Random) -> tuple[str, str]:
    a, b = texts
    if rng.random() < UNMARKED_SHARE:
        a, b = (text.replace("« ", "").replace(" »", "") for text in texts)
    return (b, a) if rng.random() < SWAPPED_SHARE else (a, b)


def fit(
    model: Any,
    schedule: Schedule,
    draw: Callable[[int], list[Lesson]],
    loss_of: Callable[[torch.Tensor, list[Lesson]], torch.Tensor],
    rng: random.Random,
) -> None:
    """`draw` gives the lessons of an epoch, and may consult the model as it then is."""
    tokenizer = judge.load_tokenizer()
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(trained, lr=schedule.rate, weight_decay=0.01, fused=True)
    started = time.monotonic()
    for epoch in range(schedule.epochs):
        model.eval()
        lessons = draw(epoch)
        texts = [varied(lesson.pairing.texts, rng) for lesson in lessons]
        steps = list(judge.batches(tokenizer, texts, schedule.batch_tokens))
        rng.shuffle(steps)
        model.train()
        losses = []
        for step, (rows, ids, mask) in enumerate(steps):
            done = (epoch + (step + 0.5) / len(steps)) / schedule.epochs
            optimiser.param_groups[0]["lr"] = schedule.rate * min(done / WARM_UP_SHARE, 1 - done)
            loss = loss_of(judge.forward(model, ids, mask), [lessons[row] for row in rows])
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            losses.append(loss.detach())
        mean, elapsed = torch.stack(losses).mean(), time.monotonic() - started
        print(
            f"epoch {epoch}: {len(lessons)} lessons, loss {mean:.3f}, {elapsed:.0f} s", flush=True
        )
    model.eval()
