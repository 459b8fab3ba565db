"""Every fenced example of the manual runs, and lists something where it lists.

A page is followed from top to bottom, in a clone in which the README's first command has run.
"""

import ast
import json
import re
import shlex
import shutil
import subprocess
import tomllib
from contextlib import chdir
from importlib.util import find_spec

import pandas as pd
import pytest
from typer.main import get_command
from typer.testing import CliRunner

from ontogrow import KnowledgeBase
from ontogrow.cli import app
from tests.manual.pages import PAGES, PROJECT, blocks
from tests.review.servers import serving

FIRST_COMMAND = "ontogrow run examples/chest.obo --corpus examples/abstracts.jsonl"
# These shell lines are not run. They must still name real commands, options and files.
NOT_RUN = {
    "needs the internet": r"europepmc:|pubmed:|^pip |--parser stanza",
    "needs Docker": r"^docker ",
    "needs a cluster, as in tests/text/test_dask.py": r"^dask |--scheduler ",
    "needs a server, as in tests/graph/test_neo4j.py": r"--neo4j |^export NEO4J|neo4j_server",
    "needs the benchmarks' or the tagger's data": r"^python .*(benchmarks|training)",
    "does not end, and tests/review runs it": r"^ontogrow serve",
    "is this suite": r"pytest$",
}
MAY_LIST_NOTHING = {
    "nobody has filled in the sheet": r"review import",
    "it needs more text than the examples have": r"--method lin",
}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    shutil.copytree(PROJECT / "examples", folder / "examples")
    with chdir(folder):
        run_ontogrow(FIRST_COMMAND.split())
    return folder


@pytest.fixture
def clone(first_run, tmp_path):
    with chdir(shutil.copytree(first_run, tmp_path / "clone")):
        yield tmp_path / "clone"


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)])
def test_examples(page, clone):
    names = {}
    for language, code in blocks(page):
        match language:
            case "sh":
                for line in code.replace("\\\n", "").splitlines():
                    run_shell(shlex.split(line.removeprefix("uv run "), comments=True))
            case "python":
                run_python(code, names)
            case "cypher":
                assert not KnowledgeBase().query(code).empty, code
            case _:
                assert language == "text", f"Nothing runs {language}."
    if page in ENDINGS:
        ENDINGS[page](clone, names)


def tutorial_ending(clone, names):
    grown = (clone / "grown.owl").read_text(encoding="utf-8")
    assert "hemothorax" in grown
    assert "CHEST_0001001" in grown
    assert "aspiration pneumonia" not in grown


def python_ending(clone, names):
    assert names["mentions"]["name"].tolist() == ["pleural effusion", "pulmonary edema"]
    assert "viral pneumonia" in names["children"]["name"].tolist()
    assert f"name: {names['best']['name'].iloc[0]}\n" in (clone / "grown.obo").read_text()


ENDINGS = {"tutorial.md": tutorial_ending, "python.md": python_ending}


@pytest.mark.parametrize("page", ["README.md", "tutorial.md"])
def test_a_newcomer_starts_with_the_command_that_these_tests_start_with(page):
    assert FIRST_COMMAND in blocks(page)[0][1].splitlines()[0]


def is_among(patterns, line):
    return any(re.search(pattern, line) for pattern in patterns.values())


def run_shell(words):
    line = " ".join(words)
    if line in ("", FIRST_COMMAND):
        return
    if is_among(NOT_RUN, line):
        check_names(words)
    elif words[0] == "curl":
        run_curl(words)
    else:
        assert words[0] == "ontogrow", f"Nothing runs: {line}"
        run_ontogrow(words)


def run_ontogrow(words):
    line = shlex.join(words)
    result = CliRunner().invoke(app, words[1:], catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.output}"
    form = parse(words[1:]).get("form")
    if form in ("table", "tsv", "jsonl") and not is_among(MAY_LIST_NOTHING, line):
        # A table's rows are below its rule, and a TSV's below its first line.
        rows = result.stdout.rpartition("─")[2].strip().splitlines()[form == "tsv" :]
        assert rows, f"It lists nothing: {line}"


def run_curl(words):
    with serving("knowledge") as (_, address):
        command = [word.replace("http://127.0.0.1:8000/", address) for word in words]
        assert any(address in word for word in command), "It is not sent to `ontogrow serve`."
        reply = subprocess.check_output([*command, "--fail", "--silent", "--noproxy", "*"])
    answer = json.loads(reply)
    assert answer if isinstance(answer, list) else answer["entries"]


def run_python(code, names):
    for statement in ast.parse(code).body:
        source = ast.unparse(statement)
        run = eval if isinstance(statement, ast.Expr) else exec
        for value in [run(source, names), *names.values()]:
            assert not (isinstance(value, pd.DataFrame) and value.empty), source


def check_names(words):
    match words:
        case ["ontogrow", *arguments] | ["docker", "compose", "run", "--rm", "app", *arguments]:
            parse(arguments)
        case ["python", "-m", module, *_]:
            assert find_spec(module)
        case ["python", script, *_]:
            assert (PROJECT / script).is_file()
        case ["pip", "install", package]:
            project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
            assert package in [".", *(f".[{extra}]" for extra in project["optional-dependencies"])]


def parse(arguments):
    """The values of the innermost command's parameters. An unknown command or option raises."""
    command, context = get_command(app), None
    while hasattr(command, "commands"):
        context = command.make_context(command.name, list(arguments), context)
        name, arguments = context._protected_args[0], context.args
        command = command.commands[name]
    return command.make_context(command.name, list(arguments), context).params
