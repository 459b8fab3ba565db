"""Reading past a few bad lines with a parser that stops at the first."""

from collections.abc import Callable
from typing import TypeVar

import polars as pl

from kb.errors import InputError
from loaders.ontologies.statements import counted

T = TypeVar("T")

# With more bad lines than this, or than one in ten, a file is unreadable rather than messy.
MAX_BAD_LINES = 20


def parse_mending(
    data: bytes,
    parse: Callable[[bytes], T],
    stand_in: Callable[[bytes, bytes, bytes], bytes | None],
) -> tuple[T, list[str]]:
    """What `parse` returns once the lines that it refuses are out of the way, and the warnings.

    `stand_in` gets a bad line between its neighbours. It returns what to put in its place so
    that the rest means the same, or None if there is no such thing.
    """
    skipped: list[int] = []
    first: InputError | None = None
    while True:
        try:
            result = parse(data)
        except InputError as error:
            first = first or error
            lines = data.split(b"\n")
            number = int(error.place[5:]) if error.place[5:].isdigit() else len(lines)
            before = next(filter(bytes.strip, reversed(lines[: number - 1])), b"")
            after = next(filter(bytes.strip, lines[number:]), None)
            if after is None:
                raise  # a fault in the last line is how a cut file looks
            mended = stand_in(before.strip(), lines[number - 1].strip(), after.strip())
            if mended is None or len(skipped) + 1 > min(MAX_BAD_LINES, len(lines) / 10):
                raise first from None
            lines[number - 1] = mended
            skipped.append(number)
            data = b"\n".join(lines)
        else:
            return result, counted("skipped a line with a syntax error", pl.Series(skipped))
