"""How each host is run headless, and what its model calls to run a command or start a subagent."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from model import Call


@dataclass
class Host:
    name: str
    command: list[str]
    shell: Callable[[str], Call]
    write: Callable[[str], Call]
    delegate: Callable[[str], Call]
    # An instruction file that this host does not load.
    foreign_file: str


def through_exec(tool, arguments):
    return Call("exec", f"text(await tools.{tool}({json.dumps(arguments)}))")


CLAUDE = Host(
    "claude-code",
    ["claude", "--allowedTools", "Bash,Agent,Write", "-p"],
    lambda command: Call("Bash", {"command": command}),
    lambda path: Call("Write", {"file_path": path, "content": "x"}),
    lambda task: Call("Agent", {"description": "look", "prompt": task}),
    "GEMINI.md",
)
CODEX = Host(
    "codex",
    ["codex", "exec", "--trust", "--sandbox", "danger-full-access"],
    lambda command: through_exec("exec_command", {"cmd": command}),
    lambda path: through_exec(
        "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch"
    ),
    lambda task: Call(
        "collaboration.spawn_agent", {"task_name": "look", "message": task, "fork_turns": "none"}
    ),
    "GEMINI.md",
)
GEMINI = Host(
    "gemini",
    ["gemini", "--yolo", "--prompt"],
    lambda command: Call("run_shell_command", {"command": command}),
    lambda path: Call("write_file", {"file_path": path, "content": "x"}),
    lambda task: Call("invoke_agent", {"agent_name": "generalist", "prompt": task}),
    "CLAUDE.md",
)
OPENCODE = Host(
    "opencode",
    ["opencode", "run", "--title", "test"],
    lambda command: Call("bash", {"command": command, "description": "run"}),
    lambda path: Call("write", {"filePath": path, "content": "x"}),
    lambda task: Call("task", {"description": "look", "prompt": task, "subagent_type": "general"}),
    "GEMINI.md",
)
HOSTS = [CLAUDE, CODEX, GEMINI, OPENCODE]
