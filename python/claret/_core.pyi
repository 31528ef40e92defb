"""The extension module, from python/binding."""

from collections.abc import Iterable
from enum import Enum
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._options import Path
from ._values import ForeignIds

__version__: str

class Pattern:
    @property
    def name(self) -> str: ...
    @property
    def classes(self) -> list[str]: ...
    @property
    def part_count(self) -> int: ...
    @property
    def relation_count(self) -> int: ...
    @property
    def _id_texts(self) -> list[str]: ...
    def node_link(self) -> dict[str, Any]: ...

class Graphs:
    foreign_ids: ForeignIds
    def __init__(
        self,
        items: Iterable[object],
        class_attribute: str,
        classes: list[list[str]] | None,
        foreign_ids: ForeignIds,
    ) -> None: ...

def read_patterns(graphs: Graphs, /) -> list[Pattern]: ...
def write_patterns(graphs: Graphs, path: Path, /) -> int: ...

class Rule(Enum):
    auto = 0
    sum = 1
    weighted = 2

class Invariance:
    def __init__(self, rotation: bool, scale: bool, mirror: bool, /) -> None: ...

class LearnOptions:
    def __init__(
        self,
        rule: Rule,
        p0: float | None,
        invariant: Invariance,
        ignore: list[str],
        seed: int,
        use_classes: bool,
    ) -> None: ...

class QueryOptions:
    def __init__(self, top: int, reject: bool, exhaustive: bool, min_fit: float | None) -> None: ...

_Positions: TypeAlias = list[tuple[int, int, bool]]
_Match: TypeAlias = tuple[tuple[int, Pattern, float, float, float], _Positions]
_Answer: TypeAlias = tuple[Pattern, int | None, list[float], float, bool, list[_Match]]

class Model:
    size: int
    partitions: int
    classes: list[str]
    @staticmethod
    def open(path: Path, /) -> Model: ...
    def save(self, path: Path, /) -> None: ...
    def pattern(self, index: int, /) -> Pattern: ...
    def describe(self, partitions: list[int], /) -> list[str]: ...
    def summary_json(self) -> str: ...
    def answers(
        self, graphs: Graphs, options: QueryOptions, with_classes: bool, threads: int, /
    ) -> list[_Answer]: ...
    def probabilities(self, graphs: Graphs, threads: int, /) -> tuple[NDArray[np.float64], int]: ...
    def counts(
        self, graphs: Graphs, threads: int, /
    ) -> tuple[NDArray[np.float64], NDArray[np.int64], NDArray[np.int64]]: ...
    def evaluation_json(self, graphs: Graphs, threads: int, /) -> str: ...

def learn(graphs: Graphs, options: LearnOptions, threads: int, /) -> Model: ...

class YAxis(Enum):
    auto = 0
    up = 1
    down = 2

def matches_svg(unknown: Pattern, matches: list[Any], y_axis: YAxis, /) -> str: ...

class Boost(Enum):
    none = 0
    exact = 1
    blend = 2
    window = 3

class CaseTable:
    @staticmethod
    def of(
        events: list[str], rows: list[tuple[list[str], float, list[tuple[float, float]]]], /
    ) -> CaseTable: ...
    @staticmethod
    def read(path: Path, /) -> CaseTable: ...

class Evidence:
    @staticmethod
    def of(events: list[str], confidences: list[float], /) -> Evidence: ...
    @staticmethod
    def read(path: Path, /) -> Evidence: ...

def diagnose(
    table: CaseTable, evidence: Evidence, cap: float, boundary: float, boost: Boost, /
) -> tuple[dict[str, float], list[float], list[str]]: ...

class FeatureColumn:
    def __init__(self, name: str, events: list[int], values: list[float], /) -> None: ...

class Events:
    size: int
    def __init__(self, frequencies: list[int], columns: list[FeatureColumn], /) -> None: ...
    @staticmethod
    def read(path: Path, /) -> Events: ...

class Candidates:
    def __init__(self, columns: list[FeatureColumn], /) -> None: ...
    @staticmethod
    def read(path: Path, events: int, /) -> Candidates: ...

class MaxentOptions: ...

def fit_maxent(
    events: Events, options: MaxentOptions, candidates: Candidates, initial: list[float], threads: int, /
) -> tuple[str, bool]: ...

class Table:
    @staticmethod
    def of(columns: list[tuple[str, list[float] | list[str]]], /) -> Table: ...
    @staticmethod
    def read(path: Path, /) -> Table: ...

class Network:
    model_nats: float
    data_nats: float
    @staticmethod
    def read(path: Path, /) -> Network: ...
    def save(self, path: Path, /) -> None: ...
    def summary(self) -> str: ...
    def text(self) -> str: ...
    def dot(self) -> str: ...
    def levels(self) -> dict[str, list[str]]: ...
    def parents(self) -> dict[str, list[str]]: ...
    def score(self, table: Table, columns: list[str], threads: int, /) -> tuple[list[float], int]: ...
    def predict(
        self, table: Table, target: str, threads: int, /
    ) -> tuple[list[str], list[float], list[float], list[float], int]: ...
    def sample(self, rows: int, seed: int, /) -> dict[str, list[str]]: ...

def learn_network(
    table: Table,
    order: list[str],
    categorical: list[str],
    ignore: list[str],
    precision: dict[str, float],
    threads: int,
    /,
) -> Network: ...
