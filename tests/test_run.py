"""`run` and `status`, as a new user meets them, mistakes included."""

import io
import json
import sys
from pathlib import Path

import pandas as pd
import pytest

from kb.errors import OntogrowError
from ontogrow import KnowledgeBase

EXAMPLES = Path(__file__).parents[1] / "examples"
ONTOLOGY, CORPUS = EXAMPLES / "chest.obo", EXAMPLES / "abstracts.jsonl"
SENTENCE = "Diseases such as velmar rash are rare."


@pytest.fixture
def kb(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("one.obo").write_text("format-version: 1.2\n\n[Term]\nid: EX:1\nname: disease\n")
    Path("one.txt").write_text(SENTENCE)
    Path("empty.txt").touch()
    Path("empty").mkdir()
    return KnowledgeBase()


def rows_of(text):
    return [json.loads(line) for line in text.splitlines()]


def test_the_examples_give_suggestions_with_verbatim_evidence(cli):
    result = cli("run", ONTOLOGY, "--corpus", CORPUS, "--format", "jsonl")
    rows = rows_of(result.stdout)
    documents = {row["id"]: row for row in rows_of(CORPUS.read_text(encoding="utf-8"))}
    for row in rows:
        assert row.keys() >= {"id", "kind", "name", "target", "score", "status", "evidence"}
        assert f"id: {row['target']}\n" in ONTOLOGY.read_text(encoding="utf-8")
        assert row["evidence"]
        for quote in row["evidence"]:
            document = documents[quote["document"]]
            assert quote["method"]
            assert any(quote["sentence"] in document[part] for part in ("title", "text"))
    scores = [row["score"] for row in rows]
    assert scores == sorted(scores, reverse=True)
    assert ("aspiration pneumonia", "pneumonia") in {(row["name"], row["to"]) for row in rows}
    assert result.stderr.endswith("ontogrow serve\n")

    cli("review", "accept", rows[0]["id"])
    (status,) = rows_of(cli("status", "--format", "jsonl").stdout)
    assert (status["terms"], status["documents"], status["accepted"]) == (89, 40, 1)
    assert status["suggestions"] == status["pending"] + 1 == len(rows)


@pytest.mark.parametrize("source", ["one.txt", "-"])
def test_one_term_and_one_sentence(kb, source, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SENTENCE.encode())))
    found = kb.run("one.obo", corpus=source)
    assert found[["name", "target"]].values.tolist() == [["velmar rash", "EX:1"]]


def test_a_data_frame_is_a_corpus(kb):
    frame = pd.DataFrame({"accession": ["A1"], "report": [SENTENCE]})
    found = kb.run("one.obo", corpus=frame, text_columns=["report"], id_column="accession")
    assert found["evidence"][0][0]["document"] == "A1"
    assert kb.read(frame, text_columns=["report"]).duplicates == 1
    assert SENTENCE not in "".join(kb.named_query("runs")["settings"])


@pytest.mark.parametrize(
    ("ontology", "corpus", "message"),
    [
        ("absent.obo", CORPUS, "absent.obo: no such file"),
        (ONTOLOGY, "absent", "absent: no such file or folder"),
        (ONTOLOGY, "empty.txt", "no document with any text"),
        (ONTOLOGY, "empty", "no document with any text"),
        (ONTOLOGY, "-", "no document with any text"),
        (ONTOLOGY, ONTOLOGY, "this is an ontology, not documents"),
        (CORPUS, CORPUS, "this is JSON Lines, not an ontology"),
        ("one.txt", CORPUS, "this is not OBO"),
    ],
)
def test_a_bad_input_leaves_no_folder(kb, ontology, corpus, message, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
    with pytest.raises(OntogrowError, match=message):
        kb.run(ontology, corpus=corpus)
    assert not kb.folder.root.exists()


@pytest.mark.parametrize(
    "command", [["status"], ["learn"], ["suggest"], ["facts"], ["export", "x.owl"], ["unread", "a"]]
)
def test_a_folder_that_is_no_knowledge_base_is_named(kb, command):
    with pytest.raises(OntogrowError, match="empty: there is no knowledge base here"):
        getattr(KnowledgeBase("empty"), command[0])(*command[1:])
    assert not list(Path("empty").iterdir())


def test_a_failed_first_read_leaves_the_users_folder_as_it_was(kb):
    with pytest.raises(OntogrowError):
        KnowledgeBase("empty").read("empty.txt")
    assert not list(Path("empty").iterdir())


def test_a_step_too_early_names_the_one_before(kb):
    kb.read("one.txt")
    before = kb.folder.read().files
    for step in (kb.learn, kb.suggest, lambda: kb.export("x.owl"), lambda: kb.annotate("one.txt")):
        with pytest.raises(OntogrowError, match="`load`"):
            step()
    assert kb.folder.read().files == before
