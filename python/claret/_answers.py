"""What a model says about a pattern."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ._core import Pattern, YAxis, matches_svg
from ._options import one_of
from ._values import ForeignIds, ids_from_texts


Direction = Literal["auto", "up", "down"]
"""Which way y grows in a picture. "auto" is down for pen input, as on a screen, and otherwise up."""


def _svg(unknown: Pattern, matches: list["Match"], y_axis: Direction) -> str:
    return matches_svg(unknown, matches, YAxis[one_of("y_axis", y_axis, "auto", "up", "down")])


class PartPair(NamedTuple):
    learned: Any
    unknown: Any
    confirmed: bool
    """The constraint and the evidence of the CLARET-2 matching hold this pair too."""


@dataclass(frozen=True)
class Match:
    """A learned pattern that resembles the unknown one."""

    index: int
    """Its position in the model."""
    pattern: Pattern
    probability: float
    """Its share of p(U, L) over all learned patterns."""
    log_probability: float = field(repr=False)
    """log p(U, L) before that division."""
    similarity: float
    """1 for an identical pattern, 0 for nothing in common."""
    unknown: Pattern = field(repr=False)
    _positions: list[tuple[int, int, bool]] = field(repr=False)
    _learned_ids: ForeignIds = field(repr=False)
    _unknown_ids: ForeignIds = field(repr=False)

    @property
    def name(self) -> str:
        return self.pattern.name

    @property
    def classes(self) -> list[str]:
        return self.pattern.classes

    @property
    def pairs(self) -> list[PartPair]:
        """The mapped parts, by their ids. Spurious parts are left out."""
        learned = ids_from_texts(self.pattern._id_texts, self._learned_ids)
        unknown = ids_from_texts(self.unknown._id_texts, self._unknown_ids)
        return [PartPair(learned[a], unknown[b], confirmed) for a, b, confirmed in self._positions]

    @property
    def mapping(self) -> dict[Any, Any]:
        """For each mapped part of the learned pattern, the unknown pattern's part."""
        return {pair.learned: pair.unknown for pair in self.pairs}

    def svg(self, y_axis: Direction = "auto") -> str:
        """The unknown pattern beside this match, with mapped parts coloured alike."""
        return _svg(self.unknown, [self], y_axis)

    def _repr_svg_(self) -> str:
        return self.svg()


@dataclass(frozen=True)
class Answer:
    """`Model.match` leaves `label`, `probabilities` and `fit` empty."""

    pattern: Pattern
    label: str | None
    """The most probable class, or None if the pattern was rejected."""
    probabilities: dict[str, float] = field(repr=False)
    fit: float | None
    """The share of held-out learned patterns that resemble the others less than this pattern does."""
    truncated: bool
    """A limit cut the work short, so that the answer is an estimate."""
    matches: list[Match]

    @property
    def name(self) -> str:
        return self.pattern.name

    def svg(self, y_axis: Direction = "auto") -> str:
        """The pattern beside its matches, with mapped parts coloured alike."""
        return _svg(self.pattern, self.matches, y_axis)

    def _repr_svg_(self) -> str:
        return self.svg()
