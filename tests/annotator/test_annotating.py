import io
import json
import shutil
from functools import partial

import polars as pl
import pytest
from lxml import etree

from kb.errors import OntogrowError
from kb.schema.facts import FACTS, USER_CATEGORIES
from kb.schema.suggestions import SUGGESTIONS
from loaders.text.batches import in_batches
from ontogrow import KnowledgeBase

ONTOLOGY = """format-version: 1.2

[Term]
id: EX:1
name: velmar rash

[Term]
id: EX:2
name: rash

[Term]
id: EX:3
name: velmar pox
is_obsolete: true
"""
DOCUMENTS = [
    {"id": "a", "title": "Velmar rash in twins", "text": "No velmar pox.\r\nBut a velmar rash."},
    {"id": "b", "title": "", "text": "Nothing."},
]


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("annotating")
    (folder / "ex.obo").write_text(ONTOLOGY)
    (folder / "other.obo").write_text("[Term]\nid: OTHER:1\nname: twin\n")
    (folder / "documents.jsonl").write_text("\n".join(map(json.dumps, DOCUMENTS)))
    KnowledgeBase(folder / "knowledge").load(folder / "ex.obo", folder / "other.obo")
    return folder


@pytest.fixture
def kb(loaded, tmp_path, monkeypatch):
    shutil.copytree(loaded, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return KnowledgeBase("knowledge")


def written(kb, source, format):
    file = io.BytesIO()
    kb.write_annotations(file, source, format=format, ontologies=["EX"])
    return file.getvalue()


def test_the_command_lists_json_lines(kb, cli):
    listed = cli("annotate", "documents.jsonl", "--format", "jsonl", "--ontology", "ex").stdout
    same = {"document": "a", "term": "EX:1", "name": "velmar rash", "ontology": "EX"}
    assert [json.loads(line) for line in listed.splitlines()] == [
        same | {"field": "title", "start": 0, "end": 11, "text": "Velmar rash", "match": "name"},
        same | {"field": "text", "start": 22, "end": 33, "text": "velmar rash", "match": "name"},
    ]
    assert not kb.folder.read().entries("corpus/")


def test_the_command_shows_a_table(kb, cli):
    shown = cli("annotate", "documents.jsonl", "--all").stdout
    assert "EX:2" in shown
    assert "OTHER:1" in shown


def test_plain_strings(kb):
    found = kb.annotate_text(["Nothing.", None, "A rash."])
    assert found[["document", "start", "end", "term"]].to_numpy().tolist() == [[2, 2, 6, "EX:2"]]
    assert kb.annotate_text("A velmar rash.")["term"].tolist() == ["EX:1"]
    assert kb.annotate_text([]).empty


def test_a_frame_goes_to_annotate_and_not_to_annotate_text(kb):
    frame = pl.DataFrame({"rash": ["A55"], "findings": ["A velmar rash."]}).to_pandas()
    assert kb.annotate(frame)[["document", "term"]].to_numpy().tolist() == [["frame#0", "EX:1"]]
    with pytest.raises(OntogrowError, match="Give one column"):
        kb.annotate_text(frame)


def test_what_is_no_text_is_not_taken_for_an_empty_one(kb):
    assert kb.annotate_text("\ud800 A rash.")["start"].tolist() == [4]
    with pytest.raises(OntogrowError, match="Text 1 is of the type bytes"):
        kb.annotate_text(["A rash.", b"A rash."])


def test_tsv_has_one_header_whatever_the_batches(kb, monkeypatch):
    monkeypatch.setattr("loaders.text.batches.in_batches", partial(in_batches, characters=1))
    assert len(list(kb.iter_annotations("documents.jsonl"))) == 2
    lines = written(kb, "documents.jsonl", "tsv").decode().splitlines()
    assert [line.split("\t")[1] for line in lines] == ["field", "title", "text"]


def test_pubtator_counts_the_title_and_reads_back(kb, tmp_path):
    content = written(kb, "documents.jsonl", "pubtator")
    assert content.decode() == (
        "a|t|Velmar rash in twins\n"
        "a|a|No velmar pox.  But a velmar rash.\n"
        "a\t0\t11\tVelmar rash\tEX\tEX:1\n"
        "a\t43\t54\tvelmar rash\tEX\tEX:1\n"
        "\n"
        "b|t|\n"
        "b|a|Nothing.\n"
        "\n"
    )
    (tmp_path / "again.txt").write_bytes(content)
    assert written(kb, "again.txt", "pubtator") == content


def test_bioc_locations_slice_their_passages(kb):
    annotations = etree.fromstring(written(kb, "documents.jsonl", "bioc")).findall(".//annotation")
    assert len(annotations) == 2
    for annotation in annotations:
        passage, location = annotation.getparent(), annotation.find("location")
        start = int(location.get("offset")) - int(passage.findtext("offset"))
        text = passage.findtext("text")[start : start + int(location.get("length"))]
        assert text == annotation.findtext("text")
        assert annotation.findtext("infon[@key='identifier']") == "EX:1"


def test_offsets_in_a_later_bioc_passage(kb, tmp_path):
    (tmp_path / "in.xml").write_text(
        "<collection><document><id>102</id>"
        "<passage><offset>0</offset><text>Pilot survey.</text></passage>"
        "<passage><offset>14</offset><text>We saw velmar rash.</text></passage>"
        "</document></collection>"
    )
    assert kb.annotate("in.xml")[["start", "end"]].to_numpy().tolist() == [[21, 32]]
    location = etree.fromstring(written(kb, "in.xml", "bioc")).find(".//location")
    assert dict(location.attrib) == {"offset": "21", "length": "11"}


def test_the_index_is_kept_until_the_names_change(kb, tmp_path):
    def files():
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("knowledge/cache/*/*")}

    kb.annotate_text("A rash.")
    first = files()
    assert kb.annotate_text("A rash.")["term"].tolist() == ["EX:2"]
    assert files() == first != {}

    (tmp_path / "ex.obo").write_text(ONTOLOGY + "\n[Term]\nid: EX:4\nname: velmar duct\n")
    kb.load("ex.obo")
    assert kb.annotate_text("A velmar duct.")["term"].tolist() == ["EX:4"]
    assert not files().keys() & first.keys()


