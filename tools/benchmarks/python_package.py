#!/usr/bin/env python3
"""Times the conversion of graphs beside the work done on them, and the response to Ctrl-C.

Run it with the Python of an environment that has claret[test].
"""

import argparse
import signal
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import claret
import networkx as nx
from rdkit import Chem


def microseconds_each(work: Callable[[], object], count: int, runs: int = 3) -> str:
    def cpu_seconds() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return f"{min(cpu_seconds() for _ in range(runs)) * 1e6 / count:.0f} µs"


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
    moments = [time.monotonic()]
    signal.signal(signal.SIGALRM, lambda *_: moments.append(time.monotonic()))
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    work()
    signal.setitimer(signal.ITIMER_REAL, 0)
    moments.append(time.monotonic())
    return max(later - earlier for earlier, later in zip(moments, moments[1:], strict=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+", help="a file of patterns with classes")
    for path in parser.parse_args().data:
        patterns = claret.read_patterns(path)
        dicts = [pattern.node_link() for pattern in patterns]
        graphs = [nx.node_link_graph(each) for each in dicts]
        molecules = [molecule_like(graph) for graph in graphs]
        count = len(patterns)
        print(f"{path}: {count} patterns of {sum(map(len, graphs)) / count:.0f} parts; CPU time per pattern")
        for name, form in {"networkx": graphs, "dicts": dicts, "RDKit": molecules, "the file": path}.items():
            print(f"  converting {name}: {microseconds_each(partial(claret.read_patterns, form), count)}")
        classifier = claret.ClaretClassifier(n_jobs=1)
        print(f"  fit: {microseconds_each(partial(classifier.fit, patterns), count, runs=1)}")
        print(f"  predict: {microseconds_each(partial(classifier.predict, patterns), count)}")
        print(f"  predict from networkx: {microseconds_each(partial(classifier.predict, graphs), count)}")
        few = patterns[:100]
        print(f"  match: {microseconds_each(partial(classifier.match, few), len(few), runs=1)}")
        print(f"  longest wait for Ctrl-C in fit: {longest_deafness(partial(claret.learn, graphs)):.2f} s")


if __name__ == "__main__":
    main()
