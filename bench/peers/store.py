"""Makes, fills and serves an atodds store on SQLite, through the command line."""

import json
import os
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from export import AGENT, PERSON, write_export
from timing import require
from workload import Claim

# Only what finds or downloads the models, so that the caller's own store and settings stay out.
INHERITED = ("HOME", "XDG_CACHE_HOME", "HF_", "SSL_CERT_", "HTTPS_PROXY", "NO_PROXY")
INHERITED_SETTINGS = ("ATODDS_CACHE", "ATODDS_MODEL_DIR", "ATODDS_OFFLINE")


class Store:
    def __init__(self, folder: Path) -> None:
        self.binary = Path(os.environ["ATODDS_BIN"]).resolve()
        self.file = folder / "store.db"
        self.env = {"ATODDS_DB": str(self.file)} | {
            name: value
            for name, value in os.environ.items()
            if name.upper().startswith(INHERITED + INHERITED_SETTINGS)
        }
        self.env["ATODDS_TOKEN"] = self.run("init", "--name", PERSON["name"])["token"]

    def run(self, *args: str) -> Any:
        command = [str(self.binary), *args, "--json"]
        return json.loads(subprocess.check_output(command, env=self.env, cwd=self.file.parent))

    def agent_token(self) -> str:
        self.run("actor", "add", AGENT["name"], "--kind", "agent", "--operator", PERSON["name"])
        return str(self.run("token", "create", AGENT["name"])["token"])

    def seed(self, claims: list[Claim]) -> None:
        export = self.file.with_name("export.jsonl")
        write_export(claims, export)
        self.run("restore", str(export))
        # The server would start an audit of the whole store, and compete with what is timed.
        self.run("settings", "auditDays", "never")
        # An export has no vectors. The first search embeds every claim.
        self.run("recall", "Gives each claim its vector")
        # Search by words would find a claim that had none, so they are counted.
        with closing(sqlite3.connect(self.file)) as database:
            [indexed] = database.execute("SELECT count(DISTINCT claim) FROM vectors").fetchone()
        require(indexed == len(claims), f"there are {indexed} vectors for {len(claims)} claims")

    @contextmanager
    def serve(self) -> Iterator[str]:
        """Yields the server's URL, once its models are loaded."""
        command = [str(self.binary), "serve", "--json", "--listen", "127.0.0.1:0"]
        command += ["--rate-limit", "0", "--log-level", "error"]
        with subprocess.Popen(
            command, env=self.env, cwd=self.file.parent, stdout=subprocess.PIPE
        ) as server:
            try:
                line = server.stdout.readline() if server.stdout else b""
                require(line, "the server did not start")
                yield json.loads(line)["url"]
            finally:
                server.terminate()
