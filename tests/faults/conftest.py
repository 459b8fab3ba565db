import shutil
from pathlib import Path

import pytest

from ontogrow import KnowledgeBase

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def grown(tmp_path_factory):
    """A folder with a knowledge base of the examples, a dump of it and an export."""
    folder = tmp_path_factory.mktemp("grown")
    kb = KnowledgeBase(folder / "knowledge")
    found = kb.run(EXAMPLES / "chest.obo", corpus=EXAMPLES / "abstracts.jsonl")
    kb.accept(found["id"][0], reviewer="tester")
    kb.dump(folder / "backup")
    (folder / "grown.obo").write_text("an earlier export")
    (folder / "new.txt").write_text("Lung diseases such as velmar pneumonia are rare.")
    return folder


@pytest.fixture
def kb(grown, tmp_path, monkeypatch):
    shutil.copytree(grown, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return KnowledgeBase()
