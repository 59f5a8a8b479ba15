"""Packs a binary that runs on this machine as npm packages and as a plugin for Claude Code."""

import argparse
import json
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
DESCRIPTION = "The system of record for what a team and its AI agents hold true"
NPM_NAME = "atodds-cli"
PLATFORMS = ["linux-x64", "linux-arm64", "darwin-arm64"]
PLUGIN_BINARY = "${CLAUDE_PLUGIN_ROOT}/bin/atodds"


def write_json(file: Path, value: object) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(value, indent=2) + "\n")


def add_licences(folder: Path, notices: Path | None) -> None:
    for file in HERE.parent.glob("LICENSE-*"):
        shutil.copy(file, folder)
    if notices:
        shutil.copy(notices, folder / "THIRD-PARTY-LICENSES.txt")


def npm_pack(folder: Path, out: Path) -> None:
    command = ["npm", "pack", "--silent", "--pack-destination", str(out)]
    subprocess.run(command, cwd=folder, check=True)


def npm_packages(binary: Path, version: str, work: Path, out: Path, notices: Path | None) -> str:
    """Makes this platform's package, and the one that users name. Returns the platform's name."""
    cpu = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    name = f"{sys.platform}-{cpu}"
    shared = {"version": version, "description": DESCRIPTION, "license": "MIT OR Apache-2.0"}
    own = {"name": f"{NPM_NAME}-{name}", "os": [sys.platform], "cpu": [cpu]}
    write_json(work / "own/package.json", shared | own)
    shutil.copy(binary, work / "own/atodds")
    add_licences(work / "own", notices)
    npm_pack(work / "own", out)

    binaries = {f"{NPM_NAME}-{other}": version for other in PLATFORMS}
    main = {"name": NPM_NAME, "bin": {"atodds": "launcher.js"}, "optionalDependencies": binaries}
    write_json(work / "main/package.json", shared | main)
    shutil.copy(HERE / "launcher.js", work / "main")
    add_licences(work / "main", None)
    npm_pack(work / "main", out)
    return name


def marketplace(binary: Path, version: str, work: Path, notices: Path | None) -> Path:
    """Takes the hooks and the skill from `atodds setup`, so that the two cannot drift apart."""
    project, root = work / "project", work / "atodds-claude-code"
    plugin = root / "atodds"
    for folder in [project, plugin / "bin"]:
        folder.mkdir(parents=True)
    shutil.copy(binary, plugin / "bin/atodds")
    env = {"PATH": str(plugin / "bin"), "HOME": str(work), "ATODDS_MODELS": "none"}
    setup = [str(plugin / "bin/atodds"), "setup", "claude-code", "--yes"]
    subprocess.run(setup, cwd=project, env=env, check=True, input=b"", capture_output=True)

    hooks = json.loads((project / ".claude/settings.json").read_text())["hooks"]
    for groups in hooks.values():
        for hook in [hook for group in groups for hook in group["hooks"]]:
            hook["command"] = f'"{PLUGIN_BINARY}"' + hook["command"].removeprefix("atodds")
    write_json(plugin / "hooks/hooks.json", {"hooks": hooks})
    servers = json.loads((project / ".mcp.json").read_text())
    servers["mcpServers"]["atodds"]["command"] = PLUGIN_BINARY
    write_json(plugin / ".mcp.json", servers)
    shutil.copytree(project / ".claude/skills", plugin / "skills")
    add_licences(plugin, notices)

    about = {"name": "atodds", "description": DESCRIPTION}
    write_json(plugin / ".claude-plugin/plugin.json", about | {"version": version})
    listing = {"owner": {"name": "atodds"}, "plugins": [about | {"source": "./atodds"}]}
    write_json(root / ".claude-plugin/marketplace.json", about | listing)
    return root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("out", type=Path, help="the folder that gets the packages")
    parser.add_argument("--notices", type=Path, help="the licences of the binary's dependencies")
    args = parser.parse_args()
    binary, out = args.binary.resolve(), args.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output([binary, "--version"], text=True).split()[-1]
    with TemporaryDirectory() as name:
        work = Path(name)
        target = npm_packages(binary, version, work, out, args.notices)
        root = marketplace(binary, version, work, args.notices)
        shutil.make_archive(str(out / f"{root.name}-{version}-{target}"), "gztar", work, root.name)


if __name__ == "__main__":
    main()
