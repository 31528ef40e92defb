import math
import pickle

import claret
import numpy as np
import pandas as pd
import pytest
from claret import maxent, net
from claret.cases import Case, diagnose
from scipy.sparse import csr_array


def test_cases_in_memory_equal_the_commands(command, patterns):
    table = [
        Case("yeast", {"flat": 1, "sour": 0, "pale": 0.5}, 4),
        Case("proof", {"flat": 1, "sour": 1}, 3),
        Case("oven", {"flat": 0, "pale": 1}, 2),
        Case(["proof", "oven"], {"flat": 1, "sour": (1, 0.8), "pale": 1}),
    ]
    files = patterns / "cases/bread.csv", patterns / "cases/loaf.csv"
    [expected] = command("cases", *files, "-c", 0.1, "--boost", "exact")
    options = {"cap": 0.1, "boost": "exact"}
    assert vars(diagnose(table, {"flat": True, "sour": 0.9}, **options)) == expected
    assert vars(diagnose(*files, **options)) == expected
    with pytest.raises(claret.InputError, match="burnt"):
        diagnose(table, {"burnt": 1})
    with pytest.raises(claret.UsageError, match="boost"):
        diagnose(table, boost="more")


@pytest.mark.parametrize("form", [list, np.array, csr_array, pd.DataFrame])
def test_maxent_finds_the_log_odds_of_independent_features(form):
    result = maxent.fit(form([[0, 0], [0, 1], [1, 0], [1, 1]]), [1, 3, 2, 6])
    assert list(result.parameters.values()) == pytest.approx([math.log(2), math.log(3)], abs=1e-6)
    assert result.converged and result.kl == pytest.approx(0, abs=1e-9)


def test_maxent_files_equal_the_command(command, patterns):
    events, candidates = patterns / "maxent/cafe.events", patterns / "maxent/cafe.candidates"
    [expected] = command(
        "maxent", events, "--candidates", candidates, "--add", 2, "--method", "iis", "--kl-min", 0.01
    )
    result = maxent.fit(events, candidates=candidates, add=2, method="iis", kl_min=0.01)
    assert vars(result) == {**expected, "converged": True}


@pytest.mark.parametrize(
    "arguments",
    [
        ([[0], [-1]],),
        ([[0], [0.5]],),
        ([[0], [np.nan]],),
        ([0, 1],),
        ([[0], [1]], [1]),
        ([[0], [1]], [1, 0.5]),
    ],
)
def test_maxent_refuses_bad_events(arguments):
    with pytest.raises(claret.InputError):
        maxent.fit(*arguments)


def test_a_data_frame_gives_the_network_of_its_file(patterns, tmp_path):
    path = patterns / "net/commute.csv"
    frame = pd.read_csv(path)
    expected = net.learn(path)
    for variant in (frame, frame.convert_dtypes(), frame.astype({"sleep": "float32", "weather": "category"})):
        assert net.learn(variant).to_text() == expected.to_text()
    expected.save(tmp_path / "net.json")
    for twin in (net.Network.open(tmp_path / "net.json"), pickle.loads(pickle.dumps(expected))):
        assert twin.score(frame).sum() == pytest.approx(expected.score(path).sum())


def test_levels_and_row_labels_come_back_as_given():
    codes = np.arange(90) % 3
    frame = pd.DataFrame(
        {"code": pd.Categorical(codes), "big": codes == 2, 7: codes * 10.5}, index=range(5, 95)
    )
    network = net.learn(frame)
    assert network.predict(frame.drop(columns="big"), "big").prediction.equals(frame.big.rename("prediction"))
    assert network.predict(frame, "code").prediction.tolist() == codes.tolist()
    assert list(network.predict(frame, "7")) == ["prediction", "sd"]
    with_gaps = frame.assign(code=np.where(codes == 0, np.nan, codes))
    assert network.score(with_gaps)[codes > 0].equals(network.score(frame)[codes > 0])
    sample = network.sample(50, seed=1)
    assert sample.big.dtype == bool and set(sample.code) == {0, 1, 2}
    with pytest.warns(claret.ClaretWarning, match="unseen"):
        network.score(frame.assign(code=9))


def test_net_errors_name_the_column():
    with pytest.raises(claret.InputError, match='"mass": row 2'):
        net.learn(pd.DataFrame({"mass": [1.0, np.inf]}))
    with pytest.raises(claret.UsageError, match="colour"):
        net.learn(pd.DataFrame({"mass": [1.0, 2.0]}), ignore="colour")
