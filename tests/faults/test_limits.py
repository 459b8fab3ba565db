"""Input past a limit is refused within a cap on memory and on processor time."""

import gzip
import io
import subprocess
import sys
import zlib

import pytest
import xlsxwriter

from tests.documents.test_pdf import pdf
from tests.documents.test_sources import zipped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits")

MEMORY_BYTES, CPU_SECONDS = 2**30, 60
DEPTH = 100_000
HEADER = b"format-version: 1.2\n\n[Term]\nid: EX:1\nname: "
# The readers alone: the graph's engine reserves more than the cap before it uses any.
READ_EACH = f"""
import resource, sys
from pathlib import Path
from kb.errors import InputError
from loaders.documents import read_documents
from loaders.ontologies import read_ontology
from loaders.seeds import read_seeds

resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY_BYTES}, {MEMORY_BYTES}))
resource.setrlimit(resource.RLIMIT_CPU, ({CPU_SECONDS}, {CPU_SECONDS}))
readers = dict(text=lambda path: list(read_documents([path])), onto=read_ontology, seed=read_seeds)
for path in map(Path, sys.argv[1:]):
    try:
        readers[path.name[:4]](path)
        print("accepted")
    except InputError as error:
        print(error.cause)
"""


def bomb(start, filler):
    """8 GB, as a chain of gzip members."""
    return gzip.compress(start) + gzip.compress(filler * (2**24 // len(filler))) * 512


def refusals(folder, files, size=None):
    for name, content in files.items():
        with (folder / name).open("wb") as file:
            file.write(content)
            file.truncate(size)
    command = [sys.executable, "-c", READ_EACH, *(folder / name for name in files)]
    result = subprocess.run(
        command, capture_output=True, text=True, env={"POLARS_MAX_THREADS": "1"}
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return dict(zip(files, result.stdout.splitlines(), strict=True))


def test_decompression_bombs(tmp_path):
    archive = zipped({"ex.obo": HEADER + b"a\n" * 2**26})
    files = {
        "onto.obo.gz": bomb(HEADER, b"a\n"),
        "onto.zip": archive,
        "text.zip": archive,
        "text.docx": archive,
        "seed.xlsx": archive,
        "text.txt.gz": bomb(b"A", b" cyst"),
        "text.jsonl.gz": bomb(b'{"text": "', b"a"),
        "seed.tsv.gz": bomb(b"category\tseed\n", b"a"),
    }
    for name, cause in refusals(tmp_path, files).items():
        assert "times its size" in cause or "longer than" in cause, name


def test_bombs_that_a_library_would_unpack(tmp_path):
    packer = zlib.compressobj(1)
    packed = b"".join(packer.compress(b" " * 2**20) for _ in range(300)) + packer.flush()
    start, end = pdf([]).encode().split(b"stream\n", 1)
    cells = b'<row><c t="s"><v>0</v></c></row>' * 10**5
    parts = {"xl/sharedStrings.xml": b"<si>" + b"a" * 32_000, "xl/worksheets/sheet1.xml": cells}
    files = {
        "text.pdf": start + b"stream\n" + zlib.compress(packed) + end,
        "text.xlsx": zipped(parts),
    }
    assert refusals(tmp_path, files) == {
        "text.pdf": "a stream in the PDF unpacks to over 256 MB",
        "text.xlsx": "a sheet has over 2 GB of text. Split it.",
    }


def test_deep_nesting(tmp_path):
    def nested(start, opening, closing, end=b""):
        return start + opening * DEPTH + closing * DEPTH + end

    owl = b'<Ontology xmlns="http://www.w3.org/2002/07/owl#">'
    files = {
        "onto.json": nested(b'{"graphs": ', b"[", b"]", b"}"),
        "onto.ofn": nested(b"Ontology(SubClassOf(<urn:a> ", b"ObjectComplementOf(", b")", b"))"),
        "onto.omn": nested(b"Ontology: <urn:o>\nClass: <urn:a> SubClassOf: ", b"(", b")"),
        "onto.owx": nested(owl, b"<ObjectComplementOf>", b"</ObjectComplementOf>", b"</Ontology>"),
        "text.json": nested(b'{"text": ', b"[", b"]", b"}"),
        "text.html": nested(b"<html>", b"<div>", b"</div>"),
        "text.docx": zipped({"word/document.xml": nested(b"", b"<p>", b"</p>")}),
        "text.nxml": nested(b"<article><body>", b"<sec>", b"</sec>", b"</body></article>"),
    }
    for name, cause in refusals(tmp_path, files).items():
        assert "deep" in cause or "depth" in cause or "nest" in cause, name


def test_endless_lines(tmp_path):
    line = b"a" * 50_000_001
    files = {"onto.obo": HEADER + line, "text.jsonl": b'{"text": "' + line, "seed.tsv": line}
    for name, cause in refusals(tmp_path, files).items():
        assert "longer than" in cause, name


def test_files_too_large_to_read_whole(tmp_path):
    files = {
        "text.txt": b"A cyst.",
        "text.html": b"<html>",
        "text.json": b'[{"text": ',
        "text.pdf": b"%PDF-1.4",
        "text.rtf": b"{\\rtf1",
        "text.docx": b"PK\x03\x04",
        "seed.xlsx": b"PK\x03\x04",
    }
    for name, cause in refusals(tmp_path, files, size=256 * 2**20 + 1).items():
        assert "over 256 MB" in cause, name


def test_too_many_of_a_thing(tmp_path):
    workbook = io.BytesIO()
    with xlsxwriter.Workbook(workbook) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["text", "A cyst."])
        sheet.write("XFD1048576", "stray")
    categories = "category,seed\n" + "".join(f"kind {n},a\n" for n in range(50_000))
    passage = b'{"passages": [{"offset": 1000000000000, "text": "A cyst."}]}'
    files = {
        "text.xlsx": (workbook.getvalue(), "over 50,000,000 cells"),
        "text.csv": (b"id,text" + b"," * 10**5 + b"\n" + b"1,a\n" * 10**5, "over 16,384 columns"),
        "seed.csv": (categories.encode(), "over 1,000 categories"),
        "text.pdf": (pdf(*[[]] * 5001).encode(), "over 5,000 pages"),
        "text.jsonl": (b"cyst\n" * 10**6, "over 1,000 records are faulty"),
        "text.zip": (
            zipped({"a.zip": zipped({"b.zip": zipped({"c.txt": "A cyst."})})}),
            "no document",
        ),
        "text.json": (passage, "over 1,048,576 characters"),
        "text.nxml": (b"<article><p>" + b"a" * 10_000_001 + b"</p></article>", "too long"),
    }
    causes = refusals(tmp_path, {name: content for name, (content, _) in files.items()})
    for name, (_, expected) in files.items():
        assert expected in causes[name]
