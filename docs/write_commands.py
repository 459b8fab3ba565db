"""Write commands.md from the commands' own help: python docs/write_commands.py"""

import inspect
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Any

from typer.main import get_command

from ontogrow.cli import app

INTRODUCTION = """\
# Commands

`ontogrow [--kb DIR] [--neo4j URI] [--scheduler ADDRESS] COMMAND`

Data goes to stdout; progress and notes go to stderr. A fault ends with one message and a non-zero
status. This page is made from the text that `--help` shows.
"""


def sections(command: Any, name: str) -> Iterator[str]:
    arguments = [item for item in command.params if item.param_type_name == "argument"]
    usage = " ".join([name, *map(_spelling, arguments)])
    rows = [
        f"| `{_spelling(item)}` | {item.help or ''}{_default(item)} |\n"
        for item in command.params
        if item.help or item not in arguments
    ]
    table = "\n| takes | meaning |\n|---|---|\n" + "".join(rows) if rows else ""
    yield f"## `{usage}`\n\n{inspect.cleandoc(command.help)}\n{table}"
    for word, child in getattr(command, "commands", {}).items():
        yield from sections(child, f"{name} {word}")


def _spelling(item: Any) -> str:
    choices = "|".join(type(item.default)) if isinstance(item.default, StrEnum) else ""
    value = (item.metavar or choices or item.name.upper()).replace("|", "/")
    if item.param_type_name == "argument":
        value += "..." if item.nargs < 0 else ""
        return value if item.required else f"[{value}]"
    flags = ", ".join(item.opts + item.secondary_opts)
    return flags if item.is_flag else f"{flags} {value}"


def _default(item: Any) -> str:
    is_plain = item.default is None or isinstance(item.default, bool)
    return "" if is_plain else f" Default: `{item.default}`."


def page() -> str:
    return "\n".join([INTRODUCTION, *sections(get_command(app), "ontogrow")])


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_text(page(), encoding="utf-8")
