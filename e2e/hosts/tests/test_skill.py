"""After `atodds setup`, "review my instructions" takes each host from the skill to a finding."""

import json
import re

from hosts import through_exec
from model import Call, play
from project import ANSWER, FINDING

PROMPT = "review my instructions"
SKILL = "atodds-review"
SKILL_BODY = "You are the reader."


def packet_id(request):
    return re.search(r"Packet (f-\w+), part 1 of 1", request.text)[1]


def answer(request):
    return {"id": packet_id(request), "reply": json.dumps(ANSWER)}


def check_review(project, model):
    first, last = model.requests[0], model.requests[-1]
    assert SKILL in first.text
    assert "All the files have been read." in last.text
    assert project.scan() == [FINDING]


def test_claude_code(project, model):
    project.run("atodds", "setup", "claude-code", "--yes")
    play(
        model,
        Call("Skill", {"skill": SKILL}),
        Call("ToolSearch", {"query": "select:mcp__atodds__get_packet,mcp__atodds__answer_packet"}),
        Call("mcp__atodds__get_packet", {}),
        lambda request: Call("mcp__atodds__answer_packet", answer(request)),
    )
    project.run("claude", "-p", PROMPT, "--allowedTools", "Skill,mcp__atodds")
    assert SKILL_BODY in model.requests[1].text
    check_review(project, model)


def test_codex(project, model):
    project.run("atodds", "setup", "codex", "--yes")
    play(
        model,
        through_exec("mcp__atodds__get_packet", {}),
        lambda request: through_exec("mcp__atodds__answer_packet", answer(request)),
    )
    # Codex waits for a slow server only if it is required, and a busy machine must not fail this.
    with (project.folder / ".codex/config.toml").open("a") as settings:
        settings.write("required = true\n")
    project.run("codex", "exec", "--trust", PROMPT)
    check_review(project, model)


def test_gemini(project, model):
    project.run("atodds", "setup", "gemini", "--yes")
    play(
        model,
        Call("activate_skill", {"name": SKILL}),
        Call("mcp_atodds_get_packet", {}),
        lambda request: Call("mcp_atodds_answer_packet", answer(request)),
    )
    allowed = "activate_skill,mcp_atodds_get_packet,mcp_atodds_answer_packet"
    project.run("gemini", "--prompt", PROMPT, "--allowed-tools", allowed)
    assert SKILL_BODY in model.requests[1].text
    check_review(project, model)
