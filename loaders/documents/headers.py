"""Finding the header in a table of reports, and knowing such a table under any name."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import chain, islice

from loaders.documents.columns import first_named, is_prose, promises_text
from loaders.tables import SEPARATORS, first_full_row

LONGEST_HEADING = 60
# What a cell of data or a note has, and a heading seldom: a number, a date, "Run by: me".
VALUE = re.compile(r"\d{3}|\d/\d|: *\S|[a-z]{4}\.$")
SEPARATOR = re.compile(f"[{SEPARATORS}](?! )")
SNIFFED_ROWS = 8  # of a file that may be plain text


def starts_like_reports(start: str) -> bool:
    """Whether a text is a table with a column of text, as Excel saves one under the name .txt."""
    for separator in filter(start.__contains__, SEPARATORS):
        rows = filter(any, csv.reader(io.StringIO(start, newline=""), delimiter=separator))
        top = list(islice(rows, SNIFFED_ROWS))
        position = _known_header((), top)
        if position is None or _is_prose_or_form(top[position], top[position + 1 :]):
            continue
        width = len(top[position])
        fits = [len(row) == width for row in chain(top[position + 1 :], rows)]
        # Line breaks outside quotes leave few whole rows, and the reader of tables will say so.
        is_broken_table = position == 0 and width > 2 and sum(fits) > 1
        if is_broken_table or 2 * sum(fits) > len(fits):
            return True
    return False


def _is_prose_or_form(header: list[str], below: list[list[str]]) -> bool:
    """Prose has a space after its commas, and a form has a label and its value on each line."""
    if len(header) == 2 and has_text_heading([row[0] for row in below]):
        return True
    return any(cell.startswith(" ") or cell.endswith(":") for cell in header)


def find_header(named: Sequence[str], top: list[list[str]]) -> int | None:
    position = _known_header(named, top)
    if position is not None:
        return position
    # With the wrong separator, each whole line would be a text, names and all.
    unsplit = [SEPARATOR.split(cells[0]) for cells in top if len(cells) == 1]
    if _known_header(named, [cells for cells in unsplit if len(cells) > 2]) is not None:
        return None
    return first_full_row(top)


def _known_header(named: Sequence[str], top: list[list[str]]) -> int | None:
    """The fullest row of headings with one that the user has named, or that promises text."""
    fullness = {
        position: sum(map(bool, cells))
        for position, cells in enumerate(top)
        if first_named(cells, named) or (has_text_heading(cells) and not any(map(is_data, cells)))
    }
    best = max(fullness, key=fullness.__getitem__, default=None)
    # A lone cell is more likely a title: "Radiology reports".
    return best if best is not None and fullness[best] > 1 else None


def has_text_heading(cells: Sequence[str], *, vaguely: bool = True) -> bool:
    short = (cell for cell in cells if 0 < len(cell) <= LONGEST_HEADING and not is_data(cell))
    return any(promises_text(cell, vaguely=vaguely) for cell in short)


def is_data(cell: str) -> bool:
    return is_prose(cell) or bool(VALUE.search(cell))
