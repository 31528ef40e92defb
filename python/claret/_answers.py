"""What a model says about a pattern."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ._core import Pattern, matches_svg
from ._options import Direction, direction
from ._values import ForeignIds, ids_of


@dataclass(frozen=True)
class Learned:
    """What a match and an occurrence have in common."""

    index: int
    """The learned pattern's position in the model."""
    pattern: Pattern

    @property
    def name(self) -> str:
        return self.pattern.name

    @property
    def classes(self) -> list[str]:
        return self.pattern.classes


class PartPair(NamedTuple):
    learned: Any
    unknown: Any
    confirmed: bool
    """The constraint and the evidence of the CLARET-2 matching hold this pair too."""


@dataclass(frozen=True)
class Match(Learned):
    """A learned pattern that resembles the unknown one."""

    probability: float
    """Its share of p(U, L) over all learned patterns."""
    log_probability: float = field(repr=False)
    """log p(U, L) before that division."""
    similarity: float
    """1 for an identical pattern, 0 for nothing in common."""
    _mere_look_alike: bool = field(repr=False)
    unknown: Pattern = field(repr=False)
    _positions: list[tuple[int, int, bool]] = field(repr=False)
    _learned_ids: ForeignIds = field(repr=False)
    _unknown_ids: ForeignIds = field(repr=False)

    @property
    def pairs(self) -> list[PartPair]:
        """The mapped parts, by their ids. Spurious parts are left out."""
        learned = ids_of(self.pattern, [pair[0] for pair in self._positions], self._learned_ids)
        unknown = ids_of(self.unknown, [pair[1] for pair in self._positions], self._unknown_ids)
        return list(map(PartPair, learned, unknown, (pair[2] for pair in self._positions)))

    @property
    def mapping(self) -> dict[Any, Any]:
        """For each mapped part of the learned pattern, the unknown pattern's part."""
        return {pair.learned: pair.unknown for pair in self.pairs}

    def svg(self, y_axis: Direction = "auto") -> str:
        """The unknown pattern beside this match, with mapped parts coloured alike."""
        return matches_svg(self.unknown, [self], direction(y_axis))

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
    log_total: float = field(repr=False)
    """The log of the sum of p(U, L) over all learned patterns, if there are matches."""

    @property
    def name(self) -> str:
        return self.pattern.name

    def svg(self, y_axis: Direction = "auto") -> str:
        """The pattern beside its matches, with mapped parts coloured alike."""
        return matches_svg(self.pattern, self.matches, direction(y_axis))

    def _repr_svg_(self) -> str:
        return self.svg()
