import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from operator import attrgetter
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

from kb import workers
from kb.corpus import SHARD_TABLES, Corpus
from kb.errors import OntogrowError
from learners.phrases import count_phrases
from ontogrow.api import KnowledgeBase

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def cluster():
    """A scheduler with no workers."""
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as scheduler:
        yield scheduler


@contextmanager
def running_workers(cluster, folder, count):
    """Worker processes that nothing restarts."""
    command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
    command += ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--host", "127.0.0.1"]
    processes = [subprocess.Popen(command, cwd=folder) for _ in range(count)]
    try:
        with Client(cluster, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)
        yield processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def two_workers(cluster, tmp_path):
    with running_workers(cluster, tmp_path, 2) as processes:
        yield processes


def test_a_cluster_gives_the_local_result_even_if_a_worker_is_killed(
    cluster, two_workers, jsonl, cases, tiny_shards, tmp_path
):
    address, source = cluster.scheduler_address, jsonl(**cases)
    local = KnowledgeBase(tmp_path / "local")
    remote = KnowledgeBase(tmp_path / "remote", scheduler=address)
    assert remote.read(source) == local.read(source)
    here, there = Corpus(local.folder.read()), Corpus(remote.folder.read(), scheduler=address)
    assert len(here) == len(there) == 8
    for ours, theirs in zip(here, there, strict=True):
        assert all(ours.read(table).equals(theirs.read(table)) for table in SHARD_TABLES)
    assert sorted(count_phrases(there).rows()) == sorted(count_phrases(here).rows())

    with pytest.raises(ValueError, match="'x'"):
        list(workers.spread(partial(int, base=2), ["1", "x"], address))

    def tokens():
        yield from here
        two_workers[0].send_signal(signal.SIGKILL)  # while it holds work and results
        yield from here

    found = workers.spread(attrgetter("tokens"), tokens(), address)
    assert [rows.rows() for rows in found] == [shard.tokens.rows() for shard in here] * 2
    assert [process.poll() for process in two_workers] == [-signal.SIGKILL, None]


def test_every_stage_runs_on_a_cluster(cluster, two_workers, tmp_path):
    def results(folder, scheduler):
        kb = KnowledgeBase(tmp_path / folder, scheduler=scheduler)
        suggestions = kb.run(EXAMPLES / "chest.obo", corpus=EXAMPLES / "abstracts.jsonl")
        frames = (suggestions, kb.facts(), kb.annotate(EXAMPLES / "abstracts.jsonl"))
        assert all(len(frame) for frame in frames)
        return [frame.to_json(double_precision=6) for frame in frames]

    assert results("remote", cluster.scheduler_address) == results("local", None)


def test_a_worker_with_another_release_is_refused(cluster, tmp_path):
    other = tmp_path / "ontogrow-0.0.1.dist-info"
    other.mkdir()
    (other / "METADATA").write_text("Name: ontogrow\nVersion: 0.0.1\n")
    with (
        running_workers(cluster, tmp_path, 1),
        pytest.raises(OntogrowError, match="Install ontogrow"),
    ):
        list(workers.spread(len, ["a"], cluster.scheduler_address))


def test_a_scheduler_with_no_workers_is_named(cluster, monkeypatch):
    monkeypatch.setattr(workers, "WORKER_WAIT_SECONDS", 0.1)
    with pytest.raises(OntogrowError, match="has no workers"):
        list(workers.spread(len, ["a"], cluster.scheduler_address))


def test_an_address_that_is_no_scheduler_is_named(jsonl, tmp_path):
    with pytest.raises(OntogrowError, match="No Dask scheduler answers at nonsense://here"):
        KnowledgeBase(tmp_path / "knowledge", scheduler="nonsense://here").read(jsonl(a="Cysts."))
    assert not (tmp_path / "knowledge").exists()
