"""Classifying and matching on a Dask cluster. See docs/cluster.md."""

import math
import os
import pathlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import dask.bag
from dask.bag import Bag
from dask.delayed import delayed

from ._answers import Answer
from ._core import QueryOptions
from ._errors import UsageError
from ._graphs import prepared
from ._model import Model
from ._options import Path, whole_number

__all__ = ["classify", "match"]

_MERGED_AT_ONCE = 8
_SHARED_SETTINGS = ("partitions", "p0", "cost")


def classify(
    model: Model | Path,
    graphs: Bag,
    *,
    top: int = 1,
    reject: bool = False,
    min_fit: float | None = None,
    exhaustive: bool = False,
    threads: int | None = 1,
) -> Bag:
    """A bag with `Model.classify`'s answer for each pattern, in order. `threads` is for each task."""
    options = {"top": top, "reject": reject, "min_fit": min_fit, "exhaustive": exhaustive, "threads": threads}
    return _bag(graphs).map_partitions(_classify, _in_graph(model), **options)


def match(
    shards: Model | Path | Iterable[Model | Path],
    graphs: Bag,
    *,
    top: int = 1,
    exhaustive: bool = False,
    threads: int | None = 1,
) -> Bag:
    """A bag with the `top` matches of each pattern among those of all shards, in order.

    The shards come from one call of `Model.shards`. A match's `index` counts through them as they are given.
    """
    top = whole_number("top", top, least=1)
    lists = _bag(graphs).map_partitions(list)  # a partition may be an iterator, and every shard reads it
    bags = [
        lists.map_partitions(_match, _in_graph(shard), top=top, exhaustive=exhaustive, threads=threads)
        for shard in ([shards] if isinstance(shards, Model | str | os.PathLike) else shards)
    ]
    if not bags:
        raise UsageError("there are no shards to match against")
    while len(bags) > 1:  # as a tree, so that no task holds the answers of all shards
        groups = (bags[first : first + _MERGED_AT_ONCE] for first in range(0, len(bags), _MERGED_AT_ONCE))
        bags = [dask.bag.map_partitions(_merge, *group, top=top) for group in groups]
    return bags[0].map_partitions(_answers)


def _bag(graphs: object) -> Bag:
    if not isinstance(graphs, Bag):
        raise TypeError(f"expected a Dask bag, not {type(graphs).__name__}; see dask.bag.from_sequence")
    return graphs


def _in_graph(model: Model | Path) -> Any:
    """One task holds the model, and can be run again when its worker dies, unlike scattered data.

    Its key is random, so that Dask never answers for a changed file from the results of the old one.
    """
    return delayed(model if isinstance(model, Model) else pathlib.Path(model).absolute(), pure=False)


def _opened(model: Model | Path) -> Model:
    return model if isinstance(model, Model) else Model.open(model)


def _classify(graphs: Iterable[Any], model: Model | Path, **options: Any) -> list[Answer]:
    return _opened(model).classify(graphs, **options)


@dataclass(frozen=True)
class _Partial:
    """The answers of some neighbouring shards for one partition of the bag."""

    learned: int
    forest: object
    answers: list[Answer]


def _match(
    graphs: list[Any], shard: Model | Path, top: int, exhaustive: bool, threads: int | None
) -> list[_Partial]:
    model = _opened(shard)
    options = QueryOptions(top, False, bool(exhaustive), None)
    options.as_shard = True
    answers = model._answers(graphs, options, [], threads)
    summary = model.summary()
    # Forests of one size are told apart by where they put a pattern's chains.
    chains, partitions, _ = model._core.counts(prepared(answer.pattern for answer in answers[:1]), 1)
    forest = [summary[setting] for setting in _SHARED_SETTINGS], chains.tolist(), partitions.tolist()
    return [_Partial(len(model), forest, answers)]


def _merge(*partitions: list[_Partial], top: int) -> list[_Partial]:
    partials = [partial for [partial] in partitions]
    if any(partial.forest != partials[0].forest for partial in partials):
        raise UsageError("these models do not share their partitions; make shards with Model.shards")
    *offsets, learned = accumulate((partial.learned for partial in partials), initial=0)
    by_pattern = zip(*(partial.answers for partial in partials), strict=True)
    return [_Partial(learned, partials[0].forest, [_merged(each, offsets, top) for each in by_pattern])]


def _merged(answers: tuple[Answer, ...], offsets: list[int], top: int) -> Answer:
    largest = max(answer.log_total for answer in answers)
    log_total = largest + math.log(math.fsum(math.exp(answer.log_total - largest) for answer in answers))
    found = [
        (offset + each.index, each)
        for offset, answer in zip(offsets, answers, strict=True)
        for each in answer.matches
    ]
    found.sort(key=lambda entry: (-entry[1].log_probability, entry[1]._mere_look_alike, entry[0]))
    matches = [
        replace(
            each,
            index=index,
            probability=math.exp(each.log_probability - log_total),
            unknown=answers[0].pattern,
        )
        for index, each in found[:top]
    ]
    truncated = any(answer.truncated for answer in answers)
    return replace(answers[0], matches=matches, log_total=log_total, truncated=truncated)


def _answers(partition: list[_Partial]) -> list[Answer]:
    return partition[0].answers
