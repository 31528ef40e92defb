"""Bayesian networks over data frames, as `claret net` learns them. All lengths are in nats."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from . import _core
from ._errors import ClaretWarning
from ._options import Names, Path, existing, names, thread_limit, whole_number

__all__ = ["Network", "learn"]


def _text(value: object) -> str:
    """A gap makes pandas turn a column of integers into floats, which must stay the same levels."""
    is_whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(value).removesuffix(".0") if is_whole else str(value)


def _cells(column: pd.Series) -> list[float] | list[str]:
    if column.dtype == np.float64:
        return list(column.tolist())
    codes, values = pd.factorize(column)
    texts = [_text(value) for value in np.asarray(values)] + [""]  # a gap has the code -1
    return [texts[code] for code in codes.tolist()]


def _table(data: pd.DataFrame | Path) -> _core.Table:
    if isinstance(data, str | os.PathLike):
        return _core.Table.read(existing(data))
    if not isinstance(data, pd.DataFrame):
        raise TypeError(f"expected a data frame or the path of a CSV file, not {type(data).__name__}")
    return _core.Table.of([(str(name), _cells(column)) for name, column in data.items()])


def _row_labels(data: pd.DataFrame | Path) -> pd.Index | None:
    return data.index if isinstance(data, pd.DataFrame) else None


def _warn_of_unseen(cells: int) -> None:
    if cells:
        warnings.warn(f"{cells} of the cells have a level unseen in training", ClaretWarning, stacklevel=3)


class Network:
    """A decision tree for each column. It comes from `learn` or `Network.open`."""

    def __init__(self, core: _core.Network, values: dict[str, dict[str, Any]] | None = None) -> None:
        self._core = core
        self._values = values or {}  # of each level, as the data frame had it

    @classmethod
    def open(cls, path: Path) -> Network:
        return cls(_core.Network.read(existing(path)))

    def save(self, path: Path) -> None:
        """Writes the JSON file of `claret net`, atomically."""
        self._core.save(path)

    @property
    def parents(self) -> dict[str, list[str]]:
        """For each column, in network order, the columns that its tree tests."""
        return self._core.parents()

    @property
    def model_nats(self) -> float:
        return self._core.model_nats

    @property
    def data_nats(self) -> float:
        return self._core.data_nats

    def __repr__(self) -> str:
        return self._core.summary().rstrip()

    def to_text(self) -> str:
        return self._core.text()

    def to_dot(self) -> str:
        return self._core.dot()

    def score(
        self, data: pd.DataFrame | Path, *, columns: Names | None = None, threads: int | None = None
    ) -> pd.Series:
        """The length of each row, or of its cells in `columns`: the lower, the likelier."""
        nats, unseen = self._core.score(_table(data), names(columns), thread_limit(threads))
        _warn_of_unseen(unseen)
        return pd.Series(nats, index=_row_labels(data), name="nats")

    def predict(self, data: pd.DataFrame | Path, target: str, *, threads: int | None = None) -> pd.DataFrame:
        """The column `prediction`, with `probability` for a categorical target and otherwise `sd`."""
        target = str(target)
        levels, probability, mean, sd, unseen = self._core.predict(
            _table(data), target, thread_limit(threads)
        )
        _warn_of_unseen(unseen)
        if mean:
            return pd.DataFrame({"prediction": mean, "sd": sd}, index=_row_labels(data))
        columns = {"prediction": self._as_given(target, levels), "probability": probability}
        return pd.DataFrame(columns, index=_row_labels(data))

    def sample(self, rows: int, *, seed: int = 0) -> pd.DataFrame:
        levels = self._core.levels()
        columns = self._core.sample(whole_number("rows", rows), whole_number("seed", seed, bits=64))
        return pd.DataFrame(
            {
                name: self._as_given(name, cells) if levels[name] else np.array(cells, dtype=float)
                for name, cells in columns.items()
            }
        )

    def _as_given(self, column: str, levels: list[str]) -> list[Any]:
        values = self._values.get(column, {})
        return [values.get(level, level) for level in levels]


def learn(
    data: pd.DataFrame | Path,
    *,
    order: Names | None = None,
    categorical: Names | None = None,
    ignore: Names | None = None,
    precision: Mapping[str, float] | None = None,
    threads: int | None = None,
) -> Network:
    """Learns from a data frame or a CSV file. Columns of dtype `category` are always categorical."""
    table, ignored, labelled = _table(data), names(ignore), names(categorical)
    frame = {str(name): column for name, column in data.items()} if isinstance(data, pd.DataFrame) else {}
    labelled += [name for name in frame if frame[name].dtype == "category" and name not in ignored + labelled]
    steps = {str(name): float(step) for name, step in (precision or {}).items()}
    core = _core.learn_network(table, names(order), labelled, ignored, steps, thread_limit(threads))
    values = {
        name: {_text(value): value for value in np.asarray(frame[name].dropna().unique())}
        for name, levels in core.levels().items()
        if levels and name in frame
    }
    return Network(core, values)
