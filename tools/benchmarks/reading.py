#!/usr/bin/env python3
"""Times the readers through `claret info`, and tries their limits under a 2 GiB memory cap."""

import argparse
import gzip
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

MEBIBYTE = 1 << 20
MEMORY_CAP = 2048 * MEBIBYTE
MILLION = 1_000_000
PARTS = 20
SMALL_FILES = 5000


class Run(NamedTuple):
    seconds: float
    mebibytes: int
    status: int
    message: str


def run_info(claret: Path, data: Path) -> Run:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    command = [str(claret), "info", str(data), "--threads", "1"]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=cap)
    assert child.stderr is not None
    message = child.stderr.read().decode()
    _, status, usage = os.wait4(child.pid, 0)
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024, status, message)


def random_tree(number: int) -> dict[str, Any]:
    draw = random.Random(number)
    nodes = [
        {"id": i, "x": round(draw.random(), 4), "y": round(draw.random(), 4), "kind": draw.choice("abc")}
        for i in range(PARTS)
    ]
    edges = [{"source": i, "target": draw.randrange(i)} for i in range(1, PARTS)]
    return {"graph": {"name": f"p{number}", "class": str(number % 10)}, "nodes": nodes, "edges": edges}


def gxl_text(pattern: dict[str, Any]) -> str:
    node = (
        '<node id="{id}"><attr name="x"><float>{x}</float></attr><attr name="y"><float>{y}</float></attr>'
        '<attr name="kind"><string>{kind}</string></attr></node>'
    )
    nodes = "".join(node.format(**part) for part in pattern["nodes"])
    edges = "".join('<edge from="{source}" to="{target}"/>'.format(**edge) for edge in pattern["edges"])
    return f'<gxl><graph edgemode="undirected">{nodes}{edges}</graph></gxl>'


def ordinary_data(folder: Path) -> Iterator[tuple[str, Path, int]]:
    lines = "".join(json.dumps(random_tree(i)) + "\n" for i in range(SMALL_FILES))
    with (folder / "all.jsonl").open("w") as file:
        file.writelines([lines] * 20)
    yield "JSON Lines", folder / "all.jsonl", 20 * SMALL_FILES
    writers: dict[str, Callable[[dict[str, Any]], str]] = {"json": json.dumps, "gxl": gxl_text}
    for ending, text_of in writers.items():
        (folder / ending).mkdir()
        for i in range(SMALL_FILES):
            (folder / ending / f"{i}.{ending}").write_text(text_of(random_tree(i)))
        yield f"A folder of .{ending} files", folder / ending, SMALL_FILES


def repeating(path: Path, head: str, unit: str, times: int, tail: str = "") -> Path:
    """A gzip file whose members repeat, so that gigabytes take no time to write."""
    units_per_member = MEBIBYTE // len(unit)
    members, rest = divmod(times, units_per_member)
    member = gzip.compress(unit.encode() * units_per_member)
    first, last = gzip.compress(head.encode()), gzip.compress((unit * rest + tail).encode())
    path.write_bytes(first + member * members + last)
    return path


def extreme_data(folder: Path) -> Iterator[tuple[str, Path, bool]]:
    """Each input's description and path, and whether it lies within the limits."""
    one, xml, tu = folder / "one.json.gz", folder / "one.graphml.gz", folder / "DS_A.txt.gz"
    (folder / "DS_graph_indicator.txt").write_text("1\n1\n")
    huge = 10_000 * MEBIBYTE
    nodes, wide = '{"nodes":[', json.dumps({"a": [0] * 13}) + ","
    loop = '<edge source="a" target="a"/>'
    graph = '<graphml><key id="w"><default>1</default></key><graph><node id="a"/>'
    keys = "".join(f'<key id="{i}"><default>1</default></key>' for i in range(5000))
    with_defaults = f'<graphml>{keys}<graph><node id="a"/>'
    end = "</graph></graphml>"

    yield "JSON: a million parts of 13 numbers", repeating(one, nodes, wide, MILLION - 1, "{}]}"), True
    yield "JSON: a string of 10 GiB", repeating(one, '{"a":"', "a", huge), False
    yield "JSON: 10 GiB of spaces", repeating(one, "", " ", huge), False
    yield "JSON: 60 million values", repeating(one, '{"a":[', "0,", 60 * MILLION, "0]}"), False
    yield "JSON: 2 million parts", repeating(one, nodes, "{},", 2 * MILLION, "{}]}"), False
    yield "XML: 3.9 million relations with a value", repeating(xml, graph, loop, 3_900_000, end), True
    yield "XML: 10 GiB", repeating(xml, graph, " ", huge), False
    yield "XML: 60 million elements", repeating(xml, graph, "<a/>", 60 * MILLION, end), False
    yield "XML: 5 million graphs", repeating(xml, "<graphml>", "<graph/>", 5 * MILLION, "</graphml>"), False
    yield "XML: 500 million defaults", repeating(xml, with_defaults, loop, 100_000, end), False
    yield "TU: a line of 10 GiB", repeating(tu, "", "1", huge), False
    yield "TU: a billion lines", repeating(tu, "", "1,2\n", 1000 * MILLION), False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claret", type=Path, help="the claret program")
    claret = parser.parse_args().claret.resolve()
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, path, patterns in ordinary_data(Path(folder)):
            best = min(run_info(claret, path) for _ in range(5))
            failures += best.status != 0
            print(f"{name}: {MILLION * best.seconds / patterns:.0f} µs CPU per pattern {best.message}")
        for name, path, allowed in extreme_data(Path(folder)):
            run = run_info(claret, path)
            right = run.status == 0 if allowed else "which is the limit" in run.message
            failures += not right
            outcome = ("read" if allowed else "refused") if right else f"FAILED {run.message}"
            print(f"{name}: {outcome}, {run.seconds:.1f} s CPU, {run.mebibytes} MiB", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
