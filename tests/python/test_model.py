import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import claret
import networkx as nx
import numpy as np
import pytest


def test_python_and_the_command_share_model_files(command, patterns, tmp_path):
    command("learn", patterns / "symbols", "-o", tmp_path / "command.claret")
    claret.learn(patterns / "symbols").save(tmp_path / "python.claret")
    assert (tmp_path / "python.claret").read_bytes() == (tmp_path / "command.claret").read_bytes()

    model, unknown = claret.Model.open(tmp_path / "command.claret"), patterns / "unknown.jsonl"
    lines = command("classify", tmp_path / "python.claret", unknown, "--top", 2)
    for answer, line in zip(model.classify(unknown, top=2), lines, strict=True):
        assert (answer.name, answer.label) == (line["name"], line["class"])
        assert answer.probabilities[answer.label] == pytest.approx(
            line["probabilities"][answer.label], abs=1e-3
        )
        assert [match.name for match in answer.matches] == [match["pattern"] for match in line["matches"]]
    assert [model.summary()] == command("info", tmp_path / "python.claret")
    assert [model.evaluate(unknown)] == command("evaluate", tmp_path / "python.claret", unknown)


def test_reports_are_those_of_the_command(command, patterns, tmp_path):
    symbols, unknown = patterns / "symbols", patterns / "unknown.jsonl"
    ours, theirs = tmp_path / "python.html", tmp_path / "command.html"
    figures = claret.cross_validate([symbols, unknown], folds=3, seed=5, rule="sum", report=ours)
    options = "--folds", 3, "--seed", 5, "--rule", "sum", "--report", theirs
    assert [figures] == command("evaluate", symbols, unknown, *options)
    assert ours.read_text() == theirs.read_text()

    model = claret.learn(symbols)
    model.save(tmp_path / "m.claret")
    model.evaluate(unknown, report=ours)
    command("evaluate", tmp_path / "m.claret", unknown, "--report", theirs)
    assert ours.read_text() == theirs.read_text()

    claret.write_patterns(unknown, copy := tmp_path / "copy.jsonl")
    with pytest.raises(claret.UsageError, match="is an input too"):
        model.evaluate(copy, report=copy)


def test_a_damaged_file_is_named(labelled, tmp_path):
    path = tmp_path / "half.claret"
    claret.learn(*labelled).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(claret.InputError, match="half.claret") as caught:
        claret.Model.open(path)
    assert pickle.loads(pickle.dumps(caught.value)).args == caught.value.args


def test_a_pickle_does_not_need_the_file(labelled, tmp_path):
    claret.learn(*labelled).save(tmp_path / "m.claret")
    model = claret.Model.open(tmp_path / "m.claret")
    pickled = pickle.dumps((model, model.match(labelled[0][3])))
    (tmp_path / "m.claret").unlink()
    twin, [answer] = pickle.loads(pickled)
    assert twin.match(labelled[0][3])[0].matches[0].mapping == answer.matches[0].mapping
    assert twin.pattern(-1).name == "graph-35"


def test_several_classes_per_pattern():
    model = claret.learn([nx.cycle_graph(5), nx.star_graph(5)], [["round", "small"], "spiky"])
    assert model.classes == ["round", "small", "spiky"]
    assert model.match(nx.cycle_graph(5))[0].matches[0].classes == ["round", "small"]


def test_a_match_draws_itself_and_names_stay_text():
    graph = nx.path_graph(3)
    graph.name = "<script>&"
    [answer] = claret.learn([graph, nx.star_graph(4)]).match(graph, top=2)
    texts = [
        list(ElementTree.fromstring(each._repr_svg_()).itertext()) for each in (answer.matches[0], answer)
    ]
    assert all(any(graph.name in text for text in picture) for picture in texts)
    assert [any("graph-1" in text for text in picture) for picture in texts] == [False, True]
    assert ElementTree.fromstring(claret.learn(graph).match(graph, top=0)[0].svg()).tag.endswith("svg")


def test_rejection(labelled):
    model = claret.learn(*labelled, rule="sum")
    assert model.classify(nx.complete_graph(12))[0].label is not None
    assert model.classify(nx.complete_graph(12), min_fit=0.5)[0].label is None
    for options in ({"top": -1}, {"min_fit": 2}, {"threads": 0}):
        with pytest.raises(claret.UsageError, match=next(iter(options))):
            model.classify([], **options)


def test_an_estimate_does_not_pass_for_exact():
    model, dense = (
        claret.learn([nx.star_graph(5), nx.path_graph(5)], ["star", "path"]),
        nx.complete_graph(300),
    )
    assert model.classify(dense, top=0)[0].truncated
    with pytest.warns(claret.ClaretWarning, match="estimates"):
        model.probabilities(dense)


def test_graphs_without_a_learned_attribute_draw_a_warning():
    model = claret.learn([{"nodes": [{"mass": 1}]}, {"nodes": [{"mass": 9}]}], ["light", "heavy"])
    with pytest.warns(claret.ClaretWarning, match='"mass", which no part'):
        model.classify({"nodes": [{"Mass": 1}]})


def test_threads_share_a_model(labelled):
    model = claret.learn(*labelled)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(model.probabilities, [labelled[0]] * 16))
    assert all(np.array_equal(result, model.probabilities(labelled[0])) for result in results)


@pytest.mark.parametrize("threads", [None, 1])
def test_ctrl_c_stops_learning_and_other_threads_run_meanwhile(threads):
    """The thread can signal only while the GIL is free. Signals that wait for a call to end merge."""
    read, ended, heard = threading.Event(), threading.Event(), []
    sample = claret.read_patterns(nx.gnm_random_graph(40, 80, seed=seed) for seed in range(50))

    def graphs():
        yield from sample * 200
        read.set()

    def keep_pressing_ctrl_c():
        read.wait()
        while not ended.wait(0.01):
            signal.raise_signal(signal.SIGINT)

    def stop_at_the_fourth(number, frame):
        heard.append(number)
        if len(heard) == 4:
            raise KeyboardInterrupt

    previous = signal.signal(signal.SIGINT, stop_at_the_fourth)
    presser = threading.Thread(target=keep_pressing_ctrl_c)
    presser.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            claret.learn(graphs(), [index % 7 for index in range(10_000)], threads=threads)
    finally:
        ended.set()
        read.set()
        presser.join()
        signal.signal(signal.SIGINT, previous)


def test_an_interrupted_fit_keeps_the_old_model(labelled):
    def interrupted():
        yield labelled[0][0]
        raise KeyboardInterrupt

    classifier = claret.ClaretClassifier().fit(*labelled)
    with pytest.raises(KeyboardInterrupt):
        classifier.fit(interrupted(), ["x", "y"])
    assert classifier.score(*labelled) == 1


def test_importing_loads_no_large_package():
    code = "import claret, sys; print(*{'numpy', 'sklearn', 'pandas', 'networkx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""
