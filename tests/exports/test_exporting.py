"""What holds for every format."""

import gzip

import pytest

from kb.errors import OntogrowError
from kb.exports import kgx
from kb.exports.formats import FORMATS


def content(paths):
    return [path.read_text() for path in paths]


@pytest.mark.parametrize("name", FORMATS)
def test_output_is_stable_and_holds_no_sentence_unasked(grown, tmp_path, name):
    path, form = tmp_path / f"out{FORMATS[name].suffix}", FORMATS[name]
    for wanted in ["changes"] if name == "functional" else form.contents:
        first = content(grown.export(path, content=wanted))
        assert content(grown.export(path, content=wanted, format=name)) == first
        assert "bed 7" not in "".join(first)


@pytest.mark.parametrize("name", ["rdfxml", "obo", "obographs", "robot", "lexicon"])
def test_sentences_go_out_on_request(grown, tmp_path, name):
    assert "bed 7" in grown.export(tmp_path / "out", format=name, sentences=True)[0].read_text()


@pytest.mark.parametrize("name", ["rdfxml", "obo", "obographs", "robot", "kgx"])
def test_a_source_is_cited_without_the_users_folders(loaded, accept, tmp_path, name):
    documents = ["/home/private/ward.csv#3", "C:/private/notes.txt"]
    term = {"id": "t1", "kind": "term", "term": "EX:NEW0000001", "documents": documents}
    kb = accept(loaded(), term | {"name": "tuft cell", "parents": ["EX:0000002"]})
    text = "".join(content(kb.export(tmp_path / "out", format=name)))
    assert "ward.csv#3" in text
    assert "notes.txt" in text
    assert "private" not in text
    assert tmp_path.name not in text


def test_a_failed_export_leaves_the_old_files(grown, tmp_path, monkeypatch):
    before = content(paths := grown.export(tmp_path / "all.kgx.tsv", content="changes"))

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(kgx, "_edges", full_disk)
    with pytest.raises(OSError, match="No space"):
        grown.export(tmp_path / "all.kgx.tsv")
    assert sorted(tmp_path.iterdir()) == sorted(paths)
    assert content(paths) == before


def test_gz_compresses(grown, tmp_path):
    (plain,), (packed,) = grown.export(tmp_path / "a.obo"), grown.export(tmp_path / "a.obo.gz")
    assert gzip.decompress(packed.read_bytes()) == plain.read_bytes()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("out.tsv", {}, "does not tell the format"),
        ("out.owl", {"format": "pdf"}, "no format 'pdf'"),
        ("out.ofn", {}, "Export .owl"),
        ("out.kgcl", {"content": "graph"}, "can be: changes"),
        ("out.owl", {"ontology": "GO"}, "No ontology GO is loaded"),
        ("nowhere/out.owl", {}, "no such folder"),
    ],
)
def test_a_wrong_request_gets_a_message(grown, tmp_path, name, options, message):
    with pytest.raises(OntogrowError, match=message):
        grown.export(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_the_manifest_cannot_be_overwritten(grown):
    with pytest.raises(OntogrowError, match="part of the knowledge base"):
        grown.export(grown.folder.root / "ontogrow.json")


def test_the_command_needs_only_a_file_name(grown, cli, tmp_path):
    result = cli("--kb", grown.folder.root, "export", "out.owl")
    assert result.stdout == ""
    assert "provisional ids" in result.stderr
    assert "velmar tuft cell" in (tmp_path / "out.owl").read_text()
