"""Taxdumps, tables, archives and downloads."""

import gzip
import io
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kb.errors import InputError
from loaders import downloads
from loaders.ontologies import read_ontology

TERM = "[Term]\nid: EX:1\nname: velmar duct\n"
DUMP = {
    "nodes.dmp": "1\t|\t1\t|\tno rank\t|\n9900002\t|\t1\t|\tspecies\t|\t\t|\n",
    "names.dmp": "1\t|\troot\t|\t\t|\tscientific name\t|\n"
    "9900002\t|\tVelmaria exempli\t|\t\t|\tscientific name\t|\n"
    '9900002\t|\t"pond bug\t|\t\t|\tcommon name\t|\n'
    "9900002\t|\tVelmaria exempli 1900\t|\t\t|\tauthority\t|\n",
    "merged.dmp": "9900001\t|\t9900002\t|\n",
}


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def test_a_taxdump_as_folder_tar_and_zip(read, tmp_path):
    with tarfile.open(tmp_path / "dump.tar.gz", "w:gz") as archive:
        for name, text in DUMP.items():
            (tmp_path / name).write_text(text)
            archive.add(tmp_path / name, name)
    for taxonomy in (
        read_ontology(tmp_path),
        read_ontology(tmp_path / "dump.tar.gz"),
        read(zipped(DUMP), "dump"),
    ):
        assert taxonomy.terms.select("id", "name", "rank", "obsolete").rows() == [
            ("NCBITaxon:1", "root", "no rank", False),
            ("NCBITaxon:9900002", "Velmaria exempli", "species", False),
            ("NCBITaxon:9900001", None, None, True),
        ]
        assert taxonomy.names.rows()[2:] == [("NCBITaxon:9900002", '"pond bug', "exact")]
        assert taxonomy.edges.rows() == [
            ("NCBITaxon:9900002", "is_a", "NCBITaxon:1"),
            ("NCBITaxon:9900001", "replaced_by", "NCBITaxon:9900002"),
        ]


def test_a_cut_taxdump_or_archive_is_refused(read):
    with pytest.raises(InputError, match=r"dump\.zip.names\.dmp, last line: the file is cut short"):
        read(zipped(DUMP | {"names.dmp": DUMP["names.dmp"][:-9]}), "dump.zip")
    with pytest.raises(InputError, match="cannot be unpacked"):
        read(zipped(DUMP)[:-60], "dump.zip")


def test_a_table_gives_parents_by_id_or_name(read):
    rows = [
        "Rashes",
        "",
        "Code;Label;Parent ID;Synonyms",
        "1;rash;-;",
        "2;sign;;",
        "3;velmar rash;1|sign;VR|itch",
    ]
    ontology = read("\r\n".join(rows), "skin.csv")
    assert (ontology.id, ontology.warnings) == ("skin", [])
    assert ontology.edges.rows() == [("skin:3", "is_a", "skin:1"), ("skin:3", "is_a", "skin:2")]
    assert ontology.names.filter(scope="exact")["text"].to_list() == ["VR", "itch"]


def test_a_note_below_a_table_is_no_term(read):
    ontology = read("id,name,parent\nEX:1,rash,\nChecked in May\n", "skin.csv")
    assert ontology.terms["id"].to_list() == ["EX:1"]
    assert ontology.warnings == ["skipped a row that lacks an id or a name: once (line 3)"]


def test_an_archive_holds_one_ontology_with_its_imports_and_stays_in_its_folder(read, tmp_path):
    files = {"ex.obo": "import: part\n" + TERM, f"../..{tmp_path}/../part.obo": "[Term]\nid: P:1\n"}
    with pytest.raises(InputError, match=r"this holds ex\.obo, part\.obo"):
        read(zipped(files), "ex.zip")
    assert not (tmp_path.parent / "part.obo").exists()
    files = {"release/ex.obo": "import: part\n" + TERM, "release/part.obo": "[Term]\nid: P:1\n"}
    assert read(zipped(files), "ex.zip").terms["id"].to_list() == ["EX:1", "P:1"]


@pytest.mark.parametrize("name", ["ex.zip", "ex.obo.gz"])
def test_a_file_that_unpacks_without_end_is_refused(read, name):
    blank = b"\n" * 70 * 2**20
    with pytest.raises(InputError, match="unpacks"):
        read(zipped({"ex.obo": blank}) if name == "ex.zip" else gzip.compress(blank), name)


@pytest.fixture
def server(monkeypatch):
    """A loopback server that stands in for the OBO Foundry, and the paths that were asked for."""
    pages = {"/ex.owl": TERM, "/login": "<!DOCTYPE html><html>", "/cut.obo": TERM}
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            body = pages.get(self.path, "").encode()
            self.send_response(302 if self.path == "/moved" else 200 if body else 404)
            self.send_header("Location", "/ex.owl")
            self.send_header("Content-Length", len(body) + 99 * (self.path == "/cut.obo"))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        address = f"http://127.0.0.1:{running.server_port}/"
        monkeypatch.setattr(downloads, "OBO", address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield address, asked
        running.shutdown()


def test_a_url_or_a_foundry_name_is_downloaded_once(server, tmp_path):
    address, asked = server
    for source in [address + "moved", "EX"] * 2:
        assert downloads.locate(source, tmp_path).read_text() == TERM
    assert asked == ["/moved", "/ex.owl", "/ex.obo", "/ex.owl"]


@pytest.mark.parametrize(
    ("page", "message"), [("gone.obo", "404"), ("login", "web page"), ("cut.obo", "failed")]
)
def test_a_failed_download_leaves_no_file(server, tmp_path, page, message):
    with pytest.raises(InputError, match=message):
        downloads.locate(server[0] + page, tmp_path)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize("path", ["go.ob", "data/go", "my-terms"])
def test_a_mistyped_path_is_not_downloaded(server, tmp_path, path):
    with pytest.raises(InputError, match=r"no such file$"):
        downloads.locate(path, tmp_path)
    assert server[1] == []


def test_a_table_from_pandas_with_a_total_below(read):
    table = "id,name,parent\n1,duct,\n2,left duct,1.0\n2.0,bud,2\n3,tip,2.0\nTotal,,3\n"
    ontology = read(table, "ex.csv")
    assert ontology.terms["id"].to_list() == ["ex:1", "ex:2", "ex:2.0", "ex:3"]
    assert ontology.edges.select("subject", "object").rows() == [
        ("ex:2", "ex:1"),
        ("ex:2.0", "ex:2"),
        ("ex:3", "ex:2.0"),
    ]
