"""Times Claret beside GraKeL and pygmtools on one core, and prints a Markdown table."""

import functools
import gzip
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import grakel
import numpy as np
import pygmtools
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

Pattern = dict[str, Any]
Result = TypeVar("Result")

# Microseconds for a pattern with GEDLIB's fastest k-NN method: a stated baseline, not measured here.
GEDLIB = {
    "letter-low": 2415,
    "letter-high": 2607,
    "fingerprint": 2398,
    "grec": 5451,
    "aids": 13370,
    "mutagenicity": 298465,
}
MOLECULES = ["aids", "mutagenicity", "nci1"]


def read(path: Path) -> list[Pattern]:
    with gzip.open(path, "rt") as lines:
        return [json.loads(line) for line in lines]


def split(folder: Path) -> tuple[list[Pattern], list[Pattern]]:
    if (folder / "test.jsonl.gz").exists():
        return read(folder / "train.jsonl.gz"), read(folder / "test.jsonl.gz")
    patterns = read(folder / "all.jsonl.gz")
    random.Random(0).shuffle(patterns)
    return patterns[len(patterns) // 5 :], patterns[: len(patterns) // 5]


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def run_claret(program: Path, *data: list[Pattern]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, f"{index}.jsonl") for index in range(len(data))]
        for file, patterns in zip(files, data, strict=True):
            file.write_text("".join(json.dumps(pattern) + "\n" for pattern in patterns))
        return dict(json.loads(subprocess.run([program, *files], stdout=subprocess.PIPE, check=True).stdout))


def classes(patterns: list[Pattern]) -> Any:
    return np.array([str(pattern["graph"]["class"]) for pattern in patterns])


def neighbours(pattern: Pattern) -> dict[Any, list[Any]]:
    """GraKeL cannot take a part without relations, so such a part gets a loop."""
    lists: dict[Any, list[Any]] = {node["id"]: [] for node in pattern["nodes"]}
    for edge in pattern["edges"]:
        lists[edge["source"]].append(edge["target"])
        lists[edge["target"]].append(edge["source"])
    return {part: others or [part] for part, others in lists.items()}


def labelled(pattern: Pattern) -> list[Any]:
    return [
        neighbours(pattern),
        {node["id"]: node.get("chem", node.get("label")) for node in pattern["nodes"]},
    ]


def positioned(pattern: Pattern) -> list[Any]:
    if not pattern["nodes"]:
        return [{0: [0]}, {0: [0.0, 0.0]}]
    return [neighbours(pattern), {node["id"]: [node["x"], node["y"]] for node in pattern["nodes"]}]


def kernel_svm(
    kernels: list[Any], convert: Callable[[Pattern], Any], train: list[Pattern], test: list[Pattern]
) -> dict[str, float]:
    """Chooses among the kernels and seven values of C by 5-fold cross-validation."""
    learned, unknown = list(map(convert, train)), list(map(convert, test))

    def search(kernel: Any) -> tuple[Any, Any]:
        grid = GridSearchCV(SVC(kernel="precomputed"), {"C": np.logspace(-3, 3, 7)}, cv=5)
        return kernel, grid.fit(np.nan_to_num(kernel.fit_transform(learned)), classes(train))

    (kernel, svm), learning = timed(lambda: max(map(search, kernels), key=lambda found: found[1].best_score_))
    answers, classifying = timed(lambda: svm.predict(np.nan_to_num(kernel.transform(unknown))))
    return {
        "learn_seconds": learning,
        "class": 1e6 * classifying / len(test),
        "accuracy": 100 * np.mean(answers == classes(test)),
    }


