"""Finds each line's nearest standing claims, as the write path does."""

from dataclasses import dataclass

import torch
from transformers import AutoModel, AutoTokenizer

from corpus import Store

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
EMBEDDER_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


@dataclass(frozen=True)
class Neighbour:
    standing: int
    cosine: float


@dataclass(frozen=True)
class Neighbourhood:
    """Nearest first. A standing claim sees only those written before it."""

    of_standing: list[list[Neighbour]]
    of_arrivals: list[list[Neighbour]]


class Embedder:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(EMBEDDER, revision=EMBEDDER_REVISION)
        self.model = AutoModel.from_pretrained(EMBEDDER, revision=EMBEDDER_REVISION).eval()

    @torch.no_grad()
    def embed(self, texts: list[str]) -> torch.Tensor:
        order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
        vectors = torch.empty(len(texts), self.model.config.hidden_size)
        for start in range(0, len(texts), 64):
            rows = order[start : start + 64]
            batch = self.tokenizer([texts[row] for row in rows], padding=True, return_tensors="pt")
            states = self.model(**batch).last_hidden_state * batch["attention_mask"][..., None]
            vectors[rows] = torch.nn.functional.normalize(states.sum(1), dim=1)
        return vectors

    def neighbourhood(self, store: Store, count: int) -> Neighbourhood:
        standing = self.embed(store.standing)
        arrivals = self.embed([arrival.text for arrival in store.arrivals])
        return Neighbourhood(
            [_nearest(standing[:row] @ vector, count) for row, vector in enumerate(standing)],
            [_nearest(standing @ vector, count) for vector in arrivals],
        )


def _nearest(cosines: torch.Tensor, count: int) -> list[Neighbour]:
    values, indices = cosines.topk(min(count, len(cosines)))
    return [Neighbour(i, value) for i, value in zip(indices.tolist(), values.tolist(), strict=True)]
