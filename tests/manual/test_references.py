"""The manual names everything that a user can call, and its links lead somewhere."""

import re

import pytest

from docs import write_commands
from ontogrow import KnowledgeBase
from ontogrow.web import create_app
from tests.manual.pages import PAGES, text


def test_every_method_is_listed():
    public = {name for name in dir(KnowledgeBase) if not name.startswith("_")}
    assert public - set(re.findall(r"`(\w+)`", text("python.md"))) == set()


def test_every_route_is_listed():
    paths = create_app(KnowledgeBase()).openapi()["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    assert routes == set(re.findall(r"`((?:GET|POST) /\S+)`", text("web-api.md")))


def test_the_command_reference_is_current():
    assert text("commands.md") == write_commands.page(), "Run python docs/write_commands.py"


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", text(page))
    assert [link for link in links if not (PAGES[page].parent / link).exists()] == []
