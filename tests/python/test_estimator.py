import copy
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from claret import ClaretClassifier, InputError, UsageError, learn
from sklearn.base import clone, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import estimator_checks


@pytest.fixture(scope="module")
def fitted(labelled):
    return ClaretClassifier().fit(*labelled)


def one_part_graphs(rows):
    return [{"nodes": [{"row": row}]} for row in np.asarray(rows, dtype=float)]


class OnRows(ClaretClassifier):
    """scikit-learn's checks feed arrays of numbers, so this takes each row as a graph."""

    def fit(self, X, y=None):
        return super().fit(one_part_graphs(X), y)

    def fit_transform(self, X, y=None):
        return self.fit(X, y).transform(X)

    def predict_proba(self, X):
        return super().predict_proba(one_part_graphs(X))

    def transform(self, X):
        return super().transform(one_part_graphs(X))

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.no_validation = tags.input_tags.two_d_array = True
        tags.input_tags.one_d_array = tags.input_tags.dict = tags.input_tags.string = False
        return tags


def test_scikit_learns_own_checks():
    results = estimator_checks.check_estimator(OnRows(), on_fail=None, on_skip=None)
    failures = [result for result in results if result["status"] == "failed"]
    assert len(results) > 40
    for failure in failures:  # graphs are never sparse matrices, and have no number of features
        assert "sparse" in failure["check_name"] or "number of features" in str(failure["exception"])


def test_labels_keep_their_type_and_order(fitted, labelled):
    graphs, labels = labelled
    assert is_classifier(fitted)
    assert fitted.classes_.tolist() == [-1, 2, 10]
    assert fitted.predict(graphs).tolist() == labels
    probabilities = fitted.predict_proba(graphs)
    assert fitted.classes_[probabilities.argmax(axis=1)].tolist() == labels
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-6)


@pytest.mark.parametrize(
    "pair", [(True, False), (1.0, 2.0), ("é", ""), (" a", "a"), ("1", "1.0"), (2**62 + 1, 2**62)]
)
def test_kinds_of_label(pair):
    graphs = [nx.cycle_graph(6), nx.star_graph(6)]
    assert ClaretClassifier().fit(graphs, pair).predict(graphs).tolist() == list(pair)


@pytest.mark.parametrize("labels", [[0.5, 1.7], [1, np.nan], [[0, 1], [1, 0]], ["a"], ["a", "b", "c"]])
def test_bad_labels_are_refused(labels):
    with pytest.raises(ValueError):
        ClaretClassifier().fit([nx.path_graph(2), nx.path_graph(3)], labels)


@pytest.mark.parametrize("fit", [ClaretClassifier().fit, learn])
@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([1, None], "is missing"),
        (np.array([1, np.nan]), "is missing"),
        (["a", np.nan], "is missing"),
        (pd.Series([1, None], dtype="Int64"), "is missing"),
        (np.array([1, 0.25], dtype=np.float32), "is 0.25, but .* not continuous values"),
    ],
)
def test_a_bad_label_is_named_by_its_graph(fit, labels, cause):
    with pytest.raises(InputError, match=f"graph 1: its class {cause}"):
        fit([nx.path_graph(2), nx.path_graph(3)], labels)


def test_fit_alters_no_parameter_and_clone_forgets_the_model(labelled):
    parameters = {"invariant": ["scale", "rotation"], "ignore": ("size",), "p0": 40, "n_jobs": None}
    classifier = ClaretClassifier(**copy.deepcopy(parameters)).fit(*labelled)
    assert parameters.items() <= clone(classifier).get_params().items()
    assert classifier.model_.summary()["p0"] == 40
    for method in ("predict", "predict_proba", "transform", "match", "score"):
        with pytest.raises(NotFittedError):
            getattr(clone(classifier), method)(labelled[0])


