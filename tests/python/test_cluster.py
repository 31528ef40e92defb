import math
import os
import signal
from pathlib import Path

import claret
import dask.bag
import networkx as nx
import psutil
import pytest
from dask.utils import key_split
from distributed import Client, LocalCluster, get_worker


@pytest.fixture(scope="module")
def client():
    # Without a dashboard the scheduler still serves its health page, by default on a fixed port.
    options = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def model(labelled):
    """A low P0 spreads the probability over all shards, and the copies make ties between them."""
    graphs, labels = labelled
    return claret.learn(graphs[:30] + graphs[:6], labels[:30] + labels[:6], p0=0.02)


@pytest.fixture(scope="module")
def unknown(labelled):
    return labelled[0][:3] + labelled[0][27:]


def exact_parts(answers):
    return [
        [(m.index, m.name, m.classes, m.log_probability, m.similarity, m.pairs) for m in answer.matches]
        for answer in answers
    ]


def shares(answers):
    return [match.probability for answer in answers for match in answer.matches]


def test_the_cluster_is_processes_on_loopback(client):
    workers = set(client.run(os.getpid).values())
    assert len(workers - {os.getpid()}) == 2
    sockets = [each for pid in (os.getpid(), *workers) for each in psutil.Process(pid).net_connections()]
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


def test_a_bag_of_graphs_and_files_is_classified_as_on_one_machine(client, model, unknown, tmp_path):
    claret.write_patterns(unknown, tmp_path / "unknown.jsonl")
    model.save(tmp_path / "model.claret")
    graphs = [*unknown[:3], tmp_path / "unknown.jsonl", nx.node_link_data(unknown[3])]
    expected = model.classify(graphs, top=2)
    for given in (model, tmp_path / "model.claret"):
        bag = claret.dask.classify(given, dask.bag.from_sequence(graphs, npartitions=3), top=2)
        answers = bag.compute(scheduler=client)
        assert [answer.probabilities for answer in answers] == [answer.probabilities for answer in expected]
        assert exact_parts(answers) == exact_parts(expected)


@pytest.mark.parametrize("scheduler", ["synchronous", "threads", "processes"])
def test_dasks_local_schedulers_need_no_cluster(scheduler, model, unknown):
    bag = claret.dask.match(model.shards(2), dask.bag.from_sequence(unknown, npartitions=2).map(nx.Graph))
    assert exact_parts(bag.compute(scheduler=scheduler, num_workers=1)) == exact_parts(model.match(unknown))


@pytest.mark.parametrize("count", [1, 3, 20])
@pytest.mark.parametrize(("exhaustive", "tolerance"), [(True, 1e-4), (False, 0.01)])
def test_shards_match_as_one_machine_does(client, model, unknown, count, exhaustive, tolerance):
    lazy = dask.bag.from_sequence(unknown, npartitions=2).map_partitions(iter)
    bag = claret.dask.match(model.shards(count), lazy, top=4, exhaustive=exhaustive)
    answers, expected = bag.compute(scheduler=client), model.match(unknown, top=4, exhaustive=exhaustive)
    assert exact_parts(answers) == exact_parts(expected)
    assert shares(answers) == pytest.approx(shares(expected), abs=tolerance)
    assert any(0.1 < share < 0.9 for share in shares(expected)), "the sums of the other shards must matter"


def test_a_shard_of_many_weak_matches_has_its_full_weight(client):
    unknown = nx.path_graph(6)
    graphs = [unknown] + [nx.star_graph(30)] * 999 + [nx.path_graph(7)] * 1000
    cost = -claret.learn(graphs, p0=1).match(unknown, top=2)[0].matches[1].log_probability
    shards = claret.learn(graphs, p0=math.log(1000) / cost).shards(2)
    answers = claret.dask.match(shards, dask.bag.from_sequence([unknown])).compute(scheduler=client)
    assert shares(answers) == pytest.approx([0.5], abs=0.01)


def test_a_copy_comes_before_a_look_alike_in_an_earlier_shard(client):
    """The partitions come from smaller sizes, so they cannot tell these two apart."""
    graphs = [nx.path_graph(3) for _ in range(2)]
    graphs[0].add_edge(0, 1, size=1.0)
    graphs[1].add_edge(0, 1, size=1.0 + 1e-3)
    sizes = [nx.Graph([(0, 1, {"size": size})]) for size in (-1.5, 0.5)]
    model = claret.learn(sizes).add(graphs).remove(["graph-0", "graph-1"])
    bag = claret.dask.match(model.shards(2), dask.bag.from_sequence(graphs[1:]), top=2)
    [answer] = bag.compute(scheduler=client)
    assert [(match.index, match.similarity) for match in answer.matches] == [(1, 1), (0, 1)]


def test_a_worker_killed_in_mid_job_changes_nothing(client, model, unknown, tmp_path):
    def die_once(graph):
        """In the first worker that holds results of this job and is given more to do."""
        if any(key_split(key).endswith(("match", "merge", "answers")) for key in list(get_worker().data)):
            try:
                os.symlink(str(os.getpid()), tmp_path / "victim")
            except FileExistsError:
                return graph
            os.kill(os.getpid(), signal.SIGKILL)
        return graph

    first, *others = model.shards(3)
    first.save(tmp_path / "first.claret")
    before = set(client.run(os.getpid).values())
    bag = dask.bag.from_sequence(unknown * 4, partition_size=2).map(die_once)
    answers = claret.dask.match([tmp_path / "first.claret", *others], bag, top=4).compute(scheduler=client)
    victim = int(os.readlink(tmp_path / "victim"))
    assert victim in before - set(client.run(os.getpid).values())
    expected = model.match(unknown * 4, top=4)
    assert exact_parts(answers) == exact_parts(expected)
    assert shares(answers) == pytest.approx(shares(expected), abs=0.01)


def test_a_changed_file_is_read_anew(client, model, unknown, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # the workers stay where they are
    path, bag = Path("model.claret"), dask.bag.from_sequence(unknown[-1:])
    model.save(path)
    kept = client.persist(claret.dask.match(path, bag))
    assert kept.compute(scheduler=client)[0].matches[0].similarity < 1
    claret.Model.update(path, lambda old: old.add(unknown[-1], ["new"]))
    assert claret.dask.match(path, bag).compute(scheduler=client)[0].matches[0].similarity == 1


def test_empty_partitions_and_errors(client, model, unknown, labelled):
    bag = dask.bag.from_sequence(unknown[:2])
    assert claret.dask.match(model.shards(2), bag.filter(lambda _: False)).compute(scheduler=client) == []
    strangers = [claret.learn(labelled[0], seed=seed) for seed in (1, 2)]
    with pytest.raises(claret.UsageError, match="do not share their partitions"):
        claret.dask.match(strangers, bag).compute(scheduler=client)
    with pytest.raises(claret.InputError, match='needs "nodes"'):
        claret.dask.classify(model, dask.bag.from_sequence([{"edges": []}])).compute(scheduler=client)
    with pytest.raises(TypeError, match="expected a Dask bag, not list"):
        claret.dask.classify(model, unknown)
    with pytest.raises(claret.UsageError, match="no shards"):
        claret.dask.match([], bag)
    with pytest.raises(claret.UsageError, match="36 patterns cannot make 37 shards"):
        model.shards(37)
