"""Writes the generated files or, with --check, fails if one is out of date."""

import json
import subprocess
import sys
from pathlib import Path

from .operations import operations_module
from .schemas import Types
from .unasync import unasync

SDK = Path(__file__).resolve().parent.parent
PACKAGE = SDK / "src/atodds"
DOCUMENT = SDK.parent.parent / "docs/openapi.json"


def tidy(path: Path, source: str) -> str:
    for command in (["check", "--fix-only", "--select", "F401,I"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--quiet", "--stdin-filename", str(path)]
        source = subprocess.check_output(ruff, input=source, encoding="utf-8")
    return source


def generate() -> dict[Path, str]:
    document = json.loads(DOCUMENT.read_bytes())
    types = Types(document["components"]["schemas"])
    operations = operations_module(document, types)
    # No operation returns these, but callers meet them.
    types.named("Problem")
    types.named("WebhookMessage")

    files = {}

    def add(name: str, origin: str, source: str) -> None:
        notice = f"# Generated from {origin} by `./test --generate`. Do not edit.\n"
        files[PACKAGE / name] = tidy(PACKAGE / name, notice + source)

    add("types.py", "docs/openapi.json", types.module())
    add("_async/operations.py", "docs/openapi.json", operations)
    add("_sync/operations.py", "docs/openapi.json", unasync(operations))
    for path in sorted(PACKAGE.glob("_async/*.py")):
        if path not in files:
            add(f"_sync/{path.name}", f"_async/{path.name}", unasync(path.read_text("utf-8")))
    return files


def main() -> None:
    files = generate()
    stale = [it for it in files if not it.exists() or it.read_text("utf-8") != files[it]]
    orphans = [it for it in PACKAGE.glob("_sync/*.py") if it not in files]
    if "--check" in sys.argv and (stale or orphans):
        names = ", ".join(str(it.relative_to(PACKAGE)) for it in stale + orphans)
        raise SystemExit(f"out of date: {names}. Run `sdk/python/test --generate`")
    for path in stale:
        path.parent.mkdir(exist_ok=True)
        path.write_text(files[path], "utf-8")
    for path in orphans:
        path.unlink()


main()
