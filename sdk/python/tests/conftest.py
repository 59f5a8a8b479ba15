import json
import os
import subprocess
import uuid
from dataclasses import dataclass

import pytest
from proxy import Proxy

from atodds import Atodds


@dataclass
class Server:
    url: str
    token: str


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    for name in ("ATODDS_URL", "ATODDS_TOKEN", "ATODDS_PROJECT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("server")
    binary = os.environ["ATODDS_BIN"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "ATODDS_MODELS": "none"}
    isolated = {"cwd": home, "env": environment, "stdin": subprocess.DEVNULL}
    token = json.loads(subprocess.check_output([binary, "init", "--json"], **isolated))["token"]
    serve = [binary, "serve", "--listen", "127.0.0.1:0", "--json", "--log-level", "error"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, **isolated) as process:
        try:
            yield Server(json.loads(process.stdout.readline())["url"], token)
        finally:
            process.terminate()


@pytest.fixture
def project():
    return f"test-{uuid.uuid4()}"


@pytest.fixture
def memory(server, project):
    with Atodds(server.url, server.token, project) as client:
        yield client


@pytest.fixture
def proxy(server):
    with Proxy(server.url) as running:
        yield running


@pytest.fixture
def proxied(server, proxy, project):
    """A client of the same project as `memory`, whose requests pass through `proxy`."""
    with Atodds(proxy.url, server.token, project) as client:
        yield client


@pytest.fixture
def waits(monkeypatch):
    """The waits between tries, which are recorded instead of taken."""
    recorded = []
    monkeypatch.setattr("atodds._sync.transport.sleep", recorded.append)
    return recorded
