"""Input past a limit is refused within a cap on memory and on processor time."""

import gzip
import subprocess
import sys
import zipfile

import pytest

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


def refusals(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content)
    command = [sys.executable, "-c", READ_EACH, *(folder / name for name in files)]
    result = subprocess.run(
        command, capture_output=True, text=True, env={"POLARS_MAX_THREADS": "1"}
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return dict(zip(files, result.stdout.splitlines(), strict=True))


def test_decompression_bombs(tmp_path):
    with zipfile.ZipFile(tmp_path / "packed", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ex.obo", HEADER + b"a\n" * 2**26)
    files = {
        "onto.obo.gz": bomb(HEADER, b"a\n"),
        "onto.zip": (tmp_path / "packed").read_bytes(),
        "text.txt.gz": bomb(b"A", b" cyst"),
        "text.jsonl.gz": bomb(b'{"text": "', b"a"),
        "seed.tsv.gz": bomb(b"category\tseed\n", b"a"),
    }
    for name, cause in refusals(tmp_path, files).items():
        assert "times its size" in cause or "longer than" in cause, name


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
        "text.nxml": nested(b"<article><body>", b"<sec>", b"</sec>", b"</body></article>"),
    }
    for name, cause in refusals(tmp_path, files).items():
        assert "deep" in cause or "depth" in cause or "nest" in cause, name


def test_endless_lines(tmp_path):
    line = b"a" * 50_000_001
    files = {"onto.obo": HEADER + line, "text.jsonl": b'{"text": "' + line, "seed.tsv": line}
    for name, cause in refusals(tmp_path, files).items():
        assert "longer than" in cause, name
