#!/usr/bin/env python3
"""Times each Python call whole, beside the library's own time for it. All times are CPU times on one core.

Run it with the Python of an environment that has claret[test], after `tools/build benchmark_library_calls`.
"""

import argparse
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import claret
import networkx as nx
from rdkit import Chem

LIBRARY = Path(__file__).resolve().parents[2] / "build/benchmark_library_calls"


def best_seconds(work: Callable[[], object]) -> float:
    """Of five runs, or of those that start within a second."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def library_seconds(model: Path, data: Path, call: str) -> float:
    return min(map(float, subprocess.check_output([LIBRARY, model, data, call]).split()))


def molecule_like(graph: Any) -> Any:
    """Only its size matters to the time."""
    molecule = Chem.RWMol()
    atoms = {node: molecule.AddAtom(Chem.Atom(6)) for node in graph}
    for source, target in nx.Graph(graph).edges:
        if source != target:
            molecule.AddBond(atoms[source], atoms[target], Chem.BondType.SINGLE)
    return molecule.GetMol()


def longest_deafness(work: Callable[[], object]) -> float:
    """The longest time for which a signal had to wait, in seconds."""
    moments = [time.process_time()]
    signal.signal(signal.SIGALRM, lambda *_: moments.append(time.process_time()))
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    work()
    signal.setitimer(signal.ITIMER_REAL, 0)
    moments.append(time.process_time())
    return max(later - earlier for earlier, later in zip(moments, moments[1:], strict=False))


def calls_on(model: claret.Model) -> dict[str, tuple[str, Callable[[Any], object]]]:
    """For each Python call, the library's call that does its work."""
    classifier = claret.ClaretClassifier.from_model(model)
    return {
        "read_patterns": ("read_patterns", claret.read_patterns),
        "predict": ("probabilities", classifier.predict),
        "transform": ("counts", classifier.transform),
        "evaluate": ("evaluate", model.evaluate),
        "classify": ("classify", model.classify),
        "match": ("match", model.match),
        "find": ("find", partial(model.find, exact=True)),
        "explain": ("explain", model.explain),
        "add": ("add", model.add),
        "fit": ("learn", claret.ClaretClassifier().fit),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path, help="patterns with classes, to learn from")
    parser.add_argument("batch", type=Path, help="more of them, for the large calls")
    given = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as scratch:
        saved, file = Path(scratch, "model.claret"), Path(scratch, "batch.jsonl")
        claret.learn(given.train).save(saved)
        count = claret.write_patterns(given.batch, file)
        patterns = claret.read_patterns(file)
        dicts = [pattern.node_link() for pattern in patterns]
        graphs = [nx.node_link_graph(each) for each in dicts]
        median = sorted(graphs, key=len)[count // 2]
        parse = min(library_seconds(saved, file, "read_patterns") for _ in range(3))
        each = 1e6 / count

        print(f"{count} patterns, the median of {len(median)} parts. Bare parse: {parse * each:.0f} µs each.")
        print("| Call | One graph | Library | From a file | From networkx | Of the target |")
        for name, (inner, call) in calls_on(claret.Model.open(saved)).items():
            library = library_seconds(saved, file, inner)
            target = 2 * library + (0 if name == "read_patterns" else parse)
            times = [library, *(best_seconds(partial(call, form)) for form in (file, graphs))]
            cells = [
                best_seconds(partial(call, median)) * 1e6,
                *(seconds * each for seconds in times),
            ]
            used = ", ".join(f"{seconds / target:.0%}" for seconds in times[1:])
            print(f"| `{name}` |", *(f"{cell:,.0f} |" for cell in cells), f"{used} |")
        print(f"Model.open: {best_seconds(partial(claret.Model.open, saved)) * 1e6:.0f} µs")
    for name, form in {
        "Patterns": patterns,
        "dicts": dicts,
        "RDKit": list(map(molecule_like, graphs)),
    }.items():
        print(f"Reading {name}: {best_seconds(partial(claret.read_patterns, form)) * each:.0f} µs each")
    print(f"Longest wait for Ctrl-C in fit: {longest_deafness(partial(claret.learn, graphs)):.2f} s")


if __name__ == "__main__":
    main()
