"""Lists the unlabelled neighbour pairs that an adapter takes for contradictions, to be labelled."""

import argparse
import random
from pathlib import Path

import judge
import pairs
from corpus import Label, read_split
from neighbours import Embedder

SEED = 11
NEIGHBOURS = 8
SAMPLE = 45_000
LEAST_COSINE = 0.15
LEAST_SCORE = 0.1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adapter", type=Path)
    parser.add_argument(
        "out", type=Path, help="gets a line for each pair: ?, older and newer, with tabs"
    )
    args = parser.parse_args()
    embedder = Embedder()
    pool = [
        (pair.a, pair.b)
        for store in read_split()[0]
        if not store.name.startswith("world-")
        for pair, cosine in pairs.mined(store, embedder.neighbourhood(store, NEIGHBOURS))
        if cosine >= LEAST_COSINE
    ]
    texts = sorted(random.Random(SEED).sample(pool, min(SAMPLE, len(pool))))
    model = judge.load_merged(args.adapter).requires_grad_(False)
    judge.use_bfloat16(model)
    scores = judge.score(model, judge.load_tokenizer(), texts).softmax(-1)[:, Label.CONTRADICTION]
    found = [pair for pair, it in zip(texts, scores.tolist(), strict=True) if it >= LEAST_SCORE]
    args.out.write_text("".join(f"?\t{a}\t{b}\n" for a, b in found), encoding="utf-8")
    print(f"{len(found)} of {len(texts)} pairs, from a pool of {len(pool)}")


if __name__ == "__main__":
    main()
