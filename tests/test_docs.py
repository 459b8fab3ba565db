"""The manual's examples run, and it names everything that a user can call."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from docs import write_commands
from ontogrow import KnowledgeBase

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def page(name):
    return (PROJECT / "docs" / name).read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(PROJECT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_tutorial_ends_with_the_accepted_terms_exported(cli, clone):
    lines = "".join(blocks(page("tutorial.md"), "sh")).splitlines()
    assert f"uv run {lines[0]}" in (PROJECT / "README.md").read_text(encoding="utf-8")
    for line in lines:
        cli(*shlex.split(line)[1:])
    grown = (clone / "grown.owl").read_text(encoding="utf-8")
    assert "hemothorax" in grown
    assert "CHEST_0001001" in grown
    assert "aspiration pneumonia" not in grown


def test_the_python_example(clone):
    names = {}
    exec(blocks(page("python.md"), "python")[0], names)
    assert names["mentions"]["name"].tolist() == ["pleural effusion", "pulmonary edema"]
    assert "viral pneumonia" in names["children"]["name"].tolist()
    assert f"name: {names['best']['name'].iloc[0]}\n" in (clone / "grown.obo").read_text()


def test_every_method_is_listed():
    public = {name for name in dir(KnowledgeBase) if not name.startswith("_")}
    assert public - set(re.findall(r"`(\w+)`", page("python.md"))) == set()


def test_the_command_reference_is_current():
    assert page("commands.md") == write_commands.page(), "Run python docs/write_commands.py"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    links = re.findall(r"\]\((?!http)([^)#]+)", path.read_text(encoding="utf-8"))
    assert [link for link in links if not (path.parent / link).exists()] == []
