"""Checks of options that would otherwise fail in the extension module, without naming the option."""

import operator
import os
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

from ._core import YAxis
from ._errors import UsageError

Path: TypeAlias = str | os.PathLike[str]
Names: TypeAlias = str | Iterable[str]
Direction: TypeAlias = Literal["auto", "up", "down"]
"""Which way y grows in a picture. "auto" is down for pen input, as on a screen, and otherwise up."""


def existing(path: Path) -> Path:
    """Raises the OSError that Python's own functions would, such as FileNotFoundError."""
    os.stat(path)
    return path


def only_column(values: Any, what: str) -> Any:
    """The entries of a data frame or two-dimensional array. Anything else stays as it is."""
    if getattr(values, "ndim", 1) != 2:
        return values
    if values.shape[1] != 1:
        raise TypeError(f"expected one column of {what}, not a table of {values.shape[1]} columns")
    return [row[0] for row in values.__array__()]


def names(given: Names | None) -> list[str]:
    if given is None:
        return []
    return [given] if isinstance(given, str) else [str(name) for name in given]


def one_of(option: str, word: str, *choices: str) -> str:
    if word not in choices:
        raise UsageError(f"{option} must be one of {', '.join(map(repr, choices))}, not {word!r}")
    return word


def direction(y_axis: Direction) -> YAxis:
    return YAxis[one_of("y_axis", y_axis, "auto", "up", "down")]


def whole_number(option: str, value: int, least: int = 0, bits: int = 63) -> int:
    if not hasattr(value, "__index__") or not least <= operator.index(value) < 1 << bits:
        raise UsageError(f"{option} must be a whole number from {least} to 2**{bits} - 1, not {value!r}")
    return operator.index(value)


def thread_limit(threads: int | None) -> int:
    """0 stands for all cores."""
    return 0 if threads is None else whole_number("threads", threads, least=1, bits=31)
