"""Bayesian diagnosis from a table of weighted cases, as `claret cases` does it."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from . import _core
from ._options import Names, Path, existing, names, one_of

__all__ = ["Case", "Diagnosis", "diagnose"]


@dataclass(frozen=True)
class Case:
    hypotheses: Names
    events: Mapping[str, float | tuple[float, float]]
    """A confidence, or a confidence and a relevance. An event that is left out is irrelevant."""
    weight: float = 1


@dataclass(frozen=True)
class Diagnosis:
    probabilities: dict[str, float]
    weights: list[float]
    """Final, in case order, never boosted."""
    accepted: list[str]


def _cell(value: float | tuple[float, float]) -> tuple[float, float]:
    confidence, relevance = value if isinstance(value, tuple | list) else (value, 1)
    return float(confidence), float(relevance)


def _table(cases: list[Case]) -> _core.CaseTable:
    events = list(dict.fromkeys(event for case in cases for event in case.events))
    rows = [
        (
            names(case.hypotheses),
            float(case.weight),
            [_cell(case.events.get(event, (0, 0))) for event in events],
        )
        for case in cases
    ]
    return _core.CaseTable.of(events, rows)


def diagnose(
    table: Path | Iterable[Case],
    evidence: Path | Mapping[str, float] | Iterable[tuple[str, float]] = (),
    *,
    cap: float = 0,
    boundary: float = 0.9,
    boost: Literal["none", "exact", "blend", "window"] = "none",
) -> Diagnosis:
    """Weighs the cases against the evidence, where a confidence of 1 is true, 0 false and 0.5 unknown."""
    cases = (
        _core.CaseTable.read(existing(table)) if isinstance(table, str | os.PathLike) else _table(list(table))
    )
    if isinstance(evidence, str | os.PathLike):
        observed = _core.Evidence.read(existing(evidence))
    else:
        pairs = list(evidence.items() if isinstance(evidence, Mapping) else evidence)
        observed = _core.Evidence.of([event for event, _ in pairs], [float(value) for _, value in pairs])
    method = _core.Boost[one_of("boost", boost, "none", "exact", "blend", "window")]
    return Diagnosis(*_core.diagnose(cases, observed, float(cap), float(boundary), method))
