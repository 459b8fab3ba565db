import polars as pl
import pytest

import loaders.text
from kb.corpus import SHARD_TABLES, Corpus
from kb.errors import OntogrowError
from kb.schema.corpus import DOCUMENTS
from kb.schema.facts import FACT_EVIDENCE, FACT_RELATIONS, FACTS
from kb.schema.suggestions import SUGGESTION_EVIDENCE, SUGGESTIONS
from learners import phrases
from ontogrow.api import KnowledgeBase
from ontogrow.api.reading import ReadResult


@pytest.fixture
def kb(tmp_path):
    return KnowledgeBase(tmp_path / "knowledge")


def contents(kb):
    corpus = Corpus(kb.folder.read())
    return [shard.read(table).rows() for shard in corpus for table in SHARD_TABLES]


def test_the_commands(cli, jsonl):
    result = cli("read", jsonl(a="Velmar rash itches.", b="Cysts grow."))
    assert (result.stdout, result.stderr) == ("", "Read 2 documents of 5 words.\n")
    cli("unread", "a")
    assert cli("documents", "--format", "tsv").stdout.split("\n")[1].startswith("b\t")


def test_duplicates_count_once_and_a_second_read_writes_nothing(kb, jsonl):
    source = jsonl(a="Velmar rash itches.", b="Velmar  rash\r\nitches.")
    assert kb.read(source) == ReadResult(documents=1, words=3, duplicates=1)
    files = kb.folder.read().files
    assert kb.read(source) == ReadResult(documents=0, words=0, duplicates=2)
    assert kb.folder.read().files == files


def test_another_text_under_a_stored_id_is_kept_beside_it(kb, jsonl, caplog):
    for text in ("First.", "Second.", "Third.", "Second."):
        kb.read(jsonl(a=text))
    assert list(kb.documents()["id"]) == ["a", "a~2", "a~3"]
    assert "a~2" in caplog.text


def test_background_documents_are_kept_apart(kb, jsonl):
    kb.read(jsonl(a="Velmar rash itches."))
    kb.read(jsonl(a="Velmar rash itches.", b="Prices rose."), background=True)
    snapshot = kb.folder.read()
    assert Corpus(snapshot).documents["id"].to_list() == ["a"]
    assert [shard.documents.height for shard in Corpus(snapshot, background=True)] == [2]


def test_small_reads_make_the_same_shard_as_one_read(kb, jsonl, cases, tmp_path):
    few = dict(list(cases.items())[:3])
    for name, text in few.items():
        kb.read(jsonl(**{name: text}))
    at_once = KnowledgeBase(tmp_path / "at-once")
    at_once.read(jsonl(**few))
    assert contents(kb) == contents(at_once)


def test_an_interrupted_read_carries_on(kb, jsonl, cases, tiny_shards, monkeypatch, tmp_path):
    source, parse = jsonl(**cases), loaders.text.parse

    def interrupted(documents, parser):
        if any(document.id == "case15" for document in documents):
            raise KeyboardInterrupt
        return parse(documents, parser)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loaders.text, "parse", interrupted)
        kb.read(source)
    assert len(kb.documents()) == 15
    assert kb.read(source).documents == 9
    whole = KnowledgeBase(tmp_path / "whole")
    whole.read(source)
    assert contents(kb) == contents(whole)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [("absent.txt", {}, "absent.txt"), (__file__, {"parser": "spacy"}, "stanza:mimic")],
    ids=["source", "parser"],
)
def test_a_bad_request_changes_nothing(kb, source, options, message):
    with pytest.raises(OntogrowError, match=message):
        kb.read(source, **options)
    assert not kb.folder.root.exists()


