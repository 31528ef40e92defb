"""Faults that are common in graph matchers, as a user of the package would meet them."""

import math
import random

import claret
import networkx as nx
import numpy as np
import pytest

either_rule = pytest.mark.parametrize("rule", ["sum", "weighted"])


def with_values(graph, **attributes):
    """A copy in which each keyword gives an attribute, as a value or as a function of the node's data."""
    graph = graph.copy()
    for _, data in graph.nodes.data():
        data.update({name: value(data) if callable(value) else value for name, value in attributes.items()})
    return graph


def shuffled(graph):
    draw, copy = random.Random(5), type(graph)()
    nodes, edges = list(graph.nodes.data()), list(graph.edges.data())
    copy.add_nodes_from((f"n{node}", data) for node, data in draw.sample(nodes, len(nodes)))
    copy.add_edges_from((f"n{a}", f"n{b}", data) for a, b, data in draw.sample(edges, len(edges)))
    return copy


def drawing(seed, scale=1.0):
    draw, graph = random.Random(seed), nx.gnm_random_graph(8, 8 + 4 * (seed % 2), seed=seed)
    return with_values(graph, x=lambda _: draw.random() * scale, y=lambda _: draw.random() * scale)


def ranking(model, graphs):
    answers = model.match(graphs, top=len(model))
    return [[match.index for match in answer.matches] for answer in answers]


def assert_probabilities(rows):
    assert np.isfinite(rows).all() and rows.min() >= 0
    np.testing.assert_allclose(rows.sum(axis=1), 1, atol=1e-6)


@either_rule
@pytest.mark.parametrize(
    "pair",
    [
        pytest.param((nx.Graph(), nx.empty_graph(1)), id="empty or one part"),
        pytest.param((nx.empty_graph(2), nx.empty_graph(5)), id="edgeless"),
        pytest.param((nx.path_graph(2), nx.Graph({0: [1], 2: []})), id="an isolated part"),
        pytest.param((nx.path_graph(2), nx.Graph([(0, 1), (1, 1)])), id="a loop"),
        pytest.param([nx.Graph([(0, 0, {"kind": kind})]) for kind in "ab"], id="a loop's attribute"),
        pytest.param([nx.MultiGraph([(0, 1)] * count) for count in (1, 2)], id="parallel relations"),
        pytest.param((nx.DiGraph([(0, 1), (0, 2)]), nx.DiGraph([(1, 0), (2, 0)])), id="direction"),
        pytest.param(
            [*(with_values(nx.path_graph(2), size=size) for size in (0, 1)), nx.path_graph(2)], id="absence"
        ),
    ],
)
def test_small_differences_decide_the_class(pair, rule):
    classes = list("abc"[: len(pair)])
    model = claret.learn([*pair] * 4, classes * 4, rule=rule)
    answers = model.classify(pair)
    assert [answer.label for answer in answers] == classes
    assert [answer.matches[0].classes[0] for answer in answers] == classes


def test_a_renumbered_copy_matches_with_every_part_mapped():
    graphs = [drawing(seed) for seed in range(12)]
    for graph in graphs:
        graph.add_node("isolated", x=0.5, y=0.5)
    for index, answer in enumerate(claret.learn(graphs).match(map(shuffled, graphs))):
        [best] = answer.matches
        assert (best.index, best.similarity) == (index, 1)
        assert best.mapping == {node: f"n{node}" for node in graphs[index]}


@either_rule
def test_the_order_of_parts_changes_nothing_even_where_chains_are_capped(rule):
    model = claret.learn(map(drawing, range(12)), [0, 1] * 6, rule=rule)
    draw = random.Random(2)
    dense = with_values(nx.gnp_random_graph(300, 0.9, seed=1), x=lambda _: draw.random(), y=0.5)
    graphs = [drawing(20), drawing(21), dense]
    given, reordered = (model.classify(each, top=0) for each in (graphs, map(shuffled, graphs)))
    assert [answer.truncated for answer in given] == [False, False, True]
    assert [answer.probabilities for answer in given] == [answer.probabilities for answer in reordered]


def test_an_unseen_label_is_none_of_the_known_ones():
    known = [with_values(nx.path_graph(3), kind=kind) for kind in ("a", "b", "c")]
    model = claret.learn(known)
    unseen = [with_values(nx.path_graph(3), kind=kind) for kind in ("new", "", "A")]
    assert all(answer.matches[0].similarity < 1 for answer in model.match(unseen))
    assert (model.counts(unseen) != model.counts([unseen[0]] * 3)).nnz == 0


