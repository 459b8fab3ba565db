import re
from pathlib import Path

PROJECT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]}


def text(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page):
    """Each fenced block's language and code. A block that names no language is for the shell."""
    found = re.findall(r"^```(\w*)\n(.*?)^```", text(page), re.MULTILINE | re.DOTALL)
    return [(language or "sh", code) for language, code in found]
