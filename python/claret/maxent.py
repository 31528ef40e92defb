"""Maximum entropy models with feature induction, as `claret maxent` fits them."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csc_array, issparse

from . import _core
from ._errors import InputError, UsageError
from ._options import existing, thread_limit, whole_number

__all__ = ["Result", "fit"]

Features: TypeAlias = Any
"""A path, or a data frame, array or sparse matrix with a row for each event and a column for each feature."""


@dataclass(frozen=True)
class Result:
    kl: float
    """The divergence of the model from the events, in nats."""
    iterations: int
    parameters: dict[str, float]
    probabilities: list[float]
    """One for each event."""
    added: list[str]
    ignored: list[str]
    """Constant features."""
    converged: bool


def _columns(table: Features, what: str, unnamed: str) -> tuple[int, list[_core.FeatureColumn]]:
    cells = table if issparse(table) else np.asarray(table, dtype=float)
    if cells.ndim != 2:
        raise InputError(f"{what}: expected a table with a row for each event and a column for each feature")
    matrix = csc_array(cells, dtype=float, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    titles = getattr(table, "columns", [f"{unnamed}{index}" for index in range(matrix.shape[1])])
    return matrix.shape[0], [
        _core.FeatureColumn(str(title), matrix.indices[start:end].tolist(), matrix.data[start:end].tolist())
        for title, start, end in zip(titles, matrix.indptr[:-1], matrix.indptr[1:], strict=True)
    ]


def _events(events: Features, frequencies: ArrayLike | None) -> _core.Events:
    if isinstance(events, str | os.PathLike):
        if frequencies is not None:
            raise UsageError("a file of events has its own frequencies")
        return _core.Events.read(existing(events))
    rows, columns = _columns(events, "events", "x")
    counts = np.ones(rows, dtype=int) if frequencies is None else np.asarray(frequencies)
    if counts.shape != (rows,) or not np.all(
        (counts >= 1) & (counts <= 2**53) & (counts == np.floor(counts))
    ):
        raise InputError(f"frequencies: expected {rows} whole numbers from 1 to 2**53")
    return _core.Events(counts.astype(int).tolist(), columns)


def _candidates(candidates: Features | None, events: int) -> _core.Candidates:
    if isinstance(candidates, str | os.PathLike):
        return _core.Candidates.read(existing(candidates), events)
    rows, columns = (events, []) if candidates is None else _columns(candidates, "candidates", "c")
    if rows != events:
        raise InputError(f"candidates: there are {rows} rows for {events} events")
    return _core.Candidates(columns)


def fit(
    events: Features,
    frequencies: ArrayLike | None = None,
    *,
    candidates: Features | None = None,
    add: int = 0,
    initial: Iterable[float] = (),
    method: Literal["lbfgs", "gis", "iis"] | None = None,
    sampling: Literal["corpus", "enum", "mc"] | None = None,
    values: Literal["binary", "integer"] | None = None,
    kl_min: float | None = None,
    kl_max_it: int | None = None,
    gradient_min: float | None = None,
    newton_min: float | None = None,
    newton_max_it: int | None = None,
    sample_size: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Result:
    """Fits a model, then adds `add` of the candidates. The options and their defaults are the command's."""
    options = _core.MaxentOptions()
    for name, word in {"method": method, "sampling": sampling, "values": values}.items():
        if word is not None:
            getattr(options, f"set_{name}")(word)
    for name, real in {"kl_min": kl_min, "gradient_min": gradient_min, "newton_min": newton_min}.items():
        if real is not None:
            setattr(options, name, float(real))
    counts = dict(
        add=add, kl_max_it=kl_max_it, newton_max_it=newton_max_it, sample_size=sample_size, seed=seed
    )
    for name, count in counts.items():
        if count is not None:
            setattr(options, name, whole_number(name, count))
    table = _events(events, frequencies)
    start = [float(parameter) for parameter in initial]
    report, converged = _core.fit_maxent(
        table, options, _candidates(candidates, table.size), start, thread_limit(threads)
    )
    return Result(**json.loads(report), converged=converged)