@pytest.mark.parametrize("names", [("", "None"), ("null", "nan"), ("-1", "?")])
def test_no_label_is_special(labelled, names):
    graphs, labels = labelled
    renamed = [with_values(graph, kind=lambda data: names[data["kind"] == "a"]) for graph in graphs]
    expected = claret.learn(graphs, labels).probabilities(graphs)
    assert np.array_equal(claret.learn(renamed, labels).probabilities(renamed), expected)


@pytest.mark.parametrize("attribute", ["size", "x"])
@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf, None])
def test_what_is_not_a_finite_number_is_missing(attribute, value):
    graphs = [with_values(drawing(seed), size=lambda data: data["y"]) for seed in range(12)]
    absent, odd = graphs[0].copy(), graphs[0].copy()
    del absent.nodes[3][attribute]
    odd.nodes[3][attribute] = value
    model = claret.learn([*graphs, odd], [0, 1] * 6 + [0])
    first, second = model.classify([absent, odd])
    assert_probabilities(model.probabilities(odd))
    assert first.probabilities == second.probabilities
    assert first.matches[0].pairs == second.matches[0].pairs


@pytest.mark.parametrize("constant", [{"mass": 3.0}, {"colour": "red"}])
def test_a_constant_attribute_leaves_the_ranking_alone(labelled, constant):
    graphs = labelled[0]
    painted = [with_values(graph, **constant) for graph in graphs]
    assert ranking(claret.learn(painted[3:]), painted[:3]) == ranking(claret.learn(graphs[3:]), graphs[:3])


@either_rule
@pytest.mark.parametrize("scale", [1e-30, 1e12])
def test_huge_and_tiny_coordinates(scale, rule):
    graphs = [drawing(seed, scale) for seed in range(12)]
    model = claret.learn(graphs, [0, 1] * 6, rule=rule)
    assert_probabilities(model.probabilities([*graphs, drawing(1)]))
    assert [len(answer.matches[0].mapping) for answer in model.match(graphs)] == [8] * 12


@either_rule
def test_exact_matches_and_far_outliers(labelled, rule):
    model = claret.learn(*labelled, rule=rule, p0=1000)
    graphs = [labelled[0][0], with_values(nx.path_graph(2000), size=1e300, kind="z"), nx.Graph()]
    assert_probabilities(model.probabilities(graphs))
    assert all(0 < answer.matches[0].probability <= 1 for answer in model.classify(graphs))


@either_rule
@pytest.mark.parametrize("classes", ["a", "aaa", "abc"])
def test_one_class_or_one_example_of_each(classes, rule):
    graphs = [nx.star_graph(4), nx.cycle_graph(5), nx.complete_graph(5)][: len(classes)]
    answers = claret.learn(graphs, list(classes), rule=rule).classify(graphs, top=10)
    assert "".join(answer.label for answer in answers) == classes
    assert {len(answer.matches) for answer in answers} == {len(graphs)}


def test_a_large_hub_gets_an_answer(labelled):
    [answer] = claret.learn(*labelled).classify(nx.star_graph(20_000))
    assert 0 < answer.matches[0].similarity < 1
    assert sum(answer.probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    "relations",
    [
        {"edges": [{"source": 0, "target": 1}]},
        {"links": [{"source": 0, "target": 1}]},
        {"adjacency": [[{"id": 1}], [{"id": 0}]]},
    ],
)
def test_no_variant_of_a_dict_loads_without_its_relations(relations):
    try:
        [pattern] = claret.read_patterns({"nodes": [{"id": 0}, {"id": 1}], **relations})
    except claret.InputError as error:
        assert "adjacency" in relations and "adjacency" in str(error)
    else:
        assert pattern.relation_count == 1


@pytest.mark.filterwarnings("ignore::claret.ClaretWarning")
def test_xml_reads_the_same_alone_as_among_the_learned_patterns(tmp_path):
    """Alone, the code 7.5 looks like a number."""
    for name in ("7.5", "7b"):
        node = f'<node id="n"><attr name="code"><string>{name}</string></attr></node>'
        text = f'<gxl><graph id="{name}">{node}</graph></gxl>'
        (tmp_path / f"{name}.gxl").write_text(text)
    alone = tmp_path / "7.5.gxl"
    model = claret.learn([alone, tmp_path / "7b.gxl"], ["plain", "lettered"])
    assert claret.read_patterns(alone)[0].node_link() != model.pattern(0).node_link()
    assert (
        claret.read_patterns(alone, model=model)[0].node_link()["nodes"]
        == model.pattern(0).node_link()["nodes"]
    )
    assert model.match(alone)[0].matches[0].similarity == 1
    assert model.evaluate(alone, ["plain"])["accuracy"] == 1
    assert [each.index for each in model.find(alone, exact=True)[0].occurrences] == [0]
    assert model.add(alone, ["plain"]).pattern(2).node_link() == model.pattern(0).node_link()
    assert model.explain(alone).shown == 1