def test_a_damaged_index_is_built_again(kb, tmp_path):
    kb.annotate_text("A rash.")
    next(tmp_path.glob("knowledge/cache/annotator/*entries*")).write_bytes(b"ARROW1")
    assert kb.annotate_text("A rash.")["term"].tolist() == ["EX:2"]


def test_a_learned_name_gets_its_category(kb):
    category = {"id": "user:gene", "name": "gene"}
    fact = {"id": "f1", "category": "user:gene", "name": "white", "key": "white"}
    with kb.folder.write() as change:
        for table, row in ((USER_CATEGORIES, category), (FACTS, fact)):
            change.put(table, pl.DataFrame([row], schema=table.columns))
    text = "The white gene caused a rash."
    assert kb.annotate_text(text)["term"].tolist() == ["EX:2"]
    assert kb.annotate_text(text, lexicon=True)["term"].tolist() == ["user:gene"]
    assert len(kb.annotate_text(text, lexicon=True, ontologies=["EX"])) == 2


def test_a_lexicon_is_the_default_without_an_ontology(tmp_path):
    kb = KnowledgeBase(tmp_path / "knowledge")
    fact = {"id": "f1", "category": "user:drug", "name": "velmarin", "key": "velmarin"}
    with kb.folder.write() as change:
        change.put(FACTS, pl.DataFrame([fact], schema=FACTS.columns))
    assert kb.annotate_text("We gave velmarin.")["term"].tolist() == ["user:drug"]
    kb.reject("f1")
    assert kb.annotate_text("We gave velmarin.").empty


def test_an_accepted_term_is_found(kb):
    suggestion = {"id": "s1", "kind": "term", "ontology": "EX", "name": "duct rash"}
    suggestion |= {"key": "duct rash", "target": "EX:2", "relation": "is_a", "score": 1.0}
    with kb.folder.write() as change:
        change.put(SUGGESTIONS, pl.DataFrame([suggestion], schema=SUGGESTIONS.columns))
    assert kb.annotate_text("A duct rash.")["name"].tolist() == ["rash"]
    kb.accept("s1")
    assert kb.annotate_text("A duct rash.")["name"].tolist() == ["duct rash"]


def test_requests_that_cannot_be_met(kb, tmp_path):
    with pytest.raises(OntogrowError, match="Loaded: EX, OTHER"):
        kb.annotate_text("A rash.", ontologies=["GO"])
    with pytest.raises(OntogrowError, match="no lexicon"):
        kb.annotate_text("A rash.", lexicon=True)
    with pytest.raises(OntogrowError, match="no knowledge base"):
        KnowledgeBase("nowhere").annotate_text("A rash.")
    with pytest.raises(OntogrowError, match="absent"):
        kb.write_annotations("out.jsonl", "absent.txt")
    assert not list(tmp_path.glob("*out.jsonl"))


def test_a_cluster_gives_the_same_mentions(kb):
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:
        remote = KnowledgeBase("knowledge", scheduler=cluster.scheduler_address)
        found = remote.annotate("documents.jsonl")
    assert len(found) == 3
    assert found.equals(kb.annotate("documents.jsonl"))
