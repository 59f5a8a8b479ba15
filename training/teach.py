"""Trains a large model on the labelled pairs, and has it mark every pair of facts.

It is too slow to ship. The judge and the screen learn from its marks, which also cover the many
pairs that have no label.
"""

import argparse
import random

import torch

import comparisons
import judge
import lessons
import marks
from corpus import Label
from fitting import Schedule, fit
from lessons import Lesson

TEACHER = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
TEACHER_REVISION = "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7"
SCHEDULE = Schedule(epochs=2, rate=1.5e-5, batch_tokens=3600)
# Some labels are wrong, and smoothing keeps them from dominating.
LABEL_SMOOTHING = 0.01


def loss_of(logits: torch.Tensor, batch: list[Lesson]) -> torch.Tensor:
    labels = torch.tensor([lesson.label for lesson in batch], device=judge.DEVICE)
    return torch.nn.functional.cross_entropy(logits, labels, label_smoothing=LABEL_SMOOTHING)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int, help="the marks of all seeds are averaged")
    seed = parser.parse_args().seed
    rng = random.Random(seed)
    torch.manual_seed(seed)
    model = judge.load_base(TEACHER, TEACHER_REVISION).to(judge.DEVICE)
    model.deberta.embeddings.word_embeddings.requires_grad_(False)
    tokenizer = judge.load_tokenizer()
    found = comparisons.read_rated()

    def draw(_: int) -> list[Lesson]:
        # Where notes have several facts, the model itself helps to say which two clash.
        clashes = [it for it in found if it.label is Label.CONTRADICTION and len(it.pairings) > 1]
        candidates = comparisons.pairings_of(clashes)
        logits = judge.score(model, tokenizer, [pairing.texts for pairing in candidates])
        marks.give(candidates, logits)
        return lessons.labelled(found) + lessons.neighbours(found, rng)

    fit(model, SCHEDULE, draw, loss_of, rng)
    judge.use_bfloat16(model.requires_grad_(False))
    texts = [pairing.texts for pairing in comparisons.pairings_of(found)]
    marks.save(f"teacher-{seed}", judge.score(model, tokenizer, texts))


if __name__ == "__main__":
    main()
