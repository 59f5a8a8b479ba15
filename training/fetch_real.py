"""Reads the real training text again from the public repositories that it came from.

The tables in real/ hold no text: only where each line stood, its hash, and for an edit the label
that a model gave it.
"""

import argparse
import csv
import hashlib
import json
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

TABLES = Path(__file__).parent / "real"
# No text in the tables has more characters than this.
LONGEST = 500
# A line may open with quote marks, bullets, numbers and checkboxes.
MARKERS = re.compile(r"^(?:\s*(?:>|[-*+•]\s|\d+[.)]\s|\[[ xX]\]\s))*")


def table(name: str) -> list[dict[str, str]]:
    with (TABLES / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def git(*arguments: str | Path) -> subprocess.CompletedProcess[bytes]:
    # Without this, git asks for a password when a repository has gone.
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    return subprocess.run(["git", *arguments], capture_output=True, env=environment, check=False)


def clone(url: str, folder: Path) -> bool:
    """Says whether there is a clone in the folder. One from an earlier run is used again."""
    if folder.exists():
        return True
    result = git("clone", "--quiet", "--bare", "--filter=blob:none", "--", url, folder)
    if result.returncode != 0:
        print(f"Cannot clone {url}: {result.stderr.decode(errors='replace').strip()}")
    return result.returncode == 0


def read(folder: Path | None, commit: str, path: str) -> list[str]:
    """Gives the lines of a file at a commit, or no lines if it cannot be read."""
    if folder is None:
        return []
    content = git("--git-dir", folder, "show", f"{commit}:{path}").stdout
    # Only a line feed ends a line, because some texts have a carriage return inside them.
    return content.decode("utf-8-sig", errors="replace").split("\n")


def unmarked(line: str) -> str:
    return MARKERS.sub("", line).strip()


def readings(lines: list[str], number: int) -> Iterator[str]:
    """Gives the line alone, and then joined with more and more of the lines after it."""
    if number > len(lines):
        return
    yield unmarked(lines[number - 1])
    # What looks like a marker on a later line may be a part of the sentence.
    for tidy in (unmarked, str.strip):
        text = unmarked(lines[number - 1])
        for line in lines[number:]:
            text = f"{text} {tidy(line)}"
            if len(text) > LONGEST:
                break
            yield text


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def find(lines: list[str], number: str, wanted: str) -> str | None:
    for text in readings(lines, int(number)):
        if digest(text) == wanted:
            return text
    return None


def edits(clones: dict[str, Path]) -> Iterator[dict[str, str | None]]:
    for row in table("edits.tsv"):
        folder, commit, path = clones.get(row["repo"]), row["commit"], row["path"]
        a = find(read(folder, f"{commit}^", path), row["line_a"], row["hash_a"])
        b = find(read(folder, commit, path), row["line_b"], row["hash_b"])
        yield {"repo": row["repo"], "a": a, "b": b, "label": row["label"]}


def standing_lines(clones: dict[str, Path]) -> Iterator[dict[str, str | None]]:
    for row in table("lines.tsv"):
        lines = read(clones.get(row["repo"]), row["commit"], row["path"])
        for entry in row["lines"].split():
            number, wanted = entry.split(":")
            yield {"repo": row["repo"], "text": find(lines, number, wanted)}


def write(file: Path, rows: list[dict[str, str | None]]) -> None:
    """Writes the rows whose every text was found."""
    found = [row for row in rows if None not in row.values()]
    file.write_text("".join(f"{json.dumps(row)}\n" for row in found), encoding="utf-8")
    print(f"{file.name}: wrote {len(found)} rows, skipped {len(rows) - len(found)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="gets clones/, edits.jsonl and lines.jsonl")
    parser.add_argument("--base", default="https://github.com", help="the URL before owner/name")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    base = args.base.rstrip("/")
    wanted = {row["repo"]: args.out / "clones" / row["repo"] for row in table("repositories.tsv")}
    clones = {repo: folder for repo, folder in wanted.items() if clone(f"{base}/{repo}", folder)}
    print(f"repositories: cloned {len(clones)}, skipped {len(wanted) - len(clones)}")
    write(args.out / "edits.jsonl", list(edits(clones)))
    write(args.out / "lines.jsonl", list(standing_lines(clones)))


if __name__ == "__main__":
    main()
