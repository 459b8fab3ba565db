"""Ctrl-C, kill -9 and a full disk lose nothing that was stored, and the next run carries on.

`load` has its own tests, beside those of the graph.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from kb.decisions import DecisionStore
from kb.evidence import CHECKPOINTS
from ontogrow import KnowledgeBase

pytestmark = pytest.mark.skipif(os.name == "nt", reason="uses POSIX signals and limits")

SEEDS = Path(__file__).parents[2] / "examples" / "seeds.tsv"
MANIFEST = "*/ontogrow.json"


def reads(kb):
    kb.read("new.txt")
    return kb.status().documents == 41


def learns(kb):
    return "drug" in set(kb.learn(seeds=SEEDS)["category"])


def suggests(kb):
    before = kb.status().suggestions
    return 0 < len(kb.suggest(method="patterns")) < before


def unreads(kb):
    return kb.unread("invented:03") == 1 and kb.status().documents == 39


def reviews(kb):
    kb.reject(kb.suggestions()["id"][1], reviewer="tester")
    return (kb.status().accepted, kb.status().rejected) == (1, 1)


def exports(kb):
    assert Path("grown.obo").read_text() == "an earlier export"
    return "CHEST:NEW0000001" in kb.export("grown.obo")[0].read_text()


def dumps(kb):
    assert not Path("dumped").exists()
    kb.dump("dumped")
    return sorted(os.listdir("dumped")) == sorted(os.listdir("backup"))  # noqa: PTH208


def restores(kb):
    restored = KnowledgeBase("restored")
    assert not restored.folder.exists()
    restored.restore("backup")
    return stored(restored)[1:] == stored(kb)[1:]


# Each command, the step before which it is stopped, and its next run.
COMMANDS = {
    "read": (["read", "new.txt"], MANIFEST, reads),
    "learn": (["learn", "--seeds", SEEDS], "*.lbug", learns),  # after its checkpoints
    "suggest": (["suggest", "--method", "patterns"], MANIFEST, suggests),
    "unread": (["unread", "invented:03"], "*.lbug", unreads),
    "review": (["review", "reject", "{second}"], "COMMIT", reviews),
    "export": (["export", "grown.obo"], "*/grown.obo", exports),
    "dump": (["dump", "dumped"], "*dumped", dumps),
    "restore": (["--kb", "restored", "restore", "backup"], MANIFEST, restores),
}


def stored(kb):
    snapshot = kb.folder.read()
    entries = [entry for entry in snapshot.files if not entry.startswith(CHECKPOINTS)]
    contents = {entry: snapshot.path(entry).read_bytes() for entry in entries}
    return [snapshot.settings, contents, DecisionStore(snapshot.root).history().rows()]


def fill_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))


def suffer(fault, arguments, step):
    if fault == "full disk":
        command, limit = [sys.executable, "-B", "-m", "ontogrow"], fill_disk
    else:
        command, limit = [sys.executable, Path(__file__).parent / "signalled.py", fault, step], None
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}  # more would only spin on so little
    return subprocess.run(
        [*command, *arguments], preexec_fn=limit, env=one_thread, capture_output=True, text=True
    )


@pytest.mark.parametrize("command", COMMANDS)
def test_three_faults_and_then_a_good_run(kb, command, tmp_path):
    arguments, step, carries_on = COMMANDS[command]
    second = kb.suggestions()["id"][1]
    arguments = [second if word == "{second}" else word for word in arguments]
    before = stored(kb)
    for fault, code, message in [
        ("full disk", 1, "Error: "),
        ("SIGINT", 130, "Interrupted. "),
        ("SIGKILL", -signal.SIGKILL, None),
    ]:
        result = suffer(fault, arguments, step)
        assert result.returncode == code, result.stderr
        if message:
            assert result.stderr.splitlines()[-1].startswith(message), result.stderr
            assert "Traceback" not in result.stderr
        assert stored(kb) == before, fault

    assert carries_on(kb)
    assert not list(tmp_path.rglob(".*")), "drafts were left"
    drawn = kb.query("MATCH (s:Suggestion) RETURN count(s) AS n")["n"][0]
    assert drawn == kb.status().suggestions
