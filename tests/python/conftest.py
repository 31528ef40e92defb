import json
import random
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def patterns() -> Path:
    return ROOT / "patterns"


@pytest.fixture(scope="session")
def run_command():
    """Runs the claret command of the package, and returns what it prints."""
    return lambda *words: subprocess.check_output(
        [sys.executable, "-m", "claret", *map(str, words)], text=True
    )


@pytest.fixture(scope="session")
def command(run_command):
    """The same, for a command that prints lines of JSON."""
    return lambda *words: [json.loads(line) for line in run_command(*words, "--format", "json").splitlines()]


@pytest.fixture(scope="session")
def labelled() -> tuple[list[nx.Graph], list[int]]:
    """Three easy classes, with labels that sort differently as numbers and as text."""
    draw = random.Random(1)
    graphs, labels = [], []
    for _ in range(12):
        for label, make in ((2, nx.cycle_graph), (10, nx.star_graph), (-1, nx.wheel_graph)):
            graph = make(draw.randint(6, 10))
            for node in graph:
                graph.nodes[node].update(kind=draw.choice("ab"), size=draw.random())
            graphs.append(graph)
            labels.append(label)
    return graphs, labels
