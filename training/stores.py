"""Prints every source as stores in one format, for `scripts/eval training-pairs` to read.

A store's name is `SOURCE/PART/NAME`. The part is `train`, or `calibrate` for what is kept back.
"""

import argparse
import hashlib
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import corpus
import fetch_real
from corpus import HERE, MARKS

Row = dict[str, Any]

# One repository or file in this many is kept back.
KEPT_BACK_EVERY = {"real": 4, "agent-notes": 8, "directive-pairs": 9, "directive-look-alikes": 9}
# A line of these folders is paired with so many standing neighbours. Elsewhere they may disagree.
NEIGHBOURS = {"real": 4, "claims": 4, "agent-notes": 4, "siblings": 2, "life-moves-on": 2}
NEIGHBOURS |= {"real-history": 5, "writing-briefs": 2, "changes": 2}
FOLDERS = ["claims", "writing-briefs", "siblings", "life-moves-on", "agent-notes", "changes"]
PAIRS = fetch_real.table("pairs.tsv")
REWRITES = fetch_real.table("rewrites.tsv")
HEADING = re.compile(r"\[([^]]*)\] (.*)")


def store(source: str, name: str, standing: list[Row], arrivals: list[Row]) -> Row:
    if source == "claims":
        is_kept_back = name in corpus.calibration_domains()
    else:
        every = KEPT_BACK_EVERY.get("real" if source.startswith(("real", "rewrites")) else source)
        number = int(hashlib.sha256(name.encode()).hexdigest(), 16)
        is_kept_back = every is not None and number % every == 0
    return {
        "name": f"{source}/{'calibrate' if is_kept_back else 'train'}/{name}",
        "neighbours": NEIGHBOURS.get(source, 0),
        "standing": standing,
        "arrivals": arrivals,
    }


def of_pairs(source: str, name: str, pairs: list[tuple[Row, Row, str]]) -> Row:
    arrivals = [new | {"anchor": at, "label": label} for at, (_, new, label) in enumerate(pairs)]
    return store(source, name, [old for old, _, _ in pairs], arrivals)


def real(folder: Path) -> Iterator[Row]:
    """For each repository, the lines that stood together, its edits, and its other pairs."""

    def by_repository(file: str) -> dict[str, list[Row]]:
        found = defaultdict(list)
        for line in (folder / file).read_text(encoding="utf-8").split("\n"):
            if line:
                row = json.loads(line)
                found[row["repo"]].append(row)
        return found

    lines, edits = by_repository("lines.jsonl"), by_repository("edits.jsonl")
    for name, rows in lines.items():
        yield store("real", name, [{"text": row["text"]} for row in rows], [])
    for name, rows in edits.items():
        pairs = [({"text": row["a"]}, {"text": row["b"]}, row["label"]) for row in rows]
        yield of_pairs("real-edits", name, pairs)
        texts = [row["text"] for row in lines[name]] + [row[side] for row in rows for side in "ab"]
        yield of_pairs("real-pairs", name, labelled_pairs(name, texts))
        yield of_pairs("rewrites", name, rewrites(name, texts))
        # Lines of every age meet here, with no label, for the teacher to mark those that clash.
        yield store("real-history", name, [{"text": text} for text in dict.fromkeys(texts)], [])


def labelled_pairs(repository: str, texts: list[str]) -> list[tuple[Row, Row, str]]:
    """The rows of real/pairs.tsv, which names each text by its hash."""
    by_hash = {fetch_real.digest(text): text for text in texts}
    pairs = []
    for row in PAIRS:
        a, b = by_hash.get(row["hash_a"]), by_hash.get(row["hash_b"])
        if row["repo"] == repository and a and b:
            clash = [int(at) for at in row["clash"].split()] or None
            pairs.append(({"text": a}, {"text": b, "clash": clash}, row["label"]))
    return pairs


def rewrites(repository: str, texts: list[str]) -> list[tuple[Row, Row, str]]:
    """The rows of real/rewrites.tsv: notes written to clash with a real line, or not."""
    by_hash = {fetch_real.digest(text): text for text in texts}
    return [
        ({"text": by_hash[row["hash"]]}, {"text": row["text"]}, row["label"])
        for row in REWRITES
        if row["repo"] == repository and row["hash"] in by_hash
    ]


def under_heading(text: str) -> Row:
    found = HEADING.fullmatch(text)
    if not found:
        return {"text": text, "headings": []}
    return {"text": found[2], "headings": found[1].split(" > ")}


def written() -> Iterator[Row]:
    for folder in [*FOLDERS, "directive-pairs", "directive-look-alikes"]:
        line = under_heading if folder.startswith("directive") else lambda text: {"text": text}
        for own in corpus.read_folder(folder):
            arrivals = [
                line(new.text) | {"anchor": new.anchor, "label": new.label.name.lower()}
                for new in own.arrivals
            ]
            yield store(folder, own.name, [line(text) for text in own.standing], arrivals)
    hard = [({"text": a}, {"text": b}, it.name.lower()) for a, b, it in corpus.read_hard_pairs()]
    yield of_pairs("hard-pairs", "all", hard)


def directives(rng: random.Random) -> Iterator[Row]:
    """Each label of the invented instruction files, against the sentence that it quotes."""
    for path in sorted((HERE / "corpus/directives").glob("*.txt")):
        pairs, above, heading = [], "", ""
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("@@ file "):
                heading = ""
            elif line.startswith("@@ "):
                head, quote, own_heading, text = line[3:].split(" :: ", 3)
                quoted = [part for part in re.split(r"(?<=[.!?]) +", above) if quote in part]
                # A fragment or a table's cell needs its lead-in, which only the scanner can add.
                if quoted and quoted[0].endswith((".", "!")) and "|" not in quoted[0]:
                    old = {"text": quoted[0], "headings": [heading] if heading else []}
                    new = {"text": text, "headings": [] if own_heading == "-" else [own_heading]}
                    if rng.random() < 0.2:
                        old["headings"] = new["headings"] = []
                    pairs.append((old, new, MARKS[head[0]].name.lower()))
            elif line.startswith("#"):
                heading = line.lstrip("# ")
            else:
                above = re.sub(r"^\s*([-*>]|\d+\.) ", "", line)
        yield of_pairs("directives", path.stem, pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path, help="the folder of edits.jsonl and lines.jsonl")
    for row in [*real(parser.parse_args().real), *written(), *directives(random.Random(0))]:
        print(json.dumps(row))


if __name__ == "__main__":
    main()
