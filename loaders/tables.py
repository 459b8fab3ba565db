"""Tables as people save them: CSV, TSV or xlsx, with any separator, a title or empty rows."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import polars as pl

from kb.errors import InputError
from loaders.files import (
    MAX_LINE_LENGTH,
    is_binary,
    office_parts,
    open_bytes,
    open_lines,
    read_whole,
)

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
TABLE_SUFFIXES = {".csv", ".tsv", ".tab"} | WORKBOOK_SUFFIXES
# The first bytes tell, not the name: many a system calls its tab-separated text ".xls".
ZIP_MARK, OLD_OFFICE_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MARKUP = re.compile(r"\s*<(html|table|!doctype|\?xml)\b", re.IGNORECASE)
SEPARATORS = "\t,;|"  # the most likely first
SAMPLE_LINES = 2000
HEADER_WITHIN_ROWS = 30
MAX_COLUMNS = 16_384  # as in Excel
# Empty cells count, since each takes memory.
MAX_SHEET_CELLS = 50_000_000
MAX_SHEET_BYTES = 2 * 2**30
# Commas in a single column of prose split it too, but into rows of every width.
LEAST_AGREEMENT = 0.6

Row = tuple[int, list[str]]  # its number in the file, and its cells
Headings = Mapping[str, Sequence[str]]  # a column's name, and other headings that mean the same
HeaderFinder = Callable[[list[list[str]]], int | None]  # the header's place among the top rows


class Dialect(NamedTuple):
    separator: str
    is_quoted: bool = True


# Many TSV files use quotes as ordinary letters.
DIALECTS = (*map(Dialect, SEPARATORS), Dialect("\t", is_quoted=False))


@dataclass
class Sheet:
    """A header and the rows below it, each as wide as the header. No row is empty."""

    name: str  # empty in a text file
    header: list[str]
    line: int  # of the header
    rows: Iterator[Row]


def heading_key(heading: str) -> str:
    """
    >>> heading_key(" Parent_ID ") == heading_key("parent id")
    True
    """
    return re.sub(r"[\W_]", "", heading.casefold())


def one_line(cell: str) -> str:
    """With one plain space for each line break, no-break space or run of blanks."""
    return " ".join(cell.split())


def read_table(path: Path, required: Headings, optional: Headings | None = None) -> pl.DataFrame:
    """The named columns as text, null where empty, and each row's number in the column `line`."""
    wanted = {**required, **(optional or {})}
    schema = {"line": pl.Int64} | dict.fromkeys(wanted, pl.String)
    records: list[list[object]] = []
    absent = f"no row has the headings {', '.join(required)}"
    for sheet in read_sheets(path, partial(_first_row_with, required), absent):
        places = [find_heading(sheet.header, [name, *others]) for name, others in wanted.items()]
        keys = Counter(map(heading_key, sheet.header))
        for heading in (sheet.header[place] for place in places if place is not None):
            if keys[heading_key(heading)] > 1:
                raise InputError(path, f"two columns are headed {heading!r}", "header")
        records += (
            [line, *(None if place is None else one_line(cells[place]) or None for place in places)]
            for line, cells in sheet.rows
        )
    return pl.DataFrame(records, schema=schema, orient="row")


def first_full_row(top: list[list[str]]) -> int | None:
    """Where an unknown header is. A title or a note fills fewer cells than the table below it."""
    filled = [sum(map(bool, cells)) for cells in top]
    for position, cells in enumerate(top):
        is_above_row_numbers = not cells[0] and filled[position] == max(filled) - 1
        if filled[position] > max(filled) * 2 / 3 or is_above_row_numbers:
            return position
    return None


def read_sheets(
    path: Path, find_header: HeaderFinder = first_full_row, absent: str = "it is empty"
) -> Iterator[Sheet]:
    """Each sheet that has a header, or else an InputError with the cause `absent`.

    A text file is one sheet, whose rows are streamed: use them up before asking for the next.
    """
    found = False
    for name, rows in _workbook(path) if is_workbook(path) else _delimited(path, find_header):
        top = list(islice(rows, HEADER_WITHIN_ROWS))
        position = find_header([cells for _, cells in top])
        if position is not None:
            found = True
            line, header = top[position]
            yield Sheet(name, header, line, _body(path, header, chain(top[position + 1 :], rows)))
    if not found:
        raise InputError(path, absent)


def is_workbook(path: Path) -> bool:
    with open_bytes(path) as stream:
        return stream.peek().startswith((ZIP_MARK, OLD_OFFICE_MARK))


def find_heading(header: Sequence[str], names: Sequence[str]) -> int | None:
    """The place of the first of `names` that the header has, in any spelling."""
    keys = [heading_key(heading) for heading in header] if names else []
    return next((keys.index(key) for key in map(heading_key, names) if key in keys), None)


def _first_row_with(required: Headings, top: list[list[str]]) -> int | None:
    for position, cells in enumerate(top):
        if None not in (find_heading(cells, [name, *required[name]]) for name in required):
            return position
    return None


