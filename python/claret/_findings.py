"""Where learned patterns lie inside a larger pattern, the scene."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from struct import Struct
from typing import Any, overload

from ._answers import Learned
from ._core import Pattern, occurrences_svg
from ._options import Direction, direction
from ._values import ForeignIds, ids_of

# As python/binding/find.cpp packs them.
_RECORD, _PAIR = Struct("QQQd"), Struct("II")


@dataclass(frozen=True)
class Occurrence(Learned):
    score: float
    """The share of the learned parts and relations that is there, each counted by how well it agrees."""
    _positions: list[tuple[int, int]] = field(repr=False)
    scene: Pattern = field(repr=False)
    _learned_ids: ForeignIds = field(repr=False)
    _scene_ids: ForeignIds = field(repr=False)

    @property
    def mapping(self) -> dict[Any, Any]:
        """For each learned part that was found, the scene's part."""
        learned = ids_of(self.pattern, [pair[0] for pair in self._positions], self._learned_ids)
        found = ids_of(self.scene, [pair[1] for pair in self._positions], self._scene_ids)
        return dict(zip(learned, found, strict=True))


@dataclass(frozen=True, repr=False)
class Occurrences(Sequence[Occurrence]):
    """A scene may hold a million, so each is made when it is asked for."""

    _learned: dict[int, Pattern]
    _records: bytes
    _pairs: bytes
    _scene: Pattern
    _learned_ids: ForeignIds
    _scene_ids: ForeignIds

    def __len__(self) -> int:
        return len(self._records) // _RECORD.size

    @overload
    def __getitem__(self, place: int) -> Occurrence: ...
    @overload
    def __getitem__(self, place: slice) -> list[Occurrence]: ...
    def __getitem__(self, place: int | slice) -> Occurrence | list[Occurrence]:
        places = range(len(self))
        if isinstance(place, slice):
            return [self[each] for each in places[place]]
        index, first, end, score = _RECORD.unpack_from(self._records, places[place] * _RECORD.size)
        pairs = list(_PAIR.iter_unpack(self._pairs[first * _PAIR.size : end * _PAIR.size]))
        return Occurrence(
            index, self._learned[index], score, pairs, self._scene, self._learned_ids, self._scene_ids
        )

    def __repr__(self) -> str:
        return f"<{len(self)} occurrences>"


@dataclass(frozen=True)
class Findings:
    scene: Pattern
    truncated: bool
    """A limit cut the search short, so that there may be more."""
    occurrences: Sequence[Occurrence]
    """The best first. Exact ones all score 1, and come in the order of the learned patterns."""

    @property
    def name(self) -> str:
        return self.scene.name

    def svg(self, y_axis: Direction = "auto") -> str:
        """The scene, with its occurrences coloured and named."""
        return occurrences_svg(self.scene, list(self.occurrences), direction(y_axis))

    def _repr_svg_(self) -> str:
        return self.svg()
