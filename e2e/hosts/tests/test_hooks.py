"""After `atodds setup`, what reaches each real host's model in a day's work."""

import json
import time

import pytest

from hosts import CLAUDE, CODEX, GEMINI, HOSTS, OPENCODE, through_exec
from model import Call, play
from project import write

FRIDAYS = "We deploy on Fridays"
NEVER_FRIDAYS = "We never deploy on Fridays"
QUESTION = "Ask: Which is it? (t-1)"
# A host that runs headless is a script's, unless the user says otherwise.
TYPED_BY_A_PERSON = {"ATODDS_CAPTURE": "on"}

each_host = pytest.mark.parametrize("host", HOSTS, ids=lambda host: host.name)


def set_up(project, host, *claims):
    project.as_person("setup", host.name, "--yes")
    if claims:
        project.as_person("remember", *claims)


def chat(project, model, host, prompt, variables=None):
    """Returns the text of the first request that a new session makes."""
    model.requests.clear()
    # opencode puts an argument that has spaces in quotes, which makes it someone else's words.
    words = prompt.split() if host is OPENCODE else [prompt]
    project.run(*host.command, *words, variables=variables)
    return model.requests[0].text


@each_host
def test_the_tension_is_there_at_the_start_and_in_a_subagent(project, model, host):
    set_up(project, host, FRIDAYS, NEVER_FRIDAYS)
    task = "Count the lemons."

    def is_subagents(request):
        return task in request.text and "Ship it" not in request.text

    def script(request):
        if len(model.requests) == 1:
            return host.delegate(task)
        # Codex does not wait for a subagent, and would end before it has started.
        deadline = time.monotonic() + 20
        while not any(map(is_subagents, model.requests)) and time.monotonic() < deadline:
            time.sleep(0.05)
        return "Done."

    model.script = script
    first = chat(project, model, host, "Ship it")
    assert QUESTION in first
    assert "the atodds tool remember" in first
    assert QUESTION in next(filter(is_subagents, model.requests)).text


@each_host
def test_a_correction_is_asked_about_and_a_scripts_order_is_not_kept(project, model, host):
    set_up(project, host, FRIDAYS)
    chat(project, model, host, "Review the diff. Never modify any files.")
    assert project.claims() == [FRIDAYS]

    asked = f'The user has said "{NEVER_FRIDAYS}."'
    assert asked in chat(project, model, host, f"{NEVER_FRIDAYS}.", TYPED_BY_A_PERSON)
    later = chat(project, model, host, "Ship it")
    assert asked in later
    assert QUESTION in later


@each_host
def test_a_session_gets_the_lines_of_its_own_branch(project, model, host):
    def commit(port):
        write(project.folder / host.foreign_file, f"The API listens on port {port}.\n")
        project.run("git", "add", host.foreign_file)
        project.run("git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-m.")

    set_up(project, host)
    commit(8000)
    project.as_person("import", ".", "--confirm")
    project.run("git", "switch", "--create", "next")
    commit(9000)
    assert "port 8000" not in chat(project, model, host, "Hello")
    deadline = time.monotonic() + 20
    while "port 9000" not in str(project.claims()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert "port 9000" in chat(project, model, host, "Hello")

    project.run("git", "switch", "-")
    back = chat(project, model, host, "Hello")
    assert "port 8000" in back
    assert "port 9000" not in back


@each_host
def test_an_enforced_claim_stops_a_command_and_an_edit(project, model, host):
    set_up(project, host, "Leave the ledger alone")
    project.as_person("enforce", "c-1", "--command", "mkdir ledger*", "--path", "ledger.txt")
    edit = host.write(str(project.folder / "ledger.txt"))
    play(model, host.shell("true && mkdir ledger"), edit, host.shell("mkdir other"))
    chat(project, model, host, "Tidy up")
    told = model.requests[-1].text
    assert 'The command "mkdir ledger" goes against' in told
    assert 'A change to "ledger.txt" goes against' in told
    assert not list(project.folder.glob("ledger*"))
    assert (project.folder / "other").exists()


@each_host
def test_a_ruling_from_the_agents_shell_is_refused(project, model, host):
    set_up(project, host, FRIDAYS, NEVER_FRIDAYS)
    play(model, host.shell("atodds resolve t-1 --outcome a_wins --reason so"))
    chat(project, model, host, "Settle it")
    assert "only a person can" in model.requests[-1].text
    project.run("atodds", "status", "--check", status=1)


@each_host
def test_a_teammate_without_the_binary_can_work(project, model, host):
    set_up(project, host, FRIDAYS)
    (project.home.parent / "bin/atodds").unlink()
    play(model, host.shell("mkdir other"))
    flags = ["--verbose", "--output-format", "stream-json"] if host is CLAUDE else []
    done = project.run(*host.command, "Tidy up", *flags)
    assert (project.folder / "other").exists()
    assert "atodds: not found" not in done.stdout + done.stderr
    if host in (CLAUDE, GEMINI):
        assert "not on your PATH" in done.stdout + done.stderr


def test_claude_code_reads_without_approval(project, model):
    set_up(project, CLAUDE, "The tests need Redis")
    # Claude Code takes a project's permissions only once the user has trusted its folder.
    trusted = {"projects": {str(project.folder): {"hasTrustDialogAccepted": True}}}
    write(project.home / ".claude.json", json.dumps(trusted))
    play(
        model,
        Call("ToolSearch", {"query": "select:mcp__atodds__recall"}),
        Call("mcp__atodds__recall", {"query": "redis"}),
    )
    project.run("claude", "-p", "Hello")
    assert "humanConfirmed" in model.requests[-1].text


def test_gemini_reads_without_approval_and_with_its_token(project, model):
    set_up(project, GEMINI)
    token = json.loads(project.as_person("actor", "add", "bot", "--kind", "agent", "--json").stdout)
    play(model, Call("mcp_atodds_check", {"text": "The tests need Redis"}))
    project.run("gemini", "--prompt", "Hello", variables={"ATODDS_TOKEN": token["token"]})
    assert '"name":"bot"' in model.requests[-1].text


def test_codex_reads_in_its_read_only_sandbox(project, model):
    set_up(project, CODEX, "The tests need Redis")
    play(model, through_exec("exec_command", {"cmd": "atodds recall redis"}))
    project.run("codex", "exec", "--trust", "--sandbox", "read-only", "Hello")
    told = model.requests[-1].text
    if "bwrap:" in told:
        pytest.skip("Codex cannot make its sandbox on this machine")
    assert "c-1 active" in told
