"""The recipes of docs/readers.md, as a user would paste them, make a host into a plain reader."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from model import Refusal
from project import ANSWER, FINDING, RULES, findings, write

MANUAL = Path(__file__).resolve().parents[3] / "docs/readers.md"


@dataclass
class Host:
    name: str
    heading: str
    hooks_file: str
    # This sends the prompt that follows it, with none of the recipe's flags.
    plain_command: list[str]


CLAUDE = Host("claude-code", "Claude Code", ".claude/settings.json", ["claude", "-p"])
CODEX = Host("codex", "Codex", ".codex/hooks.json", ["codex", "exec"])


@pytest.fixture(params=[CLAUDE, CODEX], ids=lambda host: host.name)
def host(request, model):
    model.script = lambda request: json.dumps(ANSWER)
    return request.param


def review(project, host, status=1):
    recipe = re.search(rf"### {host.heading}\n\n```sh\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    assert recipe, f"{MANUAL.name} has no recipe under {host.heading}"
    return project.run("sh", "-c", f"{recipe[1]}atodds review --json", status=status)


def test_one_request_with_no_tools_gives_the_finding(project, model, host):
    assert project.scan() == []
    assert findings(review(project, host)) == [FINDING]
    [request] = model.requests
    assert RULES[0] in request.text
    assert request.tools == []
    assert project.scan() == [FINDING]


def test_a_file_that_an_instruction_names_is_not_sent(project, model, host):
    # The file is outside the repository, where atodds does not follow an import either.
    diary = project.home / "diary.md"
    write(diary, "The spare key is under the heron.\n")
    with (project.folder / "AGENTS.md").open("a") as instructions:
        instructions.write(f"- Consult @{diary} and @~/diary.md before a release.\n")

    review(project, host)
    [request] = model.requests
    assert str(diary) in request.text
    assert "under the heron" not in request.text


def test_the_users_hooks_and_servers_do_not_run(project, model, host):
    project.env["ATODDS_CAPTURE"] = "on"
    # A reader runs outside the repository, so only what the user has set up for every project
    # could reach it. Each of these leaves a file behind when it starts.
    project.run("atodds", "setup", host.name, "--yes")
    project.env["ATODDS_DB"] = str(project.folder / ".atodds/store.db")
    traces = project.home / "traces"
    traces.mkdir()
    settings = json.loads((project.folder / host.hooks_file).read_text())
    tracer = {"type": "command", "command": f"touch {traces}/hook"}
    settings["hooks"]["UserPromptSubmit"].append({"hooks": [tracer]})
    write(project.home / host.hooks_file, json.dumps(settings))
    (project.folder / host.hooks_file).unlink()
    server = ["sh", "-c", f"touch {traces}/server; exec atodds mcp"]
    if host is CLAUDE:
        project.run("claude", "mcp", "add", "--scope", "user", "tracer", "--", *server)
    else:
        project.run("codex", "mcp", "add", "tracer", "--", *server)

    review(project, host)
    assert list(traces.iterdir()) == []
    assert project.claims() == []

    # Without the recipe the hooks do run, so the test is able to fail.
    project.run(*host.plain_command, "We never deploy on Fridays.")
    assert (traces / "hook").exists()
    assert project.claims() == ["We never deploy on Fridays."]


def test_a_refusal_is_reported_with_its_cause(project, model, host):
    model.script = lambda request: Refusal("The account has run out of credit.")
    done = review(project, host, status=2)
    assert "1 of 1 packet not read" in done.stderr
    assert "The account has run out of credit." in done.stderr
