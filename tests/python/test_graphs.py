import copy
import datetime
import enum
import json
import pickle
import random

import claret
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from rdkit import Chem


def seen(graph) -> dict:
    [pattern] = claret.read_patterns(graph)
    return pattern.node_link()


def with_node(**attributes) -> nx.Graph:
    graph = nx.Graph()
    graph.add_node(0, **attributes)
    return graph


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_a_graph_its_dict_and_its_file_are_one_pattern(kind, tmp_path):
    draw = random.Random(3)
    ids = [1, "1", (1, "a"), ((2,), 3), 2.5, 'é"\n', -(2**70), "alone"]
    for _ in range(30):
        graph = kind(name="g", **{"class": [2.0, "b"]})
        for node in draw.sample(ids, len(ids)):
            choices = {
                "pos": (draw.random(), 2),
                "on": True,
                "v": [1, [2, "x"]],
                "o": {"a": 1e-300},
                "no": None,
            }
            graph.add_node(node, **dict(draw.sample(sorted(choices.items()), 3)))
        for _ in range(draw.randrange(20)):
            graph.add_edge(
                draw.choice(ids[:-1]), draw.choice(ids[:-1]), w=draw.choice([1, 0.5, float("nan")])
            )
        data = nx.node_link_data(graph)
        (tmp_path / "g.json").write_text(json.dumps(data))
        expected = seen(tmp_path / "g.json")
        assert seen(graph) == seen(data) == expected
        assert (len(expected["nodes"]), len(expected["edges"])) == (len(graph), graph.number_of_edges())


def test_views_are_read_as_their_copies():
    graph = nx.MultiDiGraph(nx.wheel_graph(6))
    for view in (graph.subgraph([0, 1, 2]), graph.reverse(copy=False), graph.to_undirected(as_view=True)):
        assert seen(view) == seen(view.copy())


def test_values_of_other_libraries():
    colour = enum.Enum("colour", "red").red
    graph = with_node(
        pos=np.array([1, 2], dtype=np.float32), n=np.int8(3), b=np.True_, s=np.str_("a"), c=colour,
        t=Chem.BondType.DOUBLE, gap=pd.NA, inf=np.inf, huge=10**400,
    )  # fmt: skip
    expected = [{"id": 0, "x": 1, "y": 2, "n": 3, "b": True, "s": "a", "c": "red", "t": "DOUBLE"}]
    assert seen(graph)["nodes"] == expected
    del graph.nodes[0]["huge"]
    assert seen(nx.node_link_data(graph))["nodes"] == expected


def test_attributes_named_like_json_members_stay_attributes():
    graph = with_node(id="seven", x="1.5")
    graph.add_edge(0, 1, source="survey")
    node_link = seen(graph)
    assert node_link["nodes"][0] == {"id": 0, "id_": "seven", "x": 1.5}
    assert node_link["edges"] == [{"source": 0, "target": 1, "source_": "survey"}]


def test_other_attributes_of_the_whole_graph_are_not_read():
    graph = nx.Graph([(0, 1)], made=object())
    assert seen(graph) == seen(nx.node_link_data(graph)) == seen(nx.Graph([(0, 1)]))


class Twin:
    def __repr__(self) -> str:
        return "twin"


@pytest.mark.parametrize("form", [nx.Graph, nx.node_link_data])
def test_nodes_come_back_as_given(form):
    ids = [
        1,
        "1",
        (1, ("a", 2)),
        frozenset({1}),
        datetime.date(2020, 1, 2),
        Twin(),
        Twin(),
        (b"x", 1),
        np.int64(9),
    ]

    def chain(nodes):
        graph = nx.path_graph(nodes)
        nx.set_node_attributes(graph, {node: f"k{place}" for place, node in enumerate(nodes)}, "kind")
        return form(graph)

    [answer] = claret.learn(chain(ids)).match(chain(ids[::-1]))
    assert answer.matches[0].mapping == dict(zip(ids, ids[::-1], strict=True))


def test_unusual_graphs_match_themselves():
    loop = nx.Graph([(0, 0)])
    graphs = [nx.empty_graph(1), nx.empty_graph(4), loop, nx.MultiGraph([(0, 1)] * 2), nx.DiGraph([(0, 1)])]
    model = claret.learn([*graphs, nx.Graph()], ["a", "b", "c", "d", "e", "f"])
    for index, answer in enumerate(model.match(graphs)):
        assert (answer.matches[0].index, answer.pattern.part_count) == (index, len(graphs[index]))
    assert np.isfinite(model.probabilities([nx.Graph(), with_node(unseen="label")])).all()


def test_a_molecule():
    molecule = Chem.MolFromSmiles("C(=O)[O-] formate")
    molecule.SetProp("class", "ion")
    node_link = seen(molecule)
    assert node_link["graph"] == {"name": "formate", "class": "ion"}
    assert [(node["element"], node["charge"]) for node in node_link["nodes"]] == [
        ("C", "0"),
        ("O", "0"),
        ("O", "-1"),
    ]
    assert [tuple(edge.values()) for edge in node_link["edges"]] == [(0, 1, "DOUBLE"), (0, 2, "SINGLE")]


