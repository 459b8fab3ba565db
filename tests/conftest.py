import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings

from tests.neo4j_server import running

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def missing():
    """Call this where a real part is not installed: it skips the test, but fails it in CI."""

    def report(reason):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return report


@pytest.fixture(scope="session")
def neo4j_server(missing):
    if not (shutil.which("java") and shutil.which("mvn")):
        missing("A Neo4j server needs Java and Maven.")
    with running() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEO4J_USERNAME", "neo4j")
        patch.setenv("NEO4J_PASSWORD", server.password)
        patch.delenv("NEO4J_DATABASE", raising=False)
        yield server


@pytest.fixture
def cli(tmp_path):
    """Run the real command in the test's folder, so the knowledge base is tmp_path/knowledge."""

    def run(*arguments, succeeds=True):
        command = [sys.executable, "-m", "ontogrow", *map(str, arguments)]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert "Traceback" not in result.stderr, result.stderr
        assert (result.returncode == 0) == succeeds, result.stderr
        return result

    return run
