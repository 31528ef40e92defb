"""Classifies and matches relational patterns (attributed graphs)."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._answers import Answer, Match, PartPair
from ._core import Pattern, __version__
from ._errors import ClaretError, ClaretWarning, InputError, UsageError
from ._findings import Findings, Occurrence
from ._graphs import read_dataset, read_patterns, write_patterns
from ._learning import cross_validate, learn
from ._model import Model
from ._page import Page

if TYPE_CHECKING:
    from . import cases as cases
    from . import dask as dask
    from . import maxent as maxent
    from . import net as net
    from ._classifier import ClaretClassifier

__all__ = [
    "Answer",
    "ClaretClassifier",
    "ClaretError",
    "ClaretWarning",
    "Findings",
    "InputError",
    "Match",
    "Model",
    "Occurrence",
    "Page",
    "PartPair",
    "Pattern",
    "UsageError",
    "__version__",
    "cross_validate",
    "learn",
    "read_dataset",
    "read_patterns",
    "write_patterns",
]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # scikit-learn and pandas take a second to import, which the command must not pay.
        if name == "ClaretClassifier":
            return import_module("._classifier", __name__).ClaretClassifier
        if name in ("cases", "dask", "maxent", "net"):
            return import_module(f".{name}", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
