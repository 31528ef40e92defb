"""Asking and changing a model."""

from __future__ import annotations

import json
import warnings
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _core
from ._answers import Answer, Match
from ._core import Pattern
from ._errors import ClaretWarning, InputError, UsageError
from ._findings import Findings, Occurrences
from ._graphs import Graphs, prepared
from ._options import Direction, Names, Path, direction, existing, names, thread_limit, whole_number
from ._page import Page
from ._values import ForeignIds

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from scipy.sparse import csr_matrix


class Model:
    """Learned patterns. A model never changes, and any number of threads may ask it at once.

    Each method takes one graph or many, and answers with one entry for each pattern.
    """

    def __init__(self, core: _core.Model, foreign_ids: ForeignIds | None = None) -> None:
        """Use `claret.learn` or `Model.open`."""
        if not isinstance(core, _core.Model):
            raise TypeError("a Model comes from claret.learn(graphs) or Model.open(path)")
        self._core = core
        self._foreign_ids = foreign_ids or {}

    @classmethod
    def open(cls, path: Path) -> Model:
        """Maps a file from `save` or `claret learn` into memory."""
        return cls(_core.Model.open(existing(path)))

    def save(self, path: Path) -> None:
        """Replaces the file atomically."""
        self._core.save(path)

    @classmethod
    def update(cls, path: Path, change: Callable[[Model], Model]) -> Model:
        """Replaces the model in a file with what `change` makes of it, and returns that.

        Writers take turns, with each other and with the command, so that no update is lost.
        """

        def change_core(core: _core.Model) -> _core.Model:
            if not isinstance(changed := change(cls(core)), Model):
                raise TypeError(f"change must return the new Model, not {type(changed).__name__}")
            return changed._core

        return cls(_core.update_file(existing(path), change_core))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._core, self._foreign_ids)

    def __len__(self) -> int:
        return self._core.size

    def __repr__(self) -> str:
        return f"<Model: {len(self)} patterns, {len(self.classes)} classes>"

    @property
    def classes(self) -> list[str]:
        """Sorted. Empty for a model that can only match."""
        return self._core.classes

    def pattern(self, index: int) -> Pattern:
        return self._core.pattern(range(len(self))[index])

    def summary(self) -> dict[str, Any]:
        """What the model holds, and the settings that learning chose, as `claret info` gives them."""
        return dict(json.loads(self._core.summary_json()))

    def classify(
        self,
        graphs: Graphs,
        *,
        top: int = 1,
        reject: bool = False,
        min_fit: float | None = None,
        exhaustive: bool = False,
        threads: int | None = None,
    ) -> list[Answer]:
        """The class and `top` matches. `min_fit` implies `reject`, and is 0.05 by default."""
        self._require_classes()
        if min_fit is not None and not 0 <= min_fit <= 1:
            raise UsageError(f"min_fit must be from 0 to 1, not {min_fit!r}")
        options = _core.QueryOptions(whole_number("top", top), bool(reject), bool(exhaustive), min_fit)
        return self._answers(graphs, options, self.classes, threads)

    def match(
        self, graphs: Graphs, *, top: int = 1, exhaustive: bool = False, threads: int | None = None
    ) -> list[Answer]:
        """The `top` most probable learned patterns, with mappings. It needs no classes."""
        options = _core.QueryOptions(whole_number("top", top), False, bool(exhaustive), None)
        return self._answers(graphs, options, [], threads)

    def find(
        self, scenes: Graphs, *, exact: bool = False, limit: int = 1_000_000, threads: int | None = None
    ) -> list[Findings]:
        """Where learned patterns occur inside each scene, at most `limit` times.

        `exact` lists every occurrence as a subgraph with equal attributes, and ignores positions.
        """
        source = prepared(scenes)
        limit = whole_number("limit", limit, least=1)
        rows = _core.find(self._finder, self._core, source, bool(exact), limit, thread_limit(threads))
        ids = self._foreign_ids, source.foreign_ids
        return [
            Findings(scene, truncated, Occurrences(*packed, scene, *ids)) for scene, truncated, packed in rows
        ]

    def explain(
        self,
        graphs: Graphs,
        *,
        top: int = 3,
        limit: int = 200,
        y_axis: Direction = "auto",
        threads: int | None = None,
    ) -> Page:
        """The page of `claret explain`: the first `limit` patterns beside their matches, with reasons."""
        options = whole_number("top", top), whole_number("limit", limit, least=1), direction(y_axis)
        return Page(*_core.explanation_page(self._core, prepared(graphs), *options, thread_limit(threads)))

    def add(
        self,
        graphs: Graphs,
        classes: Iterable[Any] | None = None,
        *,
        class_from: str = "class",
        threads: int | None = None,
    ) -> Model:
        """A new model with these patterns too, which may bring new classes. The trees stay."""
        source = prepared(graphs, classes, class_from, dict(self._foreign_ids))
        return Model(_core.add(self._core, source, thread_limit(threads)), source.foreign_ids)

    def remove(self, name: Names, *, threads: int | None = None) -> Model:
        """A new model without the patterns of this name, or of these names."""
        return Model(_core.remove(self._core, names(name), thread_limit(threads)), self._foreign_ids)

    def shards(self, count: int, *, threads: int | None = None) -> list[Model]:
        """The patterns, in order, as `count` models that share the partitions, for `claret.dask.match`."""
        cores = _core.shards(self._core, whole_number("count", count, least=1), thread_limit(threads))
        return [Model(core, self._foreign_ids) for core in cores]

    def probabilities(self, graphs: Graphs, *, threads: int | None = None) -> NDArray[np.float64]:
        """A row for each pattern and a column for each of `classes`."""
        self._require_classes()
        cells, truncated = self._core.probabilities(prepared(graphs), thread_limit(threads))
        if truncated:
            message = (
                f"a limit cut the work short for {truncated} of the patterns, so their answers are estimates"
            )
            warnings.warn(message, ClaretWarning, stacklevel=2)
        return cells.reshape(-1, len(self.classes))

    def counts(self, graphs: Graphs, *, threads: int | None = None) -> csr_matrix:
        """How many chains of each pattern (row) lie in each partition (column)."""
        from scipy.sparse import csr_matrix

        chains, partitions, starts = self._core.counts(prepared(graphs), thread_limit(threads))
        return csr_matrix((chains, partitions, starts), shape=(len(starts) - 1, self._core.partitions))

    def describe(self, partitions: Iterable[int] | None = None) -> list[str]:
        """The columns of `counts` in words, by default all of them. Two may read alike."""
        columns = range(self._core.partitions)
        return self._core.describe(
            [columns[index] for index in (columns if partitions is None else partitions)]
        )

    def evaluate(
        self,
        graphs: Graphs,
        classes: Iterable[Any] | None = None,
        *,
        class_from: str = "class",
        report: Path | None = None,
        y_axis: Direction = "auto",
        threads: int | None = None,
    ) -> dict[str, Any]:
        """The figures of `claret evaluate`. `report` is a file for its HTML page."""
        self._require_classes()
        source = prepared(graphs, classes, class_from)
        text = _core.evaluate(self._core, source, report, direction(y_axis), thread_limit(threads))
        return dict(json.loads(text))

    @cached_property
    def _finder(self) -> _core.Finder:
        return _core.Finder(self._core)

    def _require_classes(self) -> None:
        if not self.classes:
            raise InputError("the model was learned without classes, so it can match but not classify")

    def _answers(
        self, graphs: Graphs, options: _core.QueryOptions, classes: list[str], threads: int | None
    ) -> list[Answer]:
        source = prepared(graphs)
        rows = self._core.answers(source, options, bool(classes), thread_limit(threads))
        return [
            Answer(
                pattern=unknown,
                label=None if best is None else classes[best],
                probabilities=dict(zip(classes, probabilities, strict=True)),
                fit=fit if classes else None,
                truncated=truncated,
                matches=[
                    Match(*figures, unknown, positions, self._foreign_ids, source.foreign_ids)
                    for figures, positions in matches
                ],
                log_total=log_total,
            )
            for unknown, best, probabilities, fit, truncated, log_total, matches in rows
        ]
