"""A store in a folder of its own, and its owner, who uses the command line."""

import json
import os
import subprocess
from contextlib import contextmanager

BINARY = os.environ["ATODDS_BIN"]
ADA = {"name": "ada", "kind": "human"}


class Workspace:
    def __init__(self, folder):
        self.folder = folder
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "USER": "ada",
            "ATODDS_MODELS": "none",
        }
        self.owner_token = json.loads(self._run(["init", "--json"], self.env))["token"]

    def _run(self, args, env):
        done = subprocess.run(
            [BINARY, *args], cwd=self.folder, env=env, input="", capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def as_person(self, *args):
        return self._run(args, self.env | {"ATODDS_TOKEN": self.owner_token})

    def turn_on_dialogs(self):
        self.as_person("setup", "claude-code", "--dialog")

    def open_tension(self, about="deploy on Fridays"):
        self.as_person("remember", f"We {about}")
        self.as_person("remember", f"We never {about}")

    def add_agent(self):
        added = self.as_person("actor", "add", "bot", "--kind", "agent", "--json")
        return json.loads(added)["token"]

    def records(self, kind):
        lines = map(json.loads, self.as_person("export").splitlines())
        return [line[kind] for line in lines if kind in line]

    def statuses(self, kind):
        return [record["status"] for record in self.records(kind)]

    def claims_and_tensions(self):
        """Without `usage`, which counts the times that a claim was served."""
        claims = [claim | {"usage": None} for claim in self.records("claim")]
        return claims, self.records("tension")

    @contextmanager
    def serving(self):
        with subprocess.Popen(
            [BINARY, "serve", "--listen", "127.0.0.1:0", "--json"],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        ) as server:
            try:
                printed = ""
                while not printed.rstrip().endswith("}"):
                    line = server.stdout.readline()
                    assert line, "the server stopped before it printed its URL"
                    printed += line
                yield json.loads(printed)["url"]
            finally:
                server.terminate()
