"""Every release must open the knowledge bases that earlier ones wrote. `make.py` packs one."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from kb.folder import FORMAT
from ontogrow import KnowledgeBase

HERE = Path(__file__).parent


@pytest.fixture(params=range(1, FORMAT + 1))
def kb(request, tmp_path):
    shutil.unpack_archive(HERE / f"format-{request.param}.zip", tmp_path)
    return KnowledgeBase(tmp_path / "knowledge")


@pytest.fixture
def expected(kb, tmp_path):
    return json.loads((tmp_path / "expected.json").read_text())


def test_everything_is_listed(kb, expected):
    assert asdict(kb.status()).items() >= expected["status"].items()
    assert len(kb.documents()) == 40
    facts, suggestions = kb.facts(), kb.suggestions()
    for name, rows in {
        "facts": facts[["id", "name", "category"]],
        "suggestions": suggestions[["id", "name", "target", "status"]],
        "decisions": kb.decisions()[["id", "status", "term"]],
    }.items():
        assert rows.fillna("").values.tolist() == expected[name] != []
    assert all(quotes[0]["sentence"] for quotes in [*facts["evidence"], *suggestions["evidence"]])
    assert kb.decision_history()["undone_by"].dropna().to_list() == ["tester"]


def test_the_graph_is_drawn_again(kb):
    found = kb.query(
        "MATCH (s:Suggestion {name: 'berylliosis'})-[:SUPPORTED_BY]->(:Evidence)"
        "-[:IN_DOCUMENT]->(d:Document) RETURN s.status AS status, d.id AS document"
    )
    assert set(found["status"]) == {"rejected"}
    assert found["document"].str.startswith("invented:").all()


def test_the_export_has_the_accepted_changes(kb, tmp_path):
    text = kb.export(tmp_path / "grown.obo")[0].read_text(encoding="utf-8")
    assert "id: CHEST:9000001\nname: aspiration pneumonia\n" in text
    assert 'synonym: "pleuritis"' in text
    assert "berylliosis" not in text


def test_the_work_goes_on(kb, tmp_path):
    (tmp_path / "new.txt").write_text("Lung diseases such as velmar pneumonia are rare.")
    kb.read(tmp_path / "new.txt")
    assert "drug" in set(kb.learn()["category"])
    statuses = dict(kb.suggest()[["name", "status"]].values.tolist())
    assert (statuses["velmar pneumonia"], statuses["berylliosis"]) == ("pending", "rejected")
