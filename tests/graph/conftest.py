import shutil

import pytest

from ontogrow import KnowledgeBase
from tests.graph.samples import fill
from tests.neo4j_server import running


@pytest.fixture(scope="package")
def neo4j_server(missing):
    if not (shutil.which("java") and shutil.which("mvn")):
        missing("A Neo4j server needs Java and Maven.")
    with running() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEO4J_USERNAME", "neo4j")
        patch.setenv("NEO4J_PASSWORD", server.password)
        patch.delenv("NEO4J_DATABASE", raising=False)
        yield server


@pytest.fixture(scope="module", params=["embedded", "neo4j"])
def address(request):
    """Runs a test on each engine."""
    return request.getfixturevalue("neo4j_server").address if request.param == "neo4j" else None


@pytest.fixture
def base(address, tmp_path):
    return KnowledgeBase(tmp_path / "knowledge", neo4j=address)


@pytest.fixture(scope="module")
def filled(address, tmp_path_factory):
    """A knowledge base with something in every table, for tests that change nothing."""
    folder = tmp_path_factory.mktemp("filled")
    return fill(KnowledgeBase(folder / "knowledge", neo4j=address), folder)
