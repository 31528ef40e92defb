"""Changing a model, searching scenes and explaining answers."""

import html
import pickle
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import claret
import networkx as nx
import pytest


def names(model) -> list[str]:
    return [model.pattern(index).name for index in range(len(model))]


@pytest.mark.parametrize("rule", ["sum", "weighted"])
def test_add_and_remove_make_new_models(labelled, rule):
    model = claret.learn(*labelled, rule=rule)
    ladders = [nx.Graph(nx.ladder_graph(length), name="ladder") for length in range(4, 8)]
    grown = model.add(ladders, ["rungs"] * 4)
    [answer] = grown.classify(ladders[1])
    assert (answer.label, answer.matches[0].index, answer.matches[0].similarity) == ("rungs", 37, 1)
    shrunk = grown.remove("ladder")
    assert (len(model), len(grown)) == (36, 40)
    assert (names(shrunk), shrunk.classes) == (names(model), model.classes)
    assert shrunk.evaluate(*labelled)["accuracy"] == 1
    with pytest.raises(claret.InputError, match='no pattern named "ladder"'):
        shrunk.remove(["graph-0", "ladder"])
    with pytest.raises(claret.InputError, match="graph 0.*no class"):
        model.add(ladders)


def test_an_added_pattern_takes_no_name_in_use_and_keeps_its_nodes():
    model = claret.learn([nx.path_graph(size) for size in (2, 3, 4)]).remove("graph-0")
    grown = model.add([nx.empty_graph([frozenset()]), nx.star_graph(3)])
    assert names(grown) == ["graph-1", "graph-2", "graph-3", "graph-4"]
    assert grown.match(nx.empty_graph(1))[0].matches[0].mapping == {frozenset(): 0}


def test_writers_of_one_file_take_turns(tmp_path):
    path = tmp_path / "shared.claret"
    claret.learn(nx.path_graph(2)).save(path)
    reader = claret.Model.open(path)

    def add_ring(size):
        claret.Model.update(
            path, lambda model: model.add(nx.Graph(nx.cycle_graph(size), name=f"ring-{size}"))
        )

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_ring, range(3, 10)))
    with pytest.raises(TypeError, match="must return the new Model"):
        claret.Model.update(path, lambda model: None)
    assert sorted(names(claret.Model.open(path))) == ["graph-0", *(f"ring-{size}" for size in range(3, 10))]
    assert names(reader) == ["graph-0"]


def test_find_agrees_with_the_command(command, patterns, tmp_path):
    model = claret.learn(patterns / "symbols", invariant="rotation")
    model.save(tmp_path / "symbols.claret")
    [found] = model.find(patterns / "schematic.json")
    [line] = command("find", tmp_path / "symbols.claret", patterns / "schematic.json")
    assert len(found.occurrences) > 3
    assert [(each.name, each.mapping) for each in found.occurrences] == [
        (each["pattern"], {pair["learned"]: pair["unknown"] for pair in each["mapping"]})
        for each in line["occurrences"]
    ]
    assert found.occurrences[0].name in "".join(ElementTree.fromstring(found._repr_svg_()).itertext())
    assert pickle.loads(pickle.dumps(model)).find(found.scene)[0].svg() == found.svg()


def test_exact_occurrences_are_those_of_networkx():
    triangle, scene = nx.cycle_graph("abc"), nx.triangular_lattice_graph(3, 3)
    model = claret.learn(triangle)
    found, nothing = model.find([scene, nx.path_graph(5)], exact=True)
    expected = [sorted(clique) for clique in nx.enumerate_all_cliques(scene) if len(clique) == 3]
    assert sorted(sorted(each.mapping.values()) for each in found.occurrences) == sorted(expected)
    assert not found.truncated and not nothing.occurrences
    last_two = pickle.loads(pickle.dumps(found)).occurrences[-2:]
    assert [each.mapping for each in last_two] == [each.mapping for each in found.occurrences][-2:]
    [few] = model.find(scene, exact=True, limit=2)
    assert few.truncated and len(few.occurrences) == 2


def test_explain_gives_the_commands_page(run_command, patterns, tmp_path):
    model, unknown = claret.learn(patterns / "symbols"), patterns / "unknown.jsonl"
    model.save(tmp_path / "symbols.claret")
    run_command(
        "explain", tmp_path / "symbols.claret", unknown, "--limit", 2, "-o", tmp_path / "command.html"
    )
    page = model.explain(unknown, limit=2)
    page.save(tmp_path / "python.html")
    assert (tmp_path / "python.html").read_bytes() == (tmp_path / "command.html").read_bytes()
    assert (page.shown, page.patterns) == (2, 8)
    assert html.unescape(page._repr_html_().split('"')[1]) == page.html