def test_sentences_are_fetched_by_their_ids(kb, jsonl, cases, tiny_shards):
    kb.read(jsonl(**cases))
    corpus = Corpus(kb.folder.read())
    found = corpus.map(lambda shard: shard.tokens.filter(word="17").select(shard.sentence_id()), "")
    assert corpus.sentences(pl.concat(found).to_series()).select("document", "text").rows() == [
        ("case17", "Patient 17 had velmar rash."),
        ("case17", "The type 17 cyst grew."),
    ]
    assert corpus.sentences(pl.Series([])).is_empty()


@pytest.mark.parametrize("most", [1000, 12])
def test_common_phrases_are_counted_exactly_even_when_rare_ones_are_forgotten(
    kb, jsonl, cases, tiny_shards, monkeypatch, most
):
    monkeypatch.setattr(phrases, "MAX_COUNTED", most)
    monkeypatch.setattr("learners.counting.BACKLOG", 5)
    kb.read(jsonl(**cases, last="Velmar rashes are worse than the velmar rash."))
    counts = phrases.count_phrases(Corpus(kb.folder.read()))
    assert counts.filter(key="velmar rash").rows() == [("velmar rash", 26)]
    assert counts.height <= most


def test_candidate_names(kb, jsonl):
    kb.read(jsonl(a="We saw severe Crohn's disease of the colon."))
    shard = Corpus(kb.folder.read()).shard(0)
    found = phrases.occurrences(shard, linked=True)
    found = found.with_columns(text=phrases.span_texts(shard, found))
    assert found.filter(~pl.col("linked")).select("text", "whole").rows() == [
        ("severe Crohn's disease", True),
        ("Crohn's disease", False),
        ("disease", False),
        ("colon", True),
    ]
    assert "crohn disease of the colon" in found.filter("linked")["key"]


def test_unreading_leaves_what_reading_the_rest_would(kb, jsonl, cases, tmp_path):
    kb.read(jsonl(**cases))
    assert kb.unread("case0", "case7") == 2
    rest = KnowledgeBase(tmp_path / "rest")
    rest.read(
        jsonl(**{name: text for name, text in cases.items() if name not in ("case0", "case7")})
    )
    assert contents(kb) == contents(rest)


def test_unreading_an_unknown_id_removes_nothing(kb, jsonl):
    kb.read(jsonl(a="Cysts grow."))
    with pytest.raises(OntogrowError, match="'b'"):
        kb.unread("a", "b")
    assert kb.unread("a") == 1
    assert not Corpus(kb.folder.read())
    assert kb.read(jsonl(a="Cysts grow.")).documents == 1


def test_unreading_erases_evidence_and_what_rested_on_it_alone(kb, jsonl):
    secret, other = "Ida Quill has a cyst.", "Cysts grow."
    kb.read(jsonl(a=secret, b=other))
    cited = {"document": ["a", "a", "b"], "sentence": [secret, secret, other]}
    with kb.folder.write() as change:
        for table, columns in (
            (FACTS, {"id": ["lone fact", "fact"]}),
            (FACT_RELATIONS, {"id": ["fact"], "subject": ["lone fact"], "object": ["fact"]}),
            (FACT_EVIDENCE, {"subject": ["lone fact", "fact", "fact"], **cited}),
            (SUGGESTIONS, {"id": ["lone", "both"], "definition": [other, secret]}),
            (SUGGESTION_EVIDENCE, {"subject": ["lone", "both", "both"], **cited}),
        ):
            change.put(table, pl.concat([table.empty(), pl.DataFrame(columns)], how="diagonal"))

    kb.unread("a")
    stored = kb.folder.read()
    assert stored.table(DOCUMENTS)["id"].to_list() == ["b"]
    assert stored.table(FACTS)["id"].to_list() == ["fact"]
    assert stored.table(FACT_RELATIONS).is_empty()
    assert stored.table(SUGGESTIONS).select("id", "definition").rows() == [("both", None)]
    assert stored.table(SUGGESTION_EVIDENCE)["sentence"].to_list() == [other]
    for file in kb.folder.root.rglob("*.parquet"):
        assert "Quill" not in str(pl.read_parquet(file).rows())
