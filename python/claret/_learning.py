"""Learning a model, once or in folds."""

import json
from collections.abc import Iterable
from typing import Any, Literal

from . import _core
from ._graphs import Graphs, prepared
from ._model import Model
from ._options import Direction, Names, Path, direction, names, one_of, thread_limit, whole_number

Rule = Literal["auto", "sum", "weighted"]
MOTIONS = ("rotation", "scale", "mirror")


def _learn_options(
    rule: Rule, p0: float | None, invariant: Names | None, ignore: Names | None, seed: int, use_classes: bool
) -> _core.LearnOptions:
    motions = [one_of("invariant", motion, *MOTIONS) for motion in names(invariant)]
    return _core.LearnOptions(
        _core.Rule[one_of("rule", rule, "auto", "sum", "weighted")],
        None if p0 is None else float(p0),
        _core.Invariance(*(motion in motions for motion in MOTIONS)),
        names(ignore),
        whole_number("seed", seed, bits=64),
        bool(use_classes),
    )


def learn(
    graphs: Graphs,
    classes: Iterable[Any] | None = None,
    *,
    rule: Rule = "auto",
    p0: float | None = None,
    invariant: Names | None = None,
    ignore: Names | None = None,
    seed: int = 0,
    class_from: str = "class",
    use_classes: bool = True,
    threads: int | None = None,
) -> Model:
    """Learns a model. The options are those of `claret learn`.

    `classes` has a class, or a list of them, for each pattern. Without it the graphs' own are used.
    With `use_classes=False` the model can only match.
    """
    options = _learn_options(rule, p0, invariant, ignore, seed, use_classes)
    source = prepared(graphs, classes, class_from)
    return Model(_core.learn(source, options, thread_limit(threads)), source.foreign_ids)


def cross_validate(
    graphs: Graphs,
    classes: Iterable[Any] | None = None,
    *,
    folds: int = 10,
    report: Path | None = None,
    y_axis: Direction = "auto",
    rule: Rule = "auto",
    p0: float | None = None,
    invariant: Names | None = None,
    ignore: Names | None = None,
    seed: int = 0,
    class_from: str = "class",
    threads: int | None = None,
) -> dict[str, Any]:
    """The figures of `claret evaluate --folds`. `report` is a file for its HTML page.

    The folds are stratified, and each is learned with the options of `learn`.
    """
    text = _core.cross_validate(
        prepared(graphs, classes, class_from),
        whole_number("folds", folds, least=2),
        _learn_options(rule, p0, invariant, ignore, seed, use_classes=True),
        report,
        direction(y_axis),
        thread_limit(threads),
    )
    return dict(json.loads(text))
