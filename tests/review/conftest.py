import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from ontogrow import KnowledgeBase
from tests.review import clinic


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    return clinic.build(tmp_path_factory.mktemp("clinic")).folder.root


@pytest.fixture
def knowledge(pristine, tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOGROW_REVIEWER", "first")
    return KnowledgeBase(shutil.copytree(pristine, tmp_path / "knowledge"))


@pytest.fixture
def serving(knowledge):
    """Run the real `serve` command, and yield its process and the address that it prints."""

    @contextmanager
    def run(*options, **environment):
        command = [sys.executable, "-m", "ontogrow", "--kb", knowledge.folder.root]
        with subprocess.Popen(
            [*command, "serve", "--port", "0", *options],
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | environment,
        ) as process:
            try:
                line = process.stderr.readline()
                assert "Serving" in line, line + process.stderr.read()
                yield process, re.search(r"http://\S+", line)[0]
            finally:
                process.kill()

    return run
