import os
import shutil
import subprocess
from pathlib import Path

import polars as pl
import pytest

from kb.decisions import DecisionStore
from kb.schema import EVIDENCE_COLUMNS
from kb.schema.facts import FACT_EVIDENCE, FACT_RELATIONS, FACTS
from kb.schema.suggestions import SUGGESTION_EVIDENCE
from ontogrow.api import KnowledgeBase

HERE = Path(__file__).parent
ORCID = "https://orcid.org/0000-0000-0000-0000"
SENTENCE = "The patient in bed 7 had a velmar tuft cell."
CHANGES = [
    {
        "id": "t1",
        "kind": "term",
        "term": "EX:NEW0000001",
        "name": "velmar tuft cell",
        "parents": ["EX:0000002"],
        "definition": 'A velmar cell with a "tuft" & a <tip>.',
        "documents": ["PMID:1", "ward notes/a,b.txt"],
    },
    {
        "id": "s1",
        "kind": "synonym",
        "term": "EX:0000002",
        "name": "brush cell",
        "scope": "narrow",
        "relation": "synonym",
    },
    {
        "id": "e1",
        "kind": "edge",
        "term": "EX:0000002",
        "relation": "part_of",
        "parents": ["EX:0000004"],
    },
]


@pytest.fixture(scope="session")
def accept():
    def record(kb, *changes):
        usual = {
            "status": "accepted",
            "ontology": "EX",
            "relation": "is_a",
            "parents": [],
            "name": "velmar cell",
        }
        usual |= {
            "reviewer": "curator",
            "contributor": ORCID,
            "documents": ["PMID:1"],
            "methods": [],
        }
        with DecisionStore(kb.folder.root).editing() as ledger:
            for change in changes or CHANGES:
                ledger.record(usual | change)
        return kb

    return record


@pytest.fixture
def loaded(tmp_path):
    """Make a knowledge base from file names and their text; by default, the small ontology."""

    def load(files=None):
        for name, text in (files or {"ex.obo": (HERE / "ex.obo").read_text()}).items():
            (tmp_path / name).write_bytes(text.encode())
            KnowledgeBase(tmp_path / "knowledge").load(tmp_path / name)
        return KnowledgeBase(tmp_path / "knowledge")

    return load


@pytest.fixture(scope="session")
def grown(tmp_path_factory, accept):
    """The small ontology with a new term, synonym and edge, and two facts. Only read it."""
    kb = KnowledgeBase(tmp_path_factory.mktemp("grown"))
    kb.load(HERE / "ex.obo")

    def rows(columns, *records):
        return pl.DataFrame(records, schema=columns)

    fact = {"category": "EX:0000002", "confidence": 0.9, "iteration": 1, "is_seed": False}
    seen = {"document": "PMID:2", "sentence": SENTENCE}
    pair = {
        "id": "r1",
        "subject": "f1",
        "relation": "lies beside",
        "object": "f2",
        "confidence": 0.5,
    }
    with kb.folder.write() as change:
        facts = [{"id": "f1", "name": "club cell", **fact}, {"id": "f2", "name": "=2+2", **fact}]
        change.put(FACTS, rows(FACTS.columns, *facts))
        change.put(FACT_RELATIONS, rows(FACT_RELATIONS.columns, pair))
        change.put(FACT_EVIDENCE, rows(EVIDENCE_COLUMNS, {"subject": "f1", **seen}))
        change.put(
            SUGGESTION_EVIDENCE,
            rows(EVIDENCE_COLUMNS, {"subject": "t1", **seen}, {"subject": "s1", **seen}),
        )
    return accept(kb)


@pytest.fixture(scope="session")
def robot(missing):
    """Run ROBOT, which reads and writes with OWLAPI, as Protégé does."""
    jars = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "ontogrow-tests", "robot")
    if not shutil.which("java") or not any(jars.glob("robot-command*.jar")):
        missing("ROBOT needs Java and tests/exports/java/fetch")

    def run(*arguments):
        command = [
            "java",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            f"{jars}/*",
            "org.obolibrary.robot.CommandLineInterface",
        ]
        result = subprocess.run([*command, *map(str, arguments)], capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return run
