"""Runs schemathesis against a server on each store. Arguments are passed on to it."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
ATODDS = str(Path(os.environ.get("ATODDS_BIN", ROOT / "target/debug/atodds")).resolve())
NO_POSTGRES = 3
# A schema cannot say that a text must not be blank, or a cursor must come from an earlier page.
LEFT_OUT = "positive_data_acceptance"


@contextmanager
def postgres():
    script = subprocess.Popen(
        [ROOT / "scripts/postgres"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    with script:
        line = script.stdout.readline()
        if not line and (script.wait() != NO_POSTGRES or "CI" in os.environ):
            sys.exit("PostgreSQL did not start")
        yield line and f"postgres://atodds:atodds@127.0.0.1:{line.split()[0]}/postgres"


def fuzz(store, folder):
    env = {"HOME": folder, "ATODDS_DB": store, "ATODDS_MODELS": "none"}

    def atodds(*args):
        command = [ATODDS, *args, "--json"]
        return subprocess.run(command, env=env, cwd=folder, check=True, capture_output=True).stdout

    env["ATODDS_TOKEN"] = json.loads(atodds("init"))["token"]
    atodds("remember", "We deploy on Fridays", "We never deploy on Fridays", "Tea is free")
    [token] = json.loads(atodds("token", "list"))["tokens"]
    serve = [ATODDS, "serve", "--json", "--listen", "127.0.0.1:0", "--log-level", "error"]
    with subprocess.Popen(serve, env=env, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            command = [Path(sys.executable).with_name("st"), "run", f"{url}/openapi.json"]
            command += ["--header", f"Authorization: Bearer {env['ATODDS_TOKEN']}"]
            command += ["--header", "Atodds-Project: default", "--exclude-checks", LEFT_OUT]
            command += ["--max-examples", "10", "--seed", "1", "--phases", "coverage,fuzzing"]
            command += ["--suppress-health-check", "all", "--warnings", "off", *sys.argv[1:]]
            hooks = {"SCHEMATHESIS_HOOKS": "hooks", "PYTHONPATH": str(HERE)}
            own = {"OWN_URL": url, "OWN_TOKEN_ID": token["id"], "PYTHONDONTWRITEBYTECODE": "1"}
            return subprocess.run(command, env=hooks | own, cwd=folder, check=False).returncode
        finally:
            server.terminate()


def main():
    with postgres() as database:
        if not database:
            print("SKIPPED: schemathesis on PostgreSQL")
        for store in filter(None, ["store.db", database]):
            with tempfile.TemporaryDirectory() as folder:
                if failed := fuzz(store, folder):
                    sys.exit(failed)


if __name__ == "__main__":
    main()
