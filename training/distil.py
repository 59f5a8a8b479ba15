"""Fits the judge's adapter to the labels and the teacher's marks, and scores what was kept back."""

import random

import torch

import comparisons
import judge
import lessons
import marks
from corpus import RUNS
from fitting import Schedule, fit
from lessons import Lesson

ADAPTER = RUNS / "adapter.safetensors"
SEED = 7
SCHEDULE = Schedule(epochs=6, rate=8e-4, batch_tokens=7000)
# Softened marks show how nearly a pair clashes, which a label cannot.
TEMPERATURE = 2.0
LABEL_WEIGHT = 0.25
# An epoch has so many unlabelled pairs that the teacher or the screen doubts, and so many others.
DOUBTED, UNDOUBTED = 45_000, 15_000
# In log-odds, of the teacher and of the screen.
DOUBTED_FROM = (-4.0, -3.5)
# This is what PyTorch's cross-entropy ignores.
NO_LABEL = -100


def loss_of(logits: torch.Tensor, batch: list[Lesson]) -> torch.Tensor:
    cross_entropy = torch.nn.functional.cross_entropy
    taught = torch.tensor([lesson.pairing.logits for lesson in batch], device=judge.DEVICE)
    labels = [NO_LABEL if lesson.label is None else lesson.label for lesson in batch]
    of_marks = cross_entropy(logits / TEMPERATURE, (taught / TEMPERATURE).softmax(-1))
    of_labels = cross_entropy(logits, torch.tensor(labels, device=judge.DEVICE), reduction="sum")
    return of_marks * TEMPERATURE**2 + of_labels * LABEL_WEIGHT / len(batch)


def main() -> None:
    rng = random.Random(SEED)
    torch.manual_seed(SEED)
    found = comparisons.read_rated()
    marks.give_teachers(found)
    labelled = lessons.labelled(found)
    training = comparisons.pairings_of([it for it in found if not it.is_kept_back])
    unlabelled = {pairing.texts: pairing for pairing in training}
    for lesson in labelled:
        unlabelled.pop(lesson.pairing.texts, None)
    doubted: list[Lesson] = []
    undoubted: list[Lesson] = []
    for pairing in unlabelled.values():
        is_doubted = pairing.mark > DOUBTED_FROM[0] or pairing.screen > DOUBTED_FROM[1]
        (doubted if is_doubted else undoubted).append(Lesson(pairing, None))

    def draw(_: int) -> list[Lesson]:
        some_doubted = rng.sample(doubted, min(DOUBTED, len(doubted)))
        return labelled + some_doubted + rng.sample(undoubted, min(UNDOUBTED, len(undoubted)))

    model = judge.with_new_adapter(judge.load_base()).to(judge.DEVICE)
    judge.use_bfloat16(model)
    fit(model, SCHEDULE, draw, loss_of, rng)
    judge.save_adapter(model, ADAPTER)

    kept_back = comparisons.pairings_of([it for it in found if it.is_kept_back])
    texts, tokenizer = [pairing.texts for pairing in kept_back], judge.load_tokenizer()
    marks.save("judge", judge.score(model, tokenizer, texts))
    marks.save("judge-swapped", judge.score(model, tokenizer, [(b, a) for a, b in texts]))


if __name__ == "__main__":
    main()