@pytest.mark.parametrize(
    ("parameters", "word"),
    [
        ({"rule": "best"}, "rule"),
        ({"p0": -1}, "P0"),
        ({"invariant": "spin"}, "spin"),
        ({"ignore": "hue"}, "hue"),
        ({"random_state": -1}, "random_state"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_bad_parameters_are_named_by_fit(parameters, word, labelled):
    classifier = ClaretClassifier(**parameters)
    with pytest.raises(UsageError, match=word):
        classifier.fit(*labelled)


def test_pickles_before_and_after_fitting(fitted, labelled):
    assert pickle.loads(pickle.dumps(ClaretClassifier(rule="sum"))).rule == "sum"
    for twin in (pickle.loads(pickle.dumps(fitted)), copy.deepcopy(fitted)):
        assert np.array_equal(twin.predict_proba(labelled[0]), fitted.predict_proba(labelled[0]))


def test_a_parallel_grid_search_over_a_pipeline(labelled):
    pipeline = make_pipeline(FunctionTransformer(), ClaretClassifier())
    grid = {"claretclassifier__rule": ["sum", "weighted"]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise").fit(*labelled)
    assert search.best_score_ > 0.9


def test_other_meta_estimators(labelled):
    assert cross_val_predict(ClaretClassifier(), *labelled, cv=2, method="predict_proba").shape == (36, 3)
    assert CalibratedClassifierCV(ClaretClassifier(), cv=2).fit(*labelled).score(*labelled) > 0.9


def test_counts_feed_another_estimator(fitted, labelled):
    graphs, labels = labelled
    counts = fitted.transform(graphs)
    assert counts.shape == (len(graphs), fitted.model_.summary()["partitions"])
    assert counts.has_canonical_format and counts.data.min() >= 1
    assert (ClaretClassifier().fit_transform(iter(graphs), labels) != counts).nnz == 0
    pipeline = make_pipeline(ClaretClassifier(), LogisticRegression(max_iter=1000))
    assert cross_val_score(pipeline, graphs, labels, cv=2, error_score="raise").min() > 0.8


def test_feature_names_describe_their_columns():
    plain, marked = nx.path_graph(4), nx.path_graph(4)
    nx.set_node_attributes(plain, "tin", "metal")
    nx.set_node_attributes(marked, "gold", "metal")
    classifier = ClaretClassifier().fit([plain, marked] * 5, [0, 1] * 5)
    names, counts = classifier.get_feature_names_out(), classifier.transform([plain, marked])
    assert len(set(names)) == counts.shape[1]
    golden = [column for column, name in enumerate(names) if "metal=gold" in name]
    assert counts[0, golden].sum() == 0 < counts[1, golden].sum()


def test_containers_of_graphs(fitted, labelled):
    graphs, labels = labelled
    array = np.fromiter(graphs, dtype=object)
    series = pd.Series(array, index=range(100, 136))
    for container in (tuple(graphs), iter(graphs), array, array[:, None], series, series.to_frame()):
        assert fitted.predict(container).tolist() == labels
    assert fitted.predict([]).shape == (0,) and fitted.transform([]).shape[0] == 0
    with pytest.raises(TypeError, match="one column of graphs"):
        fitted.predict(np.zeros((3, 2)))


def test_one_graph_is_not_taken_for_its_nodes(fitted, labelled):
    graph, label = labelled[0][0], labelled[1][0]
    assert fitted.predict(graph).tolist() == fitted.predict(nx.node_link_data(graph)).tolist() == [label]
    with pytest.raises(InputError, match="there are 1 graphs, but classes for 2"):
        ClaretClassifier().fit(nx.path_graph(2), ["a", "b"])


def test_answers_depend_on_neither_batch_nor_threads(fitted, labelled):
    graphs = labelled[0]
    expected = fitted.predict_proba(graphs)
    assert np.array_equal(np.vstack([fitted.predict_proba(graph) for graph in graphs]), expected)
    assert np.array_equal(fitted.predict_proba(graphs * 40)[-36:], expected)
    assert np.array_equal(ClaretClassifier(n_jobs=1).fit(*labelled).predict_proba(graphs), expected)


def test_the_graphs_own_classes(labelled):
    graphs = [nx.Graph(graph, shape=label) for graph, label in zip(*labelled, strict=True)]
    classifier = ClaretClassifier(class_from="shape").fit(graphs)
    assert classifier.classes_.tolist() == ["-1", "10", "2"]
    graphs[0].graph["shape"] = 10
    assert classifier.score(graphs) == 35 / 36


def test_only_counting_can_do_without_classes(labelled):
    classifier = ClaretClassifier()
    with pytest.raises(InputError, match="requires y to be passed"):
        classifier.fit(labelled[0])
    assert not hasattr(classifier, "model_")
    assert classifier.fit_transform(labelled[0]).shape[0] == 36
    assert classifier.match(labelled[0][4])[0].matches[0].index == 4
    with pytest.raises(InputError, match="without classes"):
        classifier.predict(labelled[0])


def test_one_example_is_enough():
    classifier = ClaretClassifier().fit(nx.path_graph(3), ["only"])
    assert classifier.predict_proba([nx.Graph(), nx.complete_graph(5)]).tolist() == [[1], [1]]
    assert len(classifier.match(nx.path_graph(4), top=5)[0].matches) == 1
