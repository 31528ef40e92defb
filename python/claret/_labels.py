"""The labels that callers give, as the names of classes."""

import math
from collections.abc import Iterable, Mapping, Set
from typing import Any

from ._errors import InputError
from ._options import only_column
from ._values import plain


def class_name(label: object) -> str:
    """The text that the label would have in a file, where 1.0 is 1 and True is true."""
    if isinstance(label, str):
        return str.__str__(label)
    value = plain(label)
    if isinstance(label, bool) or isinstance(value, bool):
        return "true" if label else "false"
    if label is None or value is None or (isinstance(value, float) and math.isnan(value)):
        raise InputError(f"its class is missing ({label})")
    if isinstance(value, float):
        if not value.is_integer():
            raise InputError(
                f"its class is {label}, but Claret predicts classes, not continuous values; "
                "put the values into bins, or give them as text if each is a class"
            )
        value = int(value)
    return str(label if value is NotImplemented else value)


def class_names(classes: Iterable[Any]) -> list[list[str]]:
    """For each pattern, the sorted names of its label or of its list of labels."""
    if isinstance(classes, Mapping | Set):
        raise TypeError(f"expected classes in the order of the graphs, not a {type(classes).__name__}")
    names = []
    for index, entry in enumerate([classes] if isinstance(classes, str) else only_column(classes, "classes")):
        labels = entry if isinstance(entry, Iterable) and not isinstance(entry, str | bytes) else [entry]
        try:
            names.append(sorted({class_name(label) for label in labels}))
        except InputError as error:
            raise InputError(f"graph {index}: {error}") from None
    return names
