"""Checks that the includes in src follow the table of modules in docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]


def faults() -> Iterator[str]:
    table = (PROJECT / "docs/architecture.md").read_text("utf-8").split("| Module |")[1].split("\n\n")[0]
    row_of = {
        module: row
        for row, cell in enumerate(re.findall(r"^\| (.*?) \|", table, re.MULTILINE))
        for module in re.findall(r"`(\w+)`", cell)
    }
    files = sorted(PROJECT.glob("src/*/*.?pp"))
    for module in {file.parent.name for file in files} ^ row_of.keys():
        yield f"{module} must be both a folder of src and a module in the table"
    for file in files:
        module = file.parent.name
        for used in re.findall(r'^#include "(\w+)/', file.read_text("utf-8"), re.MULTILINE):
            if used != module and row_of.get(used, -1) >= row_of.get(module, 0):
                yield f"{file.relative_to(PROJECT)} includes {used}, which is not in a row above {module}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