def _body(path: Path, header: list[str], rows: Iterable[Row]) -> Iterator[Row]:
    width = len(header)
    if width > MAX_COLUMNS:
        raise InputError(path, f"there are over {MAX_COLUMNS:,} columns", "header")
    for line, cells in rows:
        if any(cells[width:]):
            cause = f"{len(cells)} cells under {width} headings. Quote text that holds a separator."
            raise InputError(path, cause, f"line {line}")
        if cells != header:  # repeated where files were joined
            yield line, cells[:width] + [""] * (width - len(cells))


def _tidy(rows: Iterable[tuple[int, Sequence[str | None]]]) -> Iterator[Row]:
    for line, raw in rows:
        if any(raw) and any(cells := [(cell or "").strip() for cell in raw]):
            yield line, cells


def _workbook(path: Path) -> Iterator[tuple[str, Iterator[Row]]]:
    import fastexcel

    data = read_whole(path)
    if data.startswith(ZIP_MARK):
        strings = b"".join(office_parts(data, r"xl/sharedStrings\..*", path))
        lengths = [len(string) for string in strings.split(b"</si>")]
        for part in office_parts(data, r"xl/.*sheets/.*", path):
            _check_extent(part, path)
            _check_copies(part, lengths, path)
    try:
        book = fastexcel.read_excel(data)
        for name in book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.visible == "visible":
                yield name, _tidy(enumerate(sheet.to_polars().iter_rows(), start=1))
    except fastexcel.FastExcelError as error:
        raise InputError(path, "this is not a workbook, or it needs a password") from error


def _check_extent(sheet: bytes, path: Path) -> None:
    """One stray cell in a far corner would have the reader ask for 500 GB, and end the process."""
    from xlsxwriter.utility import xl_cell_to_rowcol

    column, row = b"A", 1
    for address in re.finditer(rb"""\sr=["']([A-Z]{1,3})(\d{1,10})""", sheet):
        row = max(row, int(address[2]))
        if (len(address[1]), address[1]) > (len(column), column):
            column = address[1]
    corner = f"{column.decode()}{row}"
    if row * (xl_cell_to_rowcol(corner)[1] + 1) > MAX_SHEET_CELLS:
        cause = f"a sheet reaches to {corner}, over {MAX_SHEET_CELLS:,} cells. Save it as CSV."
        raise InputError(path, cause)


def _check_copies(sheet: bytes, lengths: list[int], path: Path) -> None:
    """A workbook holds each string once, and the reader makes a copy for each cell that has it."""
    numbers = map(int, re.findall(rb"""t=["']s["'][^<]{0,99}<v>(\d{1,9})""", sheet))
    if sum(lengths[number] for number in numbers if number < len(lengths)) > MAX_SHEET_BYTES:
        raise InputError(path, f"a sheet has over {MAX_SHEET_BYTES >> 30} GB of text. Split it.")


def _delimited(path: Path, find_header: HeaderFinder) -> Iterator[tuple[str, Iterator[Row]]]:
    csv.field_size_limit(MAX_LINE_LENGTH)
    with open_lines(path) as lines:
        sample = list(islice(lines, SAMPLE_LINES))
        start = "".join(sample[:HEADER_WITHIN_ROWS])
        if is_binary(start):
            raise InputError(path, "this is not a table of text in UTF-8, or UTF-16 with its mark")
        if MARKUP.match(start):
            raise InputError(path, "this is HTML or XML. Open it in Excel and save it as xlsx.")
        dialect = max(DIALECTS, key=lambda dialect: _fit(path, sample, dialect, find_header))
        yield "", _rows(path, chain(sample, lines), dialect)


def _rows(path: Path, lines: Iterable[str], dialect: Dialect) -> Iterator[Row]:
    reader = csv.reader(
        map(_without_stray_codes, lines),
        delimiter=dialect.separator,
        quoting=csv.QUOTE_MINIMAL if dialect.is_quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    start = 1
    try:
        for cells in reader:
            yield from _tidy([(start, cells)])
            start = reader.line_num + 1
    except csv.Error as error:
        cause = f"a quote is not closed rightly ({error})"
        raise InputError(path, cause, f"line {start}") from None


def _without_stray_codes(line: str) -> str:
    """Old systems leave a NUL or an end-of-file mark, and joined files a byte-order mark."""
    return line.replace("\0", "").replace("\x1a", "").replace("\ufeff", "")


def _fit(
    path: Path, sample: list[str], dialect: Dialect, find_header: HeaderFinder
) -> tuple[bool, bool, float]:
    """How well a dialect explains the sample: columns in a header, no fault, rows of its width."""
    rows: list[list[str]] = []
    is_sound = True
    try:
        rows.extend(cells for _, cells in _rows(path, sample, dialect))
    except InputError as error:
        # The sample itself may end inside a quoted cell.
        is_sound = len(sample) == SAMPLE_LINES and "end of data" in error.cause
    position = find_header(rows[:HEADER_WITHIN_ROWS])
    if position is None:
        return False, False, 0
    width = len(rows[position])
    agreement = sum(len(cells) == width for cells in rows) / len(rows)
    return width > 1 and (position == 0 or agreement > LEAST_AGREEMENT), is_sound, agreement
