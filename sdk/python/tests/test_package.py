import os
import subprocess
import sys
from pathlib import Path

import atodds

SDK = Path(__file__).parent.parent


def test_the_installed_wheel_is_under_test_and_is_typed():
    package = Path(atodds.__file__).parent
    assert not package.is_relative_to(SDK)
    assert (package / "py.typed").exists()


def test_the_example_pins_a_tension_and_settles_it(server):
    output = subprocess.check_output(
        [sys.executable, SDK / "examples/per_user_memory.py"],
        env=os.environ | {"ATODDS_URL": server.url, "ATODDS_TOKEN": server.token},
        text=True,
    )
    before, after = output.split("After the user answers:")
    assert "Unresolved Contradictions" in before
    assert "Unresolved Contradictions" not in after
    assert "We never deploy on Fridays" in after
