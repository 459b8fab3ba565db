"""Both services, on a loopback server that answers as they do."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from kb.errors import InputError
from loaders.documents import read_documents
from loaders.documents.literature import europe_pmc, pubmed, service

PMIDS = ["1", "2", "3", "4", "5"]  # entered in 2001 to 2005; only 2 has open full text
ARTICLE = """<article><front><article-meta><article-id pub-id-type="pmc">2</article-id>
</article-meta></front><body><p>The full text of a long article.</p></body></article>"""


def europe_pmc_page(query):
    start = 0 if query["cursorMark"] == "*" else int(query["cursorMark"].removeprefix("A+="))
    ids = [] if query["query"] == "nothing" else PMIDS[start : start + int(query["pageSize"])]
    hits = [
        {"id": n, "pmid": n, "title": "<i>T</i>.", "abstractText": "<h4>Aim</h4>If p<q, go."}
        | ({"pmcid": f"PMC{n}", "isOpenAccess": "Y"} if n in "234" else {})
        for n in ids
    ]
    page = {"hitCount": len(PMIDS) if ids else 0, "resultList": {"result": hits}}
    return page | ({"nextCursorMark": f"A+={start + len(ids)}"} if ids else {})


def answer(path, query):
    if path == "/search":
        return 200, europe_pmc_page(query)
    if path.endswith("/fullTextXML"):
        return {"2": (200, ARTICLE), "3": (404, ""), "4": (500, "")}[path[4]]
    if path == "/esearch.fcgi":
        first, last = query.get("mindate", "0"), query.get("maxdate", "9")
        ids = [n for n in PMIDS if first <= f"200{n}/06/01" <= last]
        listed = ids[: min(int(query["retmax"]), pubmed.MAX_LISTED)]
        return 200, {"esearchresult": {"count": str(len(ids)), "idlist": listed}}
    if query["db"] == "pmc":
        return 200, f"<pmc-articleset>{ARTICLE}</pmc-articleset>"
    records = "".join(
        f"<PubmedArticle><PMID>{n}</PMID><Abstract><AbstractText>Short.</AbstractText></Abstract>"
        f"<PubmedData><ArticleIdList><ArticleId IdType='pmc'>PMC{n}</ArticleId></ArticleIdList>"
        "</PubmedData></PubmedArticle>"
        for n in query["id"].split(",")
    )
    return 200, f"<PubmedArticleSet>{records}</PubmedArticleSet>"


@pytest.fixture
def server(monkeypatch):
    """`script` replaces the next replies; None stands for the usual one. The clock is simulated."""
    state = SimpleNamespace(requests=[], times=[], script=[], now=0.0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            query = dict(parse_qsl(url.query or form))
            state.requests.append((url.path, query))
            state.times.append(state.now)
            status, body = (state.script and state.script.pop(0)) or answer(url.path, query)
            self.send_response(status)
            if status == 429:
                self.send_header("Retry-After", "7")
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    def sleep(seconds):
        state.now += seconds

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        for name in ("ONTOGROW_EUROPEPMC_URL", "ONTOGROW_EUTILS_URL"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{http.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("NCBI_API_KEY", raising=False)
        monkeypatch.setattr(
            service, "time", SimpleNamespace(sleep=sleep, monotonic=lambda: state.now)
        )
        monkeypatch.setattr(europe_pmc, "PAGE_SIZE", 2)
        yield state
        http.shutdown()


def ids(source, **options):
    return [document.id for document in read_documents([source], **options)]


def test_europe_pmc_pages_and_falls_back_on_abstracts(server):
    documents = list(read_documents(["europepmc:velmar & rash"]))
    abstract, article = "Aim\n\nIf p<q, go.", "The full text of a long article."
    assert [(d.id, d.title, d.text) for d in documents] == [
        (n, "T.", article if n == "2" else abstract) for n in PMIDS
    ]
    assert server.requests[0][1]["query"] == "velmar & rash"


@pytest.mark.parametrize("source", ["europepmc:rash", "pubmed:rash"])
def test_the_limit_is_kept_and_reported(server, caplog, source):
    assert ids(source, limit=2, full_text=False) == ["1", "2"]
    assert "has 5 hits; reading 2" in caplog.text
    assert len(server.requests) == (1 if source.startswith("e") else 2)


def test_passing_faults_are_tried_again(server):
    server.script = [(429, ""), (503, ""), (200, {"version": "6.9"}), (200, "<html>")]
    assert ids("europepmc:rash", full_text=False) == PMIDS
    assert server.times[:5] == [0, 7, 9, 13, 21]


def test_a_refusal_and_no_hits_are_errors(server):
    server.script = [(200, {"errCode": 404, "errMsg": "Bad query"})]
    with pytest.raises(InputError, match="Europe PMC says: Bad query"):
        ids("europepmc:((")
    with pytest.raises(InputError, match="no document"):
        ids("europepmc:nothing")


def test_a_query_and_a_reply_have_their_limits(server, monkeypatch):
    with pytest.raises(InputError, match="over 1,499 characters"):
        list(read_documents(["europepmc:" + "a" * 1500]))
    assert server.requests == []
    monkeypatch.setattr(service, "MAX_WHOLE_BYTES", 2**20)
    server.script = [(200, " " * (2**20 + 1))]
    with pytest.raises(InputError, match="a reply is over 1 MB"):
        list(read_documents(["europepmc:rash"]))


def test_offline_fails_at_once_and_leaves_nothing(server, monkeypatch, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ONTOGROW_EUTILS_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(InputError, match="cannot be reached"):
            ids("pubmed:rash", cache=tmp_path / "cache")
    assert server.now == 0
    assert not (tmp_path / "cache").exists()


def test_a_search_resumes_and_then_forgets_its_replies(server, tmp_path):
    server.script = [None, *[(503, "")] * 7]
    with pytest.raises(InputError, match=r"503.*Run it again"):
        ids("europepmc:rash", full_text=False, cache=tmp_path)
    server.requests.clear()
    assert ids("europepmc:rash", full_text=False, cache=tmp_path) == PMIDS
    assert server.requests[0][1]["cursorMark"] == "A+=2"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("key", "rate"), [("", 3), ("k", 10)])
def test_pubmed_brings_full_text_at_its_rate(server, monkeypatch, key, rate):
    monkeypatch.setenv("NCBI_API_KEY", key)
    assert [d.text[:5] for d in read_documents(["pubmed:rash"])] == [
        "The f" if n == "2" else "Short" for n in PMIDS
    ]
    assert server.times == pytest.approx([0, 1 / rate, 2 / rate])
    assert {(query["tool"], query.get("api_key", "")) for _, query in server.requests} == {
        ("ontogrow", key)
    }


def test_pubmed_errors_in_a_good_reply_are_tried_again(server):
    server.script = [
        (200, {"esearchresult": {"ERROR": "Busy"}}),
        None,
        (200, "<PubmedArticleSet><"),
    ]
    assert ids("pubmed:rash", full_text=False) == PMIDS


def test_pubmed_splits_a_large_search_by_date(server, monkeypatch):
    monkeypatch.setattr(pubmed, "MAX_LISTED", 2)
    assert sorted(ids("pubmed:rash", full_text=False)) == PMIDS
