import gzip
import io
import tarfile
import zipfile
from pathlib import Path

import pytest

from kb.errors import InputError
from loaders.documents import read_documents


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_paths_are_checked_before_anything_is_read(tmp_path):
    (tmp_path / "a.txt").write_text("rash")
    with pytest.raises(InputError, match=r"b\.txt: no such file"):
        read_documents([tmp_path / "a.txt", tmp_path / "b.txt"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "format-version: 1.2\n", "is an ontology"),
        ("a.png", b"\x89PNG", "is not text, JSON Lines"),
        ("a.txt", b"\x00\x01\x02rash\x00", "not text"),
        ("a.txt", " \n", "no document with any text"),
        ("a.xml", "<svg/>", "starts with <svg>"),
        ("a.xml", "<article>\n<body>", "line 2: broken XML"),
        ("a.jsonl", '{"count": 1}', "no column holds text"),
        ("a.jsonl", "rash", "line 1: broken JSON"),
        ("a.json", '[\n{"text": "a"},\n{"te', "line 3: broken JSON"),
        ("a.txt.gz", gzip.compress(b"rash")[:-9], "cut short"),
        ("a.txt", "MSH|^~\\&|RIS\rPID|1||55", "HL7 messages"),
        ("a.xls", "<html><table>", "this is HTML or XML"),
        ("a.doc", b"\xd0\xcf\x11\xe0a", "Save it as .docx"),
        ("a.docx", "rash", "it is damaged"),
        ("a.zip", "rash", "cannot be unpacked"),
        ("a.tgz", "rash", "cannot be unpacked"),
    ],
)
def test_a_lone_bad_file_is_an_error(read, name, content, message):
    with pytest.raises(InputError, match=f"^{name}.*{message}"):
        read(name, content)


def test_a_bad_file_among_many_is_named_and_skipped(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    files = {
        "a/1.txt": "one",
        "a/2.xml": "<article><",
        "a/3.png": "",
        "a/.4.txt": "x",
        "b/1.txt": "2",
    }
    for name, content in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(content)
    Path("a/loop").symlink_to(tmp_path / "a")
    assert [d.id for d in read_documents(["a", tmp_path / "b"])] == ["a/1.txt", "b/1.txt"]
    assert caplog.messages[0].startswith("Skipped a/2.xml, line 1: broken XML")
    assert caplog.messages[1:] == ["Skipped, as files of another kind: a/3.png"]


def test_archives_are_read_without_writing_their_paths(read, tmp_path, caplog):
    members = {
        "../out.txt": "one",
        "__MACOSX/._a.txt": "junk",
        "b.csv.gz": gzip.compress(b"id,text\n7,two"),
        "c.csv": "id,text\n1,a,b",
        "d.zip": zipped({"e.txt": "three", "f.zip": zipped({"g.txt": "too deep"})}),
    }
    assert [d.id for d in read("a.zip", zipped(members))] == [
        "a.zip/../out.txt",
        "7",
        "a.zip/d.zip/e.txt",
    ]
    assert not (tmp_path.parent / "out.txt").exists()
    assert "Skipped a.zip/c.csv" in caplog.text
    assert "f.zip: archives are nested over 2 deep" in caplog.text


@pytest.mark.parametrize(("name", "mode"), [("a.tgz", "gz"), ("a.tar.xz", "xz"), ("a.tar", "")])
def test_links_in_a_tar_are_not_followed(read, tmp_path, name, mode):
    (tmp_path / "note.txt").write_text("rash")
    (tmp_path / "link.txt").symlink_to(tmp_path / "note.txt")
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{mode}") as tar:
        tar.add("link.txt")
        tar.add("note.txt", "./note.txt")
    assert [(d.id, d.text) for d in read(name, buffer.getvalue())] == [(f"{name}/note.txt", "rash")]


def test_many_small_bombs_are_a_bomb(read):
    bomb = gzip.compress(bytes(2**24))
    with pytest.raises(InputError, match="unpacks to over 250 times"):
        read("a.zip", zipped({f"{number}.bin.gz": bomb for number in range(99)}))


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b'{"id": 7, "text": "rash"}')))
    assert [(d.id, d.text) for d in read_documents(["-"])] == [("7", "rash")]
