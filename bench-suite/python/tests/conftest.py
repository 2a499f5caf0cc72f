import json
import subprocess
import sys
from pathlib import Path

import joinbench
import pytest

EXAMPLES = Path(__file__).parents[3] / "examples"
FIELD = {"network.nodes": 300, "network.radius": 1.1, "network.memory": 2000}


@pytest.fixture(scope="session")
def examples():
    return EXAMPLES


@pytest.fixture(scope="session")
def six():
    """The tutorial's network."""
    return joinbench.load(EXAMPLES / "six-nodes.toml")


@pytest.fixture(scope="session")
def field():
    return joinbench.load(set=FIELD)


@pytest.fixture(scope="session")
def compared(field):
    return joinbench.compare(field, ["centroid", "graph-dp", "split"], work_limit=2000)


@pytest.fixture(scope="session")
def command():
    """Runs the command line, and gives what it prints as JSON."""

    def run(*words, on_field=False):
        settings = [f"--set={key}={value}" for key, value in FIELD.items() if on_field]
        line = [sys.executable, "-m", "joinbench", *map(str, words), *settings]
        printed = subprocess.run(line, check=True, capture_output=True, text=True).stdout
        return json.loads(printed) if printed.startswith("{") else printed

    return run
