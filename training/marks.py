"""Keeps a model's logits for every pairing, in the order of `comparisons.pairings_of`."""

import math

import torch
from safetensors.torch import load_file, save_file

import comparisons
from comparisons import Comparison, Pairing
from corpus import RUNS, Label


def save(name: str, logits: torch.Tensor) -> None:
    save_file({"logits": logits.half()}, RUNS / f"marks-{name}.safetensors")


def load(pattern: str) -> torch.Tensor:
    """The mean of the saved logits whose names match."""
    files = RUNS.glob(f"marks-{pattern}.safetensors")
    return torch.stack([load_file(file)["logits"].float() for file in files]).mean(0)


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def clash_odds(logits: torch.Tensor) -> list[float]:
    others = logits[..., : Label.CONTRADICTION].logsumexp(-1)
    odds: list[float] = (logits[..., Label.CONTRADICTION] - others).tolist()
    return odds


def give(pairings: list[Pairing], logits: torch.Tensor) -> None:
    for pairing, own, odds in zip(pairings, logits.tolist(), clash_odds(logits), strict=True):
        pairing.logits, pairing.mark = own, odds


def give_teachers(found: list[Comparison]) -> None:
    give(comparisons.pairings_of(found), load("teacher-*"))
