"""Attribute values and ids of the types that the extension module does not read by itself."""

import json
from collections.abc import Hashable, Mapping
from decimal import Decimal
from enum import Enum
from numbers import Integral, Real
from typing import Any, TypeAlias

from ._core import Pattern

ForeignIds: TypeAlias = dict[str, Hashable]
"""The ids that JSON cannot hold, by the JSON text that stands in for each."""

FOREIGN = "python"


def plain(value: Any) -> Any:
    """The value as None, bool, int, float, str, list or dict; otherwise NotImplemented."""
    if isinstance(value, Enum):
        return str(value.name)
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if hasattr(value, "tolist"):
        value = value.tolist()
        if value is None or isinstance(value, bool | str | list):
            return value
    if isinstance(value, Integral):
        # RDKit's enumerations, such as bond types, are integers with a name.
        return getattr(value, "name", int(value))
    if isinstance(value, Real | Decimal):
        return float(value)
    return dict(value) if isinstance(value, Mapping) else NotImplemented


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_integer)


def _integer(value: object) -> int:
    if not isinstance(value, Integral):
        raise TypeError
    return int(value)


def id_text(node: Hashable, foreign_ids: ForeignIds) -> str:
    try:
        if not isinstance(node, Enum):
            return _compact(node)
    except (TypeError, ValueError):
        pass
    description, copies = repr(node), 1
    while True:
        text = _compact({FOREIGN: description})
        if (known := foreign_ids.setdefault(text, node)) is node or known == node:
            return text
        copies += 1
        description = f"{node!r} ({copies})"


def _hashable(value: Any) -> Any:
    if isinstance(value, dict):
        return _hashable(value[FOREIGN] if list(value) == [FOREIGN] else [list(x) for x in value.items()])
    return tuple(map(_hashable, value)) if isinstance(value, list) else value


def ids_of(pattern: Pattern, parts: list[int], foreign_ids: ForeignIds) -> list[Any]:
    texts = pattern._id_texts(parts)
    ids: list[Any] = json.loads(f"[{','.join(texts)}]")
    for index, value in enumerate(ids):
        if isinstance(value, list | dict):
            ids[index] = foreign_ids.get(texts[index], _hashable(value))
    return ids
