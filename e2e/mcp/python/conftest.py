import pytest

from host import HANDSHAKE, STATELESS
from workspace import Workspace


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(params=[HANDSHAKE, STATELESS])
def era(request):
    return request.param


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def disputed(workspace):
    """t-1 is open between c-1 and c-2, and answers in the dialog count."""
    workspace.turn_on_dialogs()
    workspace.open_tension()
    return workspace