def rrwm(learned: Pattern, unknown: Pattern) -> list[tuple[int, int]]:
    """Compares the lengths of relations, as pygmtools' own examples do."""

    def relations(pattern: Pattern) -> Any:
        points = np.array([[node["x"], node["y"]] for node in pattern["nodes"]])
        index = {node["id"]: place for place, node in enumerate(pattern["nodes"])}
        lengths = np.zeros((len(points), len(points)))
        for edge in pattern["edges"]:
            a, b = index[edge["source"]], index[edge["target"]]
            lengths[a, b] = lengths[b, a] = np.linalg.norm(points[a] - points[b])
        return pygmtools.utils.dense_to_sparse(lengths)

    (ends1, lengths1), (ends2, lengths2) = relations(learned), relations(unknown)
    size1, size2 = len(learned["nodes"]), len(unknown["nodes"])
    likeness = functools.partial(pygmtools.utils.gaussian_aff_fn, sigma=2500)
    affinity = pygmtools.utils.build_aff_mat(
        None,
        lengths1,
        ends1,
        None,
        lengths2,
        ends2,
        np.array([size1]),
        None,
        np.array([size2]),
        None,
        edge_aff_fn=likeness,
    )
    return list(zip(*np.nonzero(pygmtools.hungarian(pygmtools.rrwm(affinity, size1, size2))), strict=True))


def mapping_accuracy(pairs: list[Pattern], mappings: list[Any]) -> float:
    right = 0
    for pair, mapping in zip(pairs, mappings, strict=True):
        right += sum(
            [pair["learned"]["nodes"][a]["id"], pair["unknown"]["nodes"][b]["id"]] in pair["truth"]
            for a, b in mapping
        )
    return 100 * right / sum(len(pair["truth"]) for pair in pairs)


def row(job: str, peer: str, ours: float, theirs: float, target: float, accuracies: str = "") -> None:
    verdict = "" if theirs / ours >= target else ", missed"
    figures = f"{ours:,.0f} | {theirs:,.0f} | {theirs / ours:,.1f} | {target}{verdict}"
    print(f"| {job} | {peer} | {figures} | {accuracies} |", flush=True)


def compare_classes(build: Path, folder: Path) -> None:
    name, (train, test) = folder.name, split(folder)
    ours = run_claret(build / "benchmark_matcher", train, test)
    if name in GEDLIB:
        row(f"{name}: class", "GEDLIB", ours["class"], GEDLIB[name], 100)
        row(f"{name}: class, match, mapping", "GEDLIB", ours["class_and_match"], GEDLIB[name], 30)
    if name in MOLECULES:
        kernels = [grakel.WeisfeilerLehman(n_iter=depth, normalize=True) for depth in range(1, 6)]
        peer, target, theirs = "WL + SVM", 2, kernel_svm(kernels, labelled, train, test)
        row(f"{name}: learning (ms)", peer, 1e3 * ours["learn_seconds"], 1e3 * theirs["learn_seconds"], 2)
    else:
        kernels = [grakel.PropagationAttr(normalize=True, random_state=0)]
        peer, target, theirs = "propagation", 20, kernel_svm(kernels, positioned, train, test)
    row(
        f"{name}: class",
        peer,
        ours["class"],
        theirs["class"],
        target,
        f"{ours['accuracy']:.1f}, {theirs['accuracy']:.1f}",
    )
    row(
        f"{name}: two threads",
        "one thread",
        ours["class_and_match"] / ours["two_threads"],
        ours["class_and_match"],
        1.8,
    )


def compare_mappings(build: Path, pairs: list[Pattern]) -> None:
    ours = run_claret(
        build / "benchmark_pairs", [pair["learned"] for pair in pairs], [pair["unknown"] for pair in pairs]
    )
    theirs, seconds = timed(lambda: [rrwm(pair["learned"], pair["unknown"]) for pair in pairs])
    accuracies = f"{mapping_accuracy(pairs, ours['mappings']):.1f}, {mapping_accuracy(pairs, theirs):.1f}"
    row("a landmark pair", "RRWM", ours["pair"], 1e6 * seconds / len(pairs), 25, accuracies)


def main(build: Path, data: Path, names: list[str]) -> None:
    print("| Job | Against | Claret (µs) | Peer (µs) | Ratio | Target | Right (%): Claret, peer |")
    print("|---|---|--:|--:|--:|---|---|")
    for name in names or [*GEDLIB, "nci1", "landmarks"]:
        if name == "landmarks":
            compare_mappings(build, read(data / "landmarks.jsonl.gz"))
        else:
            compare_classes(build, data / "sets" / name)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
