import shutil
from functools import partial

import pytest

from ontogrow import KnowledgeBase
from tests.review import clinic, servers


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    return clinic.build(tmp_path_factory.mktemp("clinic")).folder.root


@pytest.fixture
def knowledge(pristine, tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOGROW_REVIEWER", "first")
    return KnowledgeBase(shutil.copytree(pristine, tmp_path / "knowledge"))


@pytest.fixture
def serving(knowledge):
    return partial(servers.serving, knowledge.folder.root)