def test_input_and_model_are_left_alone(labelled):
    graphs, labels = labelled
    given = [*graphs[:18], *map(nx.node_link_data, graphs[18:])]
    before = copy.deepcopy(given)
    model = claret.learn(given, labels)
    pickled = pickle.dumps(model)
    model.classify([*given, with_node(kind="new")], top=3)
    assert all(map(nx.utils.graphs_equal, given[:18], before)) and given[18:] == before[18:]
    assert pickle.dumps(model) == pickled


def endless_list() -> list:
    loop: list = []
    loop.append(loop)
    return loop


@pytest.mark.parametrize(
    ("bad", "error", "message"),
    [
        (None, TypeError, "graph 600: expected a networkx graph.*not NoneType; RDKit gives None"),
        (with_node(when={1}), claret.InputError, 'graph 600: node 0, "when": a value of type set'),
        (nx.Graph([(0, 1, {"w": 1j})]), claret.InputError, r"graph 600: edge \(0, 1\): .*complex"),
        (with_node(deep=endless_list()), claret.InputError, "graph 600: .*nested"),
        ({"nodes": endless_list()}, claret.InputError, "graph 600: .*nested"),
        (with_node(x=1e200), claret.InputError, "graph 600: .*coordinates are limited"),
        (with_node(size="big"), claret.InputError, "graph 600.*size.*graph 0"),
        ({"edges": []}, claret.InputError, 'graph 600: a pattern needs "nodes"'),
        ("C/C=C/[N+](=O)[O-]", FileNotFoundError, "for SMILES give the molecules from RDKit"),
        ("C" * 300, FileNotFoundError, "for SMILES"),
        ("no such file.json", FileNotFoundError, "no such file.json"),
    ],
)
def test_errors_say_which_graph(bad, error, message):
    with pytest.raises(error, match=message):
        claret.learn([with_node(size=1)] * 600 + [bad])


def test_classes_come_in_one_ordered_column():
    graphs = [nx.path_graph(2), nx.path_graph(3)]
    assert claret.learn(graphs, pd.DataFrame({"y": ["a", "b"]})).classes == ["a", "b"]
    for classes in (np.eye(2), {"a", "b"}, {"first": "a", "second": "b"}):
        with pytest.raises(TypeError, match="expected .*classes"):
            claret.learn(graphs, classes)


def test_class_folders_give_classes_together_but_not_alone(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        claret.write_patterns(nx.path_graph(2), tmp_path / name / "1.json")
    assert claret.read_dataset([tmp_path / "a", tmp_path / "b"])[1] == ["a", "b"]
    with pytest.raises(claret.InputError, match="has no class; .* the folder above"):
        claret.read_dataset(tmp_path / "a")


def test_the_charge_of_a_molecule_can_be_ignored():
    acid, ion = map(Chem.MolFromSmiles, ["CC(=O)O", "CC(=O)[O-]"])
    assert claret.learn(acid).match(ion)[0].matches[0].similarity < 1
    assert claret.learn(acid, ignore="charge").match(ion)[0].matches[0].similarity == 1


def test_an_error_of_the_callers_generator_passes_through():
    def graphs():
        yield nx.path_graph(2)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        claret.learn(graphs())


def test_files_report_errors_and_repairs(tmp_path):
    (tmp_path / "bad.jsonl").write_bytes(b'{"nodes": []}\n{"nodes": [{"a": "\xe9"}]}\n')
    with pytest.raises(claret.InputError, match="bad.jsonl: line 2"):
        claret.read_patterns(tmp_path / "bad.jsonl")
    (tmp_path / "quoted.json").write_text('{"nodes": [{"size": "0.5"}]}')
    with pytest.warns(claret.ClaretWarning, match="size"):
        claret.read_patterns(tmp_path / "quoted.json")


def test_writing_reads_back_and_spares_its_input(labelled, tmp_path):
    graphs, labels = labelled
    path = tmp_path / "all.jsonl.gz"
    assert claret.write_patterns(graphs, path, labels) == len(graphs)
    with pytest.raises(claret.UsageError, match="is an input too"):
        claret.write_patterns(tmp_path, path)
    patterns, classes = claret.read_dataset(path)
    assert classes == list(map(str, labels))
    assert patterns[5].node_link()["nodes"] == seen(graphs[5])["nodes"]


def test_a_pattern_pickles():
    graph = nx.MultiDiGraph([(0, "a", {"w": 1}), (0, "a", {"on": True})], name="n", **{"class": "c"})
    graph.nodes[0].update(kind="k", x=0.1)
    assert seen(pickle.loads(pickle.dumps(claret.read_patterns(graph)))) == seen(graph)
