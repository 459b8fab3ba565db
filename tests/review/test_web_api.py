import io
import signal
import zipfile
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient

from ontogrow import OntogrowError
from ontogrow.web import create_app
from ontogrow.web.guard import Access
from ontogrow.web.server import access_for
from tests.review import clinic
from tests.review.clinic import LUNG

HERE = "http://127.0.0.1:8000"


@pytest.fixture
def client(knowledge):
    return TestClient(create_app(knowledge), base_url=HERE)


def test_a_decision_comes_back_as_its_entry(client):
    body = {"ids": ["velmar"], "name": "stiff lung", "reviewer": "second"}
    (entry,) = client.post("/api/accept", json=body).json()
    assert (entry["status"], entry["name"], entry["targets"][0]["id"]) == (
        "accepted",
        "stiff lung",
        LUNG,
    )
    assert client.get("/api/queue").json()["counts"] == {"accepted": 1, "pending": 5}
    item = client.get("/api/item", params={"id": "velmar"}).json()
    assert item["entry"]["reviewer"] == "second"
    assert item["evidence"][0]["url"] == "https://pubmed.ncbi.nlm.nih.gov/7/"


def test_a_colleagues_decision_is_not_overwritten_unseen(client):
    client.post("/api/reject", json={"ids": ["velmar"], "reviewer": "second"})
    for action in ("accept", "undo"):
        reply = client.post(f"/api/{action}", json={"ids": ["velmar"]})
        assert reply.status_code == 409
        assert "second" in reply.json()["detail"]
    assert client.post("/api/accept", json={"ids": ["velmar"], "overrule": True}).is_success


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("term?id=EX:9", None, 404, "No term has the id 'EX:9'"),
        ("item?id=x", None, 404, "No suggestion"),
        ("queue?limit=0", None, 422, "limit: "),
        ("accept", {"ids": ["velmar"], "parent": LUNG}, 422, "parent: "),
        ("accept", {"ids": ["velmar"], "parents": ["EX:9"]}, 400, "No loaded or accepted term"),
        ("accept", {"ids": ["x" * 2**20]}, 413, "Too Large"),
        ("query", {}, 400, "either"),
        ("query", {"query": "MATCH (t:Term) DETACH DELETE t"}, 400, "DE"),
    ],
)
def test_a_fault_is_one_plain_message(client, path, body, status, message):
    reply = client.request("GET" if body is None else "POST", f"/api/{path}", json=body)
    assert reply.status_code == status
    assert message in reply.text


def test_a_query_sees_the_last_decision_and_is_cut_at_its_limit(client):
    client.post("/api/accept", json={"ids": ["velmar"]})
    query = "MATCH (s:Suggestion) RETURN s.id AS id, s.status AS status ORDER BY s.score DESC"
    assert client.post("/api/query", json={"query": query, "max_rows": 1}).json() == {
        "columns": ["id", "status"],
        "rows": [["velmar", "accepted"]],
        "truncated": True,
    }


def test_an_export_of_several_files_comes_as_a_zip(client):
    reply = client.post("/api/export", json={"format": "kgx"})
    names = zipfile.ZipFile(io.BytesIO(reply.content)).namelist()
    assert sorted(name[-9:] for name in names) == ["edges.tsv", "nodes.tsv"]


def test_an_export_says_what_it_left_out(client, knowledge):
    knowledge.accept("rash")
    clinic.load(knowledge, clinic.ONTOLOGY.replace("skin disease", "skin\nis_obsolete: true"))
    reply = client.post("/api/export", json={"format": "obo"})
    assert "'tessel rash' refers to" in reply.headers["ontogrow-warnings"]


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"host": "localhost.other.example:8000"},
        {"host": "other.example@localhost"},
        {"host": "localhost:port"},
        {"host": "192.0.2.1:8000"},
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:8001"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_foreign_requests_are_refused(client, knowledge, headers):
    assert client.get("/api/queue", headers=headers).status_code == 403
    assert client.post("/api/accept", json={"ids": ["velmar"]}, headers=headers).status_code == 403
    assert knowledge.decisions().empty


@pytest.mark.parametrize("host", ["localhost:9000", "LOCALHOST", "[::1]:8000"])
def test_this_machine_is_served_under_a_strict_policy(client, host):
    reply = client.get("/review", headers={"host": host, "origin": f"http://{host.lower()}"})
    assert reply.status_code == 200
    assert "default-src 'none'" in reply.headers["content-security-policy"]
    assert "unsafe" not in reply.headers["content-security-policy"]


def test_any_other_address_or_a_proxy_needs_a_token(monkeypatch):
    monkeypatch.delenv("ONTOGROW_TOKEN", raising=False)
    assert access_for("127.0.0.1", "localhost", []).token is None
    assert len(access_for("0.0.0.0", "0.0.0.0", []).token) > 32
    assert access_for("127.0.0.1", "127.0.0.1", ["lab.example"]).token
    monkeypatch.setenv("ONTOGROW_TOKEN", "short")
    with pytest.raises(OntogrowError, match="at least 16"):
        access_for("0.0.0.0", "0.0.0.0", [])


def test_the_token_is_a_header_or_becomes_a_cookie(knowledge):
    app = create_app(knowledge, Access("right", frozenset(["lab.example"])))
    client = TestClient(app, base_url="http://lab.example")
    for path in ("/", "/api/queue", "/?token=wröng", "/api/openapi.json"):
        assert client.get(path).status_code == 401
    bearer = {"authorization": "Bearer right"}
    assert client.get("/api/queue", headers=bearer).is_success
    assert client.get("/api/queue", headers=bearer | {"host": "other.example"}).status_code == 403
    assert client.get("/?token=right").url == "http://lab.example/"
    assert client.get("/api/queue").is_success


def test_a_kill_just_after_the_reply_loses_nothing(knowledge, serving):
    with serving() as (process, url):
        reply = httpx.post(f"{url}api/accept", json={"ids": ["velmar"]}, trust_env=False)
        process.kill()
    assert reply.is_success
    assert knowledge.decisions()["id"].tolist() == ["velmar"]


def test_a_busy_port_and_ctrl_c_get_no_traceback(serving, cli):
    with serving() as (process, url):
        refusal = cli("serve", "--port", httpx.URL(url).port, succeeds=False)
        assert "already in use" in refusal.stderr
        process.send_signal(signal.SIGINT)
        assert (process.wait(20), process.stderr.read()) == (0, "")


def test_every_route_is_documented(client):
    page = (Path(__file__).parents[2] / "docs" / "web-api.md").read_text(encoding="utf-8")
    for path, methods in client.get("/api/openapi.json").json()["paths"].items():
        for method, operation in methods.items():
            assert operation["description"]
            assert f"`{method.upper()} {path}`" in page
