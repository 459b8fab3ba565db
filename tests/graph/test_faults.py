"""After kill -9 or a full disk, a knowledge base is as it was before or after, never between."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from ontogrow import KnowledgeBase
from tests.graph.samples import ORGANS, ask, tree, write

pytestmark = pytest.mark.skipif(os.name == "nt", reason="uses POSIX signals and limits")

SIZES = "MATCH (o:Ontology) WITH count(o) AS n MATCH (:Term)-[r:IS_A]->() RETURN n, count(r)"
BEFORE, AFTER = [[1, 4]], [[2, 3004]]


@pytest.fixture
def loading(base, tmp_path):
    """The command that adds a second ontology to a knowledge base."""
    base.load(write(tmp_path / "org.obo", *ORGANS))
    source = write(tmp_path / "ex.obo", *tree("EX", "thing", 3000))
    return [sys.executable, "-m", "ontogrow", "--kb", base.folder.root, "load", source]


@pytest.mark.parametrize("sign", ["store/*EX-names*", "graph/.*", "graph/[en]*"])
def test_kill(base, loading, sign):
    def signs():
        return set(base.folder.root.glob(sign))

    earlier = signs()
    process = subprocess.Popen(loading, stdout=subprocess.DEVNULL)
    while process.poll() is None and not signs() - earlier:
        time.sleep(0.001)
    process.kill()
    process.wait()
    assert ask(base, SIZES) == (BEFORE if len(base.ontologies()) == 1 else AFTER)
    base.load(loading[-1])
    assert ask(base, SIZES) == AFTER
    assert not list(base.folder.root.glob("graph/.*"))


@pytest.mark.parametrize("address", [None], indirect=True)
@pytest.mark.parametrize("room", [2**13, 2**18, 2**20])
def test_full_disk(base, loading, room):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    result = subprocess.run(loading, preexec_fn=limit, capture_output=True, text=True)
    assert (result.returncode, result.stderr[:6]) == (1, "Error:"), result.stderr
    assert ask(base, SIZES) == BEFORE
    base.load(loading[-1])
    assert ask(base, SIZES) == AFTER


def test_two_writers_at_once(base, loading, tmp_path):
    other = shutil.copy(loading[-1], tmp_path / "same.obo")
    processes = [
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        for command in (loading, [*loading[:-1], other])
    ]
    for process in processes:
        errors = process.communicate()[1]
        assert process.returncode == 0 or "Another command is writing" in errors
    assert ask(KnowledgeBase(base.folder.root), SIZES) == AFTER
