"""The claims, queries and writes that every system gets. One seed always gives the same ones."""

import json
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from random import Random

from templates import AREAS, CLAIMS, EDITIONS, PARTS, QUERIES, SLOTS

READS, WRITES, PROBES = 200, 50, 20
WARM_UP_READS, WARM_UP_WRITES = 20, 3
QUERY_WORDS = 8

SUBJECTS = [" ".join(words).strip() for words in product(EDITIONS, AREAS, PARTS)]
FORMS = [(kind, template) for kind, templates in CLAIMS.items() for template in templates]
MOST_CLAIMS = len(SUBJECTS) * len(FORMS) - WARM_UP_WRITES - WRITES


@dataclass(frozen=True)
class Claim:
    kind: str
    text: str


@dataclass(frozen=True)
class Inputs:
    warm_up: list[str]
    timed: list[str]


@dataclass(frozen=True)
class Workload:
    """No text is in two of these lists, or twice in one, so no cache of replies can help."""

    claims: list[Claim]
    searches: Inputs
    tasks: Inputs
    close_writes: Inputs
    far_writes: Inputs
    stores: list[list[str]]  # Notes from outside, each list for a new store.

    def probes(self) -> list[str]:
        """Stored texts, evenly spread from the first to the last."""
        last = len(self.claims) - 1
        return [self.claims[last * at // (PROBES - 1)].text for at in range(PROBES)]


def read_texts(file: Path) -> list[str]:
    return [json.loads(line)["text"] for line in file.read_bytes().splitlines()]


def read_stores(folder: Path | None) -> list[list[str]]:
    """The `text` of each line, for each JSON Lines file in the folder."""
    files = sorted(folder.glob("*.jsonl")) if folder else []
    return [read_texts(file) for file in files]


def generate(size: int, seed: int, stores: list[list[str]]) -> Workload:
    random = Random(seed)

    def fill(template: str, subject: str) -> str:
        values = {slot: random.choice(choices) for slot, choices in SLOTS.items()}
        return template.format(it=subject, **values)

    # A subject meets a template only once, so the claims do not give one thing two values.
    pairs = random.sample(list(product(SUBJECTS, FORMS)), size + WARM_UP_WRITES + WRITES)
    claims = [Claim(kind, fill(template, subject)) for subject, (kind, template) in pairs]
    writes = [claim.text for claim in claims[size:]]

    known = sorted({subject for subject, _ in pairs[:size]})
    each = WARM_UP_READS + READS
    asked = random.sample(list(product(QUERIES, known)), 2 * each)
    queries = [fill(template, subject) for template, subject in asked]

    far = Path(__file__).with_name("far.txt").read_text(encoding="utf-8").splitlines()
    return Workload(
        claims=claims[:size],
        searches=Inputs(queries[:WARM_UP_READS], queries[WARM_UP_READS:each]),
        tasks=Inputs(queries[each:-READS], queries[-READS:]),
        close_writes=Inputs(writes[:WARM_UP_WRITES], writes[WARM_UP_WRITES:]),
        far_writes=Inputs([], far[:WRITES]),
        stores=stores,
    )


def with_notes(workload: Workload, notes: list[str], seed: int) -> Workload:
    """Puts notes in place of the claims. A query is the start of a note that is not stored."""
    notes = sorted(set(notes))
    Random(seed).shuffle(notes)
    each = WARM_UP_READS + READS
    asked, stored = notes[: 2 * each], notes[2 * each :]
    if len(stored) < len(workload.claims):
        raise SystemExit(f"there are {len(stored)} notes to store, which is too few")
    queries = [" ".join(note.split()[:QUERY_WORDS]) for note in asked]
    kinds = [claim.kind for claim in workload.claims]
    return replace(
        workload,
        claims=[Claim(kind, text) for kind, text in zip(kinds, stored, strict=False)],
        searches=Inputs(queries[:WARM_UP_READS], queries[WARM_UP_READS:each]),
        tasks=Inputs(queries[each:-READS], queries[-READS:]),
    )
