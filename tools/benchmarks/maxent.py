#!/usr/bin/env python3
"""Times `claret maxent` against SciPy and the Perl module's recorded times. Needs NumPy and SciPy."""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from scipy.optimize import minimize
from scipy.sparse import csr_array

EVENTS = Path(__file__).resolve().parents[3] / "shared/specs/maxent/bench.events"
# Statistics::MaxEntropy 0.9 under Perl 5.36 on those events, at default tolerances, on one AMD EPYC core.
PERL_SECONDS = {"gis": 5.9, "iis": 8.0}
SCIPY_TARGET = 2
PERL_TARGET = 100
KL_TOLERANCE = 1e-9


@dataclass
class Fit:
    kl: float
    iterations: int
    seconds: float


def read_packed_events() -> tuple[Any, Any]:
    """Returns the relative frequencies and the matrix of values."""
    rows = [line.split() for line in EVENTS.read_bytes().splitlines() if line and b"#" not in line][1:]
    counts = np.array([int(count) for count, _ in rows], dtype=float)
    digits = np.frombuffer(b"".join(packed for _, packed in rows), dtype=np.uint8)
    return counts / counts.sum(), (digits != ord("0")).astype(float).reshape(len(rows), -1)


def fit_with_scipy(layout: Callable[[Any], Any]) -> Fit:
    """The time covers reading and fitting, but not starting Python or importing."""
    start = time.perf_counter()
    shares, values = read_packed_events()
    matrix = layout(values)
    transposed = matrix.T
    targets = transposed @ shares

    def objective(parameters: Any) -> tuple[float, Any]:
        scores = matrix @ parameters
        top = scores.max()
        weights = np.exp(scores - top)
        total = weights.sum()
        return top + np.log(total) - parameters @ targets, transposed @ weights / total - targets

    options = {"maxcor": 10, "gtol": 1e-8, "ftol": 0, "maxiter": 1000}
    found = minimize(objective, np.zeros(len(targets)), jac=True, method="L-BFGS-B", options=options)
    return Fit(found.fun + shares @ np.log(shares), found.nit, time.perf_counter() - start)


def fit_with_claret(binary: Path, method: str) -> Fit:
    """The time covers the whole process."""
    command = [str(binary), "maxent", str(EVENTS), "--method", method, "--format", "json"]
    start = time.perf_counter()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    seconds = time.perf_counter() - start
    report = json.loads(output)
    return Fit(report["kl"], report["iterations"], seconds)


def median_fits(runs: dict[str, Callable[[], Fit]], rounds: int) -> dict[str, Fit]:
    """The runs take turns, so that a change in the machine's load falls on all of them."""
    results = [{name: run() for name, run in runs.items()} for _ in range(rounds)]
    return {
        name: Fit(last.kl, last.iterations, statistics.median(result[name].seconds for result in results))
        for name, last in results[-1].items()
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the claret program")
    parser.add_argument("--rounds", type=int, default=21, help="runs of each, whose median time counts")
    arguments = parser.parse_args()
    if not EVENTS.exists():
        parser.error(f"{EVENTS} is absent")

    runs: dict[str, Callable[[], Fit]] = {
        f"claret {method}": partial(fit_with_claret, arguments.binary.resolve(), method)
        for method in ("lbfgs", *PERL_SECONDS)
    }
    runs["SciPy, dense"] = partial(fit_with_scipy, np.asarray)
    runs["SciPy, sparse"] = partial(fit_with_scipy, csr_array)
    fits = median_fits(runs, arguments.rounds)
    print(f"{EVENTS.name}, median of {arguments.rounds} runs, SciPy {scipy.__version__}")
    for name, fit in fits.items():
        print(f"{name:14} {1000 * fit.seconds:7.2f} ms {fit.iterations:4} iterations   kl {fit.kl:.12f}")

    ours = fits["claret lbfgs"]
    rival = min(fits["SciPy, dense"], fits["SciPy, sparse"], key=lambda fit: fit.seconds)
    ratios = [("lbfgs", "the faster SciPy", rival.seconds / ours.seconds, SCIPY_TARGET)]
    for method, seconds in PERL_SECONDS.items():
        ratios.append(
            (method, f"Perl's {seconds} s", seconds / fits[f"claret {method}"].seconds, PERL_TARGET)
        )
    for method, other, ratio, target in ratios:
        print(f"{method}: {ratio:.1f} times as fast as {other} (target {target})")
    same_optimum = abs(ours.kl - rival.kl) <= KL_TOLERANCE
    print(f"lbfgs and SciPy {'reach the same optimum' if same_optimum else 'END AT DIFFERENT VALUES'}")
    return 0 if same_optimum and all(ratio >= target for _, _, ratio, target in ratios) else 1


if __name__ == "__main__":
    sys.exit(main())
