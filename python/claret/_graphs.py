"""The many forms of a graph, prepared for the extension module."""

import errno
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _core
from ._core import Pattern
from ._errors import InputError
from ._labels import class_names
from ._options import Path, existing, only_column
from ._values import ForeignIds

if TYPE_CHECKING:
    from ._model import Model

Graphs: TypeAlias = Any
"""A networkx graph, node-link dict, RDKit molecule, Pattern or path, or any iterable of them."""

_SMILES = re.compile(r"(\[[^\[\]]+\]|Br|Cl|[BCNOPSFIbcnops*0-9()=#$%:/\\.-])+")


def _is_a(value: object, module: str, name: str) -> bool:
    """Needs no import: nobody holds an instance of a class whose module was never loaded."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _file(path: Path) -> Path:
    if isinstance(path, str) and _SMILES.fullmatch(path) and not os.path.exists(path):
        advice = "Text is taken as a path; for SMILES give the molecules from RDKit's Chem.MolFromSmiles"
        raise FileNotFoundError(errno.ENOENT, f"{advice}. No such file or directory", path)
    return existing(path)


def _heading(attributes: Mapping[str, Any], class_from: str) -> dict[str, Any]:
    return {key: attributes[key] for key in ("name", class_from) if key in attributes}


def _molecule(molecule: Any, class_from: str) -> dict[str, Any]:
    properties = {"name": "_Name", class_from: class_from}
    # By index, because RDKit's sequences of atoms and bonds are several times slower.
    atoms = map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms()))
    bonds = map(molecule.GetBondWithIdx, range(molecule.GetNumBonds()))
    return {
        "graph": {key: molecule.GetProp(name) for key, name in properties.items() if molecule.HasProp(name)},
        "nodes": [{"element": atom.GetSymbol(), "charge": str(atom.GetFormalCharge())} for atom in atoms],
        "edges": [
            {
                "source": bond.GetBeginAtomIdx(),
                "target": bond.GetEndAtomIdx(),
                "bond": bond.GetBondType().name,
            }
            for bond in bonds
        ],
    }


def _item(graph: Any, class_from: str) -> object:
    """What the extension module reads, or None if this is not one graph."""
    if isinstance(graph, Pattern):
        return graph
    if isinstance(graph, Mapping):
        heading = graph.get("graph")
        return {**graph, "graph": _heading(heading, class_from) if isinstance(heading, Mapping) else heading}
    if _is_a(graph, "networkx", "Graph"):
        heading = {"graph": _heading(graph.graph, class_from), "nodes": ()}
        return heading, graph.nodes.data(), graph.adjacency(), graph.is_directed(), graph.is_multigraph()
    if _is_a(graph, "rdkit.Chem.rdchem", "Mol"):
        return _molecule(graph, class_from)
    return None


def _sequence(graphs: Graphs) -> Iterable[Any]:
    if _is_path(graphs) or isinstance(graphs, Mapping) or _is_a(graphs, "networkx", "Graph"):
        return [graphs]
    graphs = only_column(graphs, "graphs")
    return graphs if isinstance(graphs, Iterable) or hasattr(graphs, "__getitem__") else [graphs]


def _items(graphs: Graphs, class_from: str) -> Iterator[object]:
    for are_paths, run in groupby(enumerate(_sequence(graphs)), lambda entry: _is_path(entry[1])):
        if are_paths:
            yield [_file(path) for _, path in run]  # together, as XML is typed over all files
            continue
        for index, graph in run:
            if (item := _item(graph, class_from)) is None:
                from_rdkit = graph is None and "rdkit" in sys.modules
                raise TypeError(
                    f"graph {index}: expected a networkx graph, a node-link dict, an RDKit molecule, "
                    f"a Pattern or a path, not {type(graph).__name__}"
                    + ("; RDKit gives None for a molecule that it cannot read" if from_rdkit else "")
                )
            yield item


def prepared(
    graphs: Graphs,
    classes: Iterable[Any] | None = None,
    class_from: str = "class",
    foreign_ids: ForeignIds | None = None,
) -> _core.Graphs:
    names = None if classes is None else class_names(classes)
    return _core.Graphs(_items(graphs, class_from), class_from, names, foreign_ids or {})


def read_patterns(
    graphs: Graphs, *, class_from: str = "class", model: "Model | None" = None
) -> list[Pattern]:
    """Reads files or converts graphs once, for use in many calls.

    XML attributes are typed by their values, or as they are in `model` if that is given.
    """
    return _core.read_patterns(
        prepared(graphs, class_from=class_from), None if model is None else model._core
    )


def read_dataset(
    graphs: Graphs, *, class_from: str = "class", model: "Model | None" = None
) -> tuple[list[Pattern], list[str]]:
    """The X and y of scikit-learn. Each pattern must have exactly one class."""
    patterns = read_patterns(graphs, class_from=class_from, model=model)
    for index, pattern in enumerate(patterns):
        if not pattern.classes:
            raise InputError(
                f"graph {index} ({pattern.name!r}) has no class; give it the graph attribute {class_from!r}, "
                "or read the folder above the class folders, or use read_patterns, which needs no classes"
            )
        if len(pattern.classes) > 1:
            raise InputError(f"graph {index} ({pattern.name!r}) has {len(pattern.classes)} classes, not one")
    return patterns, [pattern.classes[0] for pattern in patterns]


def write_patterns(
    graphs: Graphs, path: Path, classes: Iterable[Any] | None = None, *, class_from: str = "class"
) -> int:
    """Writes .json, .jsonl or .graphml, with an optional .gz, and returns the number of patterns."""
    return _core.write_patterns(prepared(graphs, classes, class_from), path)
