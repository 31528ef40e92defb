#!/usr/bin/env python3
"""Times the readers through `claret info`."""

import argparse
import json
import random
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

MILLION = 1_000_000
PARTS = 20
SMALL_FILES = 5000


def seconds_for_info(claret: Path, data: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([claret, "info", data, "--threads", "1"], stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claret", type=Path, help="the claret program")
    claret = parser.parse_args().claret.resolve()
    with tempfile.TemporaryDirectory() as folder:
        for name, path, patterns in ordinary_data(Path(folder)):
            best = min(seconds_for_info(claret, path) for _ in range(5))
            print(f"{name}: {MILLION * best / patterns:.0f} µs CPU per pattern")


if __name__ == "__main__":
    main()
