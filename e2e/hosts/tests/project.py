"""A new repository and an empty home, whose hosts know no model but the mock."""

import json
import os
import shlex
import shutil
import signal
import subprocess
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile

INSTALLED = Path(__file__).resolve().parents[1] / "node_modules/.bin"
TIMEOUT_SECONDS = 60

# No rule of atodds sees that these two conflict, so a finding can only be the model's.
RULES = ["Every change ships the day it is merged.", "Releases go out on Thursdays only."]
QUESTION = "When does a merged change ship?"
FINDING = (["AGENTS.md:3", "AGENTS.md:4"], QUESTION)
ANSWER = {
    "conflicts": [
        {
            "a": {"id": "i1", "quote": RULES[0]},
            "b": {"id": "i1", "quote": RULES[1]},
            "confidence": "sure",
            "why": "A change that is merged on Monday cannot ship both then and on Thursday.",
            "question": QUESTION,
            "type": "contradictory_guidance",
            "impact": "medium",
        }
    ]
}

GEMINI_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    # With a model named, Gemini makes no request to choose one.
    "model": {"name": "gemini-2.5-flash"},
}

OPENCODE_SWITCHES = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"]


def opencode_settings(url):
    provider = {"anthropic": {"options": {"baseURL": f"{url}/v1", "apiKey": "dummy"}}}
    return {"share": "disabled", "model": "anthropic/claude-sonnet-4-5", "provider": provider}


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def findings(done):
    """The places and the question of each finding in a command's JSON report."""
    found = []
    for finding in json.loads(done.stdout)["findings"]:
        places = [f"{side['path']}:{side['line']}" for side in finding["sides"]]
        found.append((places, finding["actionableQuestion"]))
    return found


def codex_launcher(url):
    """Adds the settings as flags, since the recipe ignores Codex's own file of settings."""
    settings = [
        "model_provider=mock",
        "model_providers.mock.name=mock",
        f"model_providers.mock.base_url={url}/v1",
        "model_providers.mock.env_key=MOCK_KEY",
        "model_providers.mock.wire_api=responses",
        "check_for_update_on_startup=false",
        "analytics.enabled=false",
        "feedback.enabled=false",
    ]
    flags = " ".join(f"-c {setting}" for setting in settings)
    # The tests' own hooks count as trusted, as if the user had approved them in `/hooks`.
    return f"""#!/bin/sh
if [ "$1" = exec ]; then set -- "$@" --dangerously-bypass-hook-trust; fi
exec {shlex.quote(str(INSTALLED / "codex"))} "$@" {flags}
"""


class Project:
    def __init__(self, scratch, model_url):
        self.folder = scratch / "project"
        self.home = scratch / "home"
        programs = scratch / "bin"
        temporary = scratch / "tmp"
        for folder in [self.folder, self.home, programs, temporary]:
            folder.mkdir()

        (programs / "atodds").symlink_to(os.environ["ATODDS_BIN"])
        for name in ["node", "git"]:
            (programs / name).symlink_to(shutil.which(name))
        for name in ["claude", "gemini", "opencode"]:
            (programs / name).symlink_to((INSTALLED / name).resolve(strict=True))
        write(programs / "codex", codex_launcher(model_url))
        (programs / "codex").chmod(0o755)

        self.env = {
            "PATH": f"{programs}:/usr/bin:/bin",
            "HOME": str(self.home),
            "USER": "ada",
            "LANG": "C.UTF-8",
            # Codex does not want its home inside the temporary folder.
            "TMPDIR": str(temporary),
            "HTTP_PROXY": model_url,
            "HTTPS_PROXY": model_url,
            "NO_PROXY": "127.0.0.1",
            "ATODDS_MODELS": "none",
            "ANTHROPIC_BASE_URL": model_url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_ERROR_REPORTING": "1",
            "DISABLE_TELEMETRY": "1",
            "MOCK_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": model_url,
            "GEMINI_API_KEY": "dummy",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            # opencode would wait minutes for a package of types that our plugin does not use.
            "npm_config_offline": "true",
        }
        self.env |= {f"OPENCODE_DISABLE_{name}": "1" for name in OPENCODE_SWITCHES}
        write(
            self.home / ".config/opencode/opencode.json", json.dumps(opencode_settings(model_url))
        )
        # Codex runs hooks in a login shell, which may reset the PATH.
        write(self.home / ".profile", f"PATH={shlex.quote(self.env['PATH'])}\n")
        write(self.home / ".gemini/settings.json", json.dumps(GEMINI_SETTINGS))
        # With plugins on, Codex tries to download a list of them.
        write(self.home / ".codex/config.toml", "[features]\nplugins = false\n")
        write(self.folder / "AGENTS.md", f"# Rules\n\n- {RULES[0]}\n- {RULES[1]}\n")
        self.run("git", "init", "--quiet")

    def run(self, *command, status=0, variables=None):
        """Runs a command in the repository, and then stops whatever it left running."""
        # The streams are files, since a child that outlives the command would hold a pipe open.
        with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.env | (variables or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                start_new_session=True,
            )
            try:
                process.wait(TIMEOUT_SECONDS)
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            output.seek(0)
            errors.seek(0)
            done = subprocess.CompletedProcess(
                command, process.returncode, output.read(), errors.read()
            )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    @cached_property
    def owner_token(self):
        return json.loads(self.run("atodds", "init", "--json").stdout)["token"]

    def as_person(self, *arguments):
        return self.run("atodds", *arguments, variables={"ATODDS_TOKEN": self.owner_token})

    def scan(self):
        return findings(self.run("atodds", "scan", "--json", "--fail-on", "never"))

    def claims(self):
        records = map(json.loads, self.run("atodds", "export").stdout.splitlines())
        return [record["claim"]["text"] for record in records if "claim" in record]
