"""Times whole commands, as a user meets them, on generated inputs at two sizes ten times apart.

Usage: commands.py CLARET [SHAPE ...]. Prints a Markdown table of seconds and peak megabytes.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

Pattern = dict[str, Any]
noise = random.Random(0)


def pattern(kind: int, parts: int, edges: Iterable[tuple[int, int]], values: int = 0) -> Pattern:
    """Patterns of one kind have the same labels, and the same positions and values but for noise."""
    plan = random.Random(kind)
    nodes: list[dict[str, Any]] = []
    for part in range(parts):
        x, y, *vector = (round(plan.random() + noise.gauss(0, 0.02), 4) for _ in range(2 + values))
        nodes.append(
            {"id": part, "x": x, "y": y, "label": plan.choice("abcd")} | ({"v": vector} if vector else {})
        )
    return {"graph": {"class": kind}, "nodes": nodes, "edges": [{"source": a, "target": b} for a, b in edges]}


def sparse(kind: int, parts: int, values: int = 0) -> Pattern:
    plan = random.Random(-kind)
    return pattern(
        kind, parts, [(part, plan.randrange(max(0, part - 9), part)) for part in range(1, parts)], values
    )


def dense(kind: int, relations: int) -> Pattern:
    parts = round((2 * relations) ** 0.5)
    return pattern(kind, parts, [(a, b) for a in range(parts) for b in range(a)])


# Each makes data of the given size, 1 or 10.
SHAPES: dict[str, Callable[[int], list[Pattern]]] = {
    "5,000 patterns of 5 parts": lambda size: [sparse(i % 2, 5) for i in range(5000 * size)],
    "20 patterns of 500 parts": lambda size: [sparse(i % 2, 500) for i in range(20 * size)],
    "5,000 parts each": lambda size: [sparse(i % 2, 5000 * size) for i in range(4)],
    "complete, 12,500 relations each": lambda size: [dense(i % 2, 12_500 * size) for i in range(4)],
    "stars of 10,000": lambda size: [
        pattern(i % 2, 10_000 * size, [(0, p) for p in range(1, 10_000 * size)]) for i in range(4)
    ],
    "100 classes": lambda size: [sparse(i // 5, 10) for i in range(500 * size)],
    "vectors of 100": lambda size: [sparse(i % 2, 10, 100 * size) for i in range(200)],
}
COMMANDS = {
    "learn": "learn data.jsonl -o model.claret",
    "class only": "classify model.claret unknown.jsonl --top 0",
    "one, with its match": "classify model.claret one.jsonl",
    "add": "add model.claret one.jsonl",
    "convert": "convert data.jsonl -o data.graphml",
}


def measure(claret: Path, command: str, folder: Path) -> tuple[float, float]:
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        timed: list[str | os.PathLike[str]] = ["time", "-f", "%M", "-o", peak.name, claret, *command.split()]
        subprocess.run(timed, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start, int(peak.read()) / 1024


def run_shape(
    claret: Path, make: Callable[[int], list[Pattern]], size: int, folder: Path
) -> list[tuple[float, float]]:
    unknown = make(size)
    for name, patterns in (("data", make(size)), ("unknown", unknown), ("one", unknown[:1])):
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(each) + "\n" for each in patterns))
    return [measure(claret, command, folder) for command in COMMANDS.values()]


def time_one_pattern(claret: Path, folder: Path) -> None:
    (folder / "data.jsonl").write_text("".join(json.dumps(sparse(i % 15, 8)) + "\n" for i in range(750)))
    (folder / "one.jsonl").write_text(json.dumps(sparse(0, 8)))
    measure(claret, COMMANDS["learn"], folder)
    seconds = statistics.median(
        measure(claret, COMMANDS["one, with its match"], folder)[0] for _ in range(21)
    )
    print(f"One pattern against 750 learned ones, with its match: {1000 * seconds:.1f} ms\n")


def main(claret: Path, shapes: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        time_one_pattern(claret, Path(scratch))
        print("| Input | Size |", " | ".join(COMMANDS), "|\n|---|---|" + "--:|" * len(COMMANDS))
        for name in shapes or SHAPES:
            for size in (1, 10):
                figures = run_shape(claret, SHAPES[name], size, Path(scratch))
                cells = " | ".join(f"{seconds:.2f} s, {megabytes:.0f} MB" for seconds, megabytes in figures)
                print(f"| {name if size == 1 else ''} | {size}x | {cells} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
