#!/usr/bin/env python3
"""Times `claret cases` on 10,000 cases of 50 events, against stated times of the Perl script it replaces."""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

CASES = 10_000
EVENTS = 50
TABLE_BYTES = 1_050_193
TEXT_BYTES = 340_206_113
TARGET_RATIO = 30

# The script's best user CPU times under Perl 5.36 on one AMD EPYC core. They are not measured in this run.
STATED_PERL_SECONDS = {"text": 20.2, "json": 0.72}


def random_bits() -> Iterator[int]:
    """The values of a default std::minstd_rand, modulo 2."""
    state = 1
    while True:
        state = state * 48271 % (2**31 - 1)
        yield state % 2


def write_problem(table: Path, evidence: Path) -> None:
    bits = random_bits()
    rows = [list(islice(bits, EVENTS)) for _ in range(CASES)]
    lines = ["!,," + ",".join(f"e{event}" for event in range(EVENTS))]
    lines += [f"h{i % 10},1," + ",".join(map(str, row)) for i, row in enumerate(rows)]
    table.write_text("\n".join(lines) + "\n")
    evidence.write_text("".join(f"e{event},{0.9 if bit else 0.1}\n" for event, bit in enumerate(rows[0])))


def check_same_job(command: list[str], table: Path) -> None:
    """The stated times apply only to the very table and output that the script had."""
    result = json.loads(subprocess.check_output([*command, "--format", "json"]))
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        text = process.stdout
        assert text is not None
        printed = sum(map(len, iter(lambda: text.read(1 << 20), b"")))
    found = (table.stat().st_size, printed, round(result["probabilities"]["h0"], 5))
    if found != (TABLE_BYTES, TEXT_BYTES, 1):
        sys.exit(f"table bytes, text bytes and P(h0) are {found}, unlike the script's")


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def median_seconds(command: list[str], runs: int) -> tuple[float, float]:
    """CPU time, user and system over all threads, and wall time."""
    cpu, wall = [], []
    for _ in range(runs):
        cpu_before, wall_before = children_cpu_seconds(), time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        wall.append(time.perf_counter() - wall_before)
        cpu.append(children_cpu_seconds() - cpu_before)
    return statistics.median(cpu), statistics.median(wall)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claret", type=Path, help="the claret program")
    parser.add_argument("--runs", type=int, default=9, help="runs whose median counts (default: 9)")
    arguments = parser.parse_args()
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        table, evidence = Path(folder, "table.csv"), Path(folder, "input.csv")
        write_problem(table, evidence)
        command = [str(arguments.claret.resolve()), "cases", str(table), str(evidence)]
        check_same_job(command, table)
        for form, stated in STATED_PERL_SECONDS.items():
            cpu, wall = median_seconds([*command, "--format", form], arguments.runs)
            ratios.append(stated / cpu)
            print(
                f"--format {form}: {1000 * cpu:.1f} ms CPU, {1000 * wall:.1f} ms wall;"
                f" {ratios[-1]:.0f} times as fast as the stated Perl baseline of {stated} s CPU"
                f" (target {TARGET_RATIO})"
            )
        for method in ("blend", "window"):
            cpu, wall = median_seconds([*command, "--format", "json", "--boost", method], arguments.runs)
            print(f"--format json --boost {method}: {1000 * cpu:.1f} ms CPU, {1000 * wall:.1f} ms wall")
    return 0 if min(ratios) >= TARGET_RATIO else 1


if __name__ == "__main__":
    sys.exit(main())
