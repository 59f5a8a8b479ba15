"""Readies a trained adapter for the binary, and records PyTorch's scores for the parity tests."""

import argparse
import json
import random
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer

import comparisons
import distil
import judge
from corpus import HERE

REFERENCE = HERE.parent / "crates/models/tests/pytorch-reference.json"
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
EMBEDDER_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
RANGE_PAIRS = 256
REFERENCE_PAIRS = 48


@torch.no_grad()
def input_ranges(model: Any, tokenizer: Any, texts: list[tuple[str, str]]) -> dict[str, Any]:
    """The largest value that each dense block sees in each channel, for scaling to 8 bits."""
    ranges: dict[str, Any] = {}

    def watch(name: str, module: torch.nn.Module) -> None:
        def note(_: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
            # The query projection also reads the position table, which stays in floats.
            if inputs[0].shape[1] <= judge.MAX_TOKENS:
                largest = inputs[0].abs().amax((0, 1))
                ranges[name] = torch.maximum(ranges.get(name, largest), largest)

        module.register_forward_pre_hook(note)

    for name, module in model.named_modules():
        if ".layer." in name and name.endswith(("query_proj", "dense")):
            watch(f"{name}.input_range", module)
    for _, ids, mask in judge.batches(tokenizer, texts, 512):
        model(input_ids=ids, attention_mask=mask.long())
    return {name: value.half() for name, value in ranges.items()}


def embed(texts: list[str]) -> Any:
    tokenizer = AutoTokenizer.from_pretrained(EMBEDDER, revision=EMBEDDER_REVISION)
    model = AutoModel.from_pretrained(EMBEDDER, revision=EMBEDDER_REVISION).eval()
    batch = tokenizer(texts, padding=True, return_tensors="pt")
    states = model(**batch).last_hidden_state * batch["attention_mask"][..., None]
    return torch.nn.functional.normalize(states.sum(1), dim=1)


@torch.no_grad()
def reference(model: Any, tokenizer: Any, texts: list[tuple[str, str]]) -> dict[str, Any]:
    """Scores from the library's own forward pass, in floats."""
    scored = []
    for a, b in texts:
        scores = model(**tokenizer(a, b, return_tensors="pt")).logits.softmax(-1)[0].tolist()
        scored.append({"a": a, "b": b, "duplicate": scores[0], "contradiction": scores[2]})
    sentences = [a for a, _ in texts[-3:]]
    vectors = [[round(x, 5) for x in row] for row in embed(sentences).tolist()]
    return {"pairs": scored, "sentences": sentences, "vectors": vectors}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adapter", type=Path, nargs="?", default=distil.ADAPTER)
    trained = parser.parse_args().adapter
    rng = random.Random(0)
    labelled = [it for it in comparisons.read_rated() if it.pairings and not it.is_neighbour]
    training = [it.pairings[0].texts for it in labelled if not it.is_kept_back]
    # The reference is committed, so it holds only text that was written for this project.
    kept_back = [
        it.pairings[0].texts for it in labelled if it.is_kept_back and it.source == "claims"
    ]
    model, tokenizer = judge.load_merged(trained), judge.load_tokenizer()

    texts = rng.sample(kept_back, REFERENCE_PAIRS)
    texts.append(("Größe: `ﬁle_ü.rs` — 本社 🚀", "A  tab\there, and ---------------------- ☃"))
    # One pair is long enough to reach the log-scaled positions.
    texts.append((" ".join(a for a, _ in texts[:8]), " ".join(b for _, b in texts[:8])))
    REFERENCE.write_text(json.dumps(reference(model, tokenizer, texts)) + "\n", encoding="utf-8")
    ranges = input_ranges(model, tokenizer, rng.sample(training, RANGE_PAIRS))
    save_file(load_file(trained) | ranges, judge.ADAPTER)


if __name__ == "__main__":
    main()
