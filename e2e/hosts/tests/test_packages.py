"""Each package is installed into an empty folder, and runs the main job."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from model import Call, play
from project import write

ROOT = Path(__file__).resolve().parents[3]
CLAIMS = ["We deploy on Fridays", "We never deploy on Fridays"]
QUESTION = "Ask: Which is it? (t-1)"


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    out = tmp_path_factory.mktemp("packages")
    # Debugging symbols would make packing slow.
    subprocess.run(["strip", "-o", out / "binary", os.environ["ATODDS_BIN"]], check=True)
    subprocess.run([sys.executable, ROOT / "packaging/build.py", out / "binary", out], check=True)
    return out


@pytest.fixture
def stranger(project):
    """A project on a machine that has no atodds yet."""
    (project.home.parent / "bin/atodds").unlink()
    return project


def run_main_job(project, *program):
    project.run(*program, "remember", *CLAIMS)
    assert QUESTION in project.run(*program, "context").stdout
    project.run(*program, "status", "--check", status=1)


def test_the_wheel(stranger):
    [wheel] = Path(os.environ["ATODDS_WHEELS"]).glob("*.whl")
    venv = stranger.home / "venv"
    stranger.run(sys.executable, "-m", "venv", venv)
    stranger.run(venv / "bin/pip", "install", "--no-index", wheel)
    run_main_job(stranger, venv / "bin/atodds")


def test_the_npm_packages(stranger, packages):
    stranger.run(shutil.which("npm"), "install", "--prefix", ".", *packages.glob("*.tgz"))
    run_main_job(stranger, shutil.which("npx"), "atodds")


def test_the_plugin_for_claude_code(stranger, packages, model):
    stranger.run("tar", "-xzf", *packages.glob("*.tar.gz"), "-C", stranger.home)
    stranger.run("claude", "plugin", "marketplace", "add", stranger.home / "atodds-claude-code")
    stranger.run("claude", "plugin", "install", "atodds@atodds")
    tool = "mcp__plugin_atodds_atodds__remember"
    writes = [Call(tool, {"text": claim}) for claim in CLAIMS]
    play(model, Call("ToolSearch", {"query": f"select:{tool}"}), *writes)
    stranger.run("claude", "--allowedTools", tool, "-p", "Take note")
    model.requests.clear()
    stranger.run("claude", "-p", "Ship it")
    assert QUESTION in model.requests[0].text


def test_pre_commit_stops_a_new_conflict(project):
    author = ["-c", "user.name=a", "-c", "user.email=a@example.com"]
    hooks = project.home / "hooks"
    write(hooks / ".pre-commit-hooks.yaml", (ROOT / ".pre-commit-hooks.yaml").read_text())
    for folder in [hooks, project.folder]:
        for command in [["init"], ["add", "."], [*author, "commit", "-m."]]:
            project.run("git", "-C", folder, *command)
    pre_commit = [sys.executable, "-m", "pre_commit", "try-repo", hooks]
    project.run(*pre_commit)
    write(project.folder / "AGENTS.md", "".join(f"- {claim}.\n" for claim in CLAIMS))
    project.run("git", "add", ".")
    assert "AGENTS.md:2" in project.run(*pre_commit, status=1).stdout
