import pytest

from ontogrow import KnowledgeBase
from tests.graph.samples import fill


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
