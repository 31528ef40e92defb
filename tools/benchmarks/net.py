#!/usr/bin/env python3
"""Times `claret net learn` on synthetic tables of 10 columns, at one size and at ten times that size."""

import argparse
import csv
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Row = list[str]

COLUMNS = 10
TARGET_ROWS = 100_000
MOST_SECONDS = 10
MOST_GROWTH = 15


def mixed_row(draw: random.Random) -> Row:
    """Four categorical and six continuous columns, linked by steps, one slope and an exclusive-or."""
    soil = draw.choices(["clay", "loam", "sand"], [3, 5, 2])[0]
    covered = draw.random() < 0.5
    rain = draw.gauss(30, 8)
    moisture = draw.gauss({"clay": 40, "loam": 30, "sand": 18}[soil] + (6 if rain > 32 else 0), 4)
    warmth = draw.gauss(24 if covered == (rain > 30) else 17, 2)
    height = draw.gauss(20 + 1.5 * warmth, 6)
    mildew = draw.random() < (0.7 if moisture > 36 and covered else 0.08)
    crop = draw.gauss(300 if mildew else 520 if height > 50 else 430, 45)
    numbers = [f"{value:.1f}" for value in (rain, moisture, warmth, height, crop)]
    labels = [soil, "glass" if covered else "open", "yes" if mildew else "no", draw.choice("NESW")]
    return [*numbers, f"{draw.gauss(0, 1):.3f}", *labels]


def gappy_row(draw: random.Random) -> Row:
    """The mixed table with 5% of its cells missing, so that rows carry fractional weights."""
    return ["NA" if draw.random() < 0.05 else cell for cell in mixed_row(draw)]


def smooth_row(draw: random.Random) -> Row:
    """A hard case: all columns are correlated, and nearly all values distinct, so trees grow large."""
    values = [draw.gauss(0, 1), draw.gauss(0, 1)]
    while len(values) < COLUMNS:
        values.append(0.6 * values[-1] + math.sin(values[-2]) + draw.gauss(0, 0.7))
    return [f"{value:.6f}" for value in values]


TABLES: dict[str, Callable[[random.Random], Row]] = {
    "mixed": mixed_row,
    "gappy": gappy_row,
    "smooth": smooth_row,
}


def write_table(path: Path, make_row: Callable[[random.Random], Row], rows: int) -> None:
    draw = random.Random(1)
    order = draw.sample(range(COLUMNS), COLUMNS)  # the search should not start from the true order
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(f"c{column}" for column in order)
        for _ in range(rows):
            row = make_row(draw)
            writer.writerow(row[column] for column in order)


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float


def time_learning(claret: Path, table: Path) -> Run:
    """One run, including reading the table and saving the network."""
    command = [str(claret), "net", "learn", str(table), "-o", str(table.with_suffix(".json"))]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{' '.join(command)} failed")
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claret", type=Path, help="the claret program")
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, TARGET_ROWS, 1_000_000])
    parser.add_argument("--repeats", type=int, default=1, help="report the fastest of this many runs")
    options = parser.parse_args()

    all_hold = True
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch) / "table.csv"
        for name in options.tables:
            seconds: dict[int, float] = {}
            for rows in sorted(options.rows):
                write_table(table, TABLES[name], rows)
                runs = [time_learning(options.claret.resolve(), table) for _ in range(options.repeats)]
                seconds[rows], processor_seconds, megabytes = min(runs)
                checks: list[tuple[str, bool]] = []
                if rows == TARGET_ROWS:
                    checks.append((f"under {MOST_SECONDS} s", seconds[rows] < MOST_SECONDS))
                if rows // 10 in seconds:
                    growth = seconds[rows] / seconds[rows // 10]
                    checks.append(
                        (f"{growth:.1f} times the time, at most {MOST_GROWTH}", growth <= MOST_GROWTH)
                    )
                verdicts = "; ".join(f"{text}: {'ok' if holds else 'MISSED'}" for text, holds in checks)
                figures = f"{seconds[rows]:7.2f} s ({processor_seconds:6.2f} s CPU) {megabytes:5.0f} MB"
                print(f"{name:7}{rows:>10,} rows {figures}  {verdicts}", flush=True)
                all_hold &= all(holds for _, holds in checks)
    return 0 if all_hold else 1


if __name__ == "__main__":
    sys.exit(main())
