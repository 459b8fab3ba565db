"""Tables as people save them: CSV, TSV or xlsx, with any separator, a title or empty rows."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import polars as pl

from kb.errors import InputError
from loaders.files import MAX_LINE_LENGTH, open_bytes, open_lines, plain_name, unpacked_limit

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
TABLE_SUFFIXES = {".csv", ".tsv", ".tab"} | WORKBOOK_SUFFIXES
# Separator and quoting, most likely first. Many TSV files use quotes as ordinary letters.
DIALECTS = (("\t", True), (",", True), (";", True), ("|", True), ("\t", False))
SAMPLE_LINES = 2000
HEADER_WITHIN_ROWS = 30

Row = tuple[int, list[str]]  # its number in the file, and its cells
Headings = Mapping[str, Sequence[str]]  # a column's name, and other headings that mean the same


@dataclass
class Sheet:
    """A header and the rows below it, each as wide as the header. No row is empty."""

    name: str  # empty in a text file
    header: list[str]
    rows: Iterator[Row]


def heading_key(heading: str) -> str:
    """
    >>> heading_key(" Parent_ID ") == heading_key("parent id")
    True
    """
    return re.sub(r"[\W_]", "", heading.casefold())


def read_table(path: Path, required: Headings, optional: Headings | None = None) -> pl.DataFrame:
    """The named columns as text, null where empty, and each row's number in the column `line`."""
    wanted = {**required, **(optional or {})}
    schema = {"line": pl.Int64} | dict.fromkeys(wanted, pl.String)
    records: list[list[object]] = []
    for sheet in read_sheets(path, required):
        places = [_find(sheet.header, name, others) for name, others in wanted.items()]
        keys = Counter(map(heading_key, sheet.header))
        for heading in (sheet.header[place] for place in places if place is not None):
            if keys[heading_key(heading)] > 1:
                raise InputError(path, f"two columns are headed {heading!r}", "header")
        records += (
            [line, *(None if place is None else cells[place] or None for place in places)]
            for line, cells in sheet.rows
        )
    return pl.DataFrame(records, schema=schema, orient="row")


def read_sheets(path: Path, required: Headings | None = None) -> Iterator[Sheet]:
    """Stream each sheet that has the required columns; use up its rows before taking the next."""
    is_workbook = plain_name(path).suffix.lower() in WORKBOOK_SUFFIXES
    found = False
    for name, rows in _workbook(path) if is_workbook else _delimited(path, required):
        top = list(islice(rows, HEADER_WITHIN_ROWS))
        position = _header_position(top, required)
        if position is not None:
            found = True
            header = top[position][1]
            yield Sheet(name, header, _body(path, header, chain(top[position + 1 :], rows)))
    if not found:
        cause = f"no row has the headings {', '.join(required)}" if required else "it is empty"
        raise InputError(path, cause)


def _find(header: list[str], name: str, others: Sequence[str]) -> int | None:
    keys = [heading_key(heading) for heading in header]
    return next((keys.index(key) for key in map(heading_key, [name, *others]) if key in keys), None)


def _header_position(top: list[Row], required: Headings | None) -> int | None:
    filled = [sum(map(bool, cells)) for _, cells in top]
    for position, (_, cells) in enumerate(top):
        if required:
            if all(_find(cells, name, others) is not None for name, others in required.items()):
                return position
        # A title or a note fills fewer cells than the table below it.
        elif filled[position] > max(filled) * 2 / 3 or (
            filled[position] == max(filled) - 1 and not cells[0]  # above a column of row numbers
        ):
            return position
    return None


def _body(path: Path, header: list[str], rows: Iterable[Row]) -> Iterator[Row]:
    width = len(header)
    for line, cells in rows:
        if any(cells[width:]):
            cause = f"{len(cells)} cells under {width} headings. Quote text that holds a separator."
            raise InputError(path, cause, f"line {line}")
        if cells != header:  # repeated where files were joined
            yield line, cells[:width] + [""] * (width - len(cells))


def _tidy(rows: Iterable[tuple[int, Sequence[str | None]]]) -> Iterator[Row]:
    for line, raw in rows:
        cells = [(cell or "").strip() for cell in raw]
        if any(cells):
            yield line, cells


def _workbook(path: Path) -> Iterator[tuple[str, Iterator[Row]]]:
    import fastexcel

    with open_bytes(path) as stream:
        data = stream.read()
    try:
        if data.startswith(b"PK"):
            size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if size > unpacked_limit(len(data)):
                raise InputError(
                    path, f"the workbook unpacks to {size:,} bytes, far above its size"
                )
        book = fastexcel.read_excel(data)
        for name in book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.visible == "visible":
                yield name, _tidy(enumerate(sheet.to_polars().iter_rows(), start=1))
    except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        raise InputError(path, "this is not a workbook that can be opened") from error


def _delimited(path: Path, required: Headings | None) -> Iterator[tuple[str, Iterator[Row]]]:
    csv.field_size_limit(MAX_LINE_LENGTH)
    with open_lines(path) as lines:
        sample = list(islice(lines, SAMPLE_LINES))
        if any("\0" in line for line in sample[:HEADER_WITHIN_ROWS]):
            raise InputError(path, "this is not a table of text in UTF-8, or UTF-16 with its mark")
        dialect = max(DIALECTS, key=lambda dialect: _fit(path, sample, dialect, required))
        yield "", _tidy(_records(path, chain(sample, lines), dialect))


def _records(path: Path, lines: Iterable[str], dialect: tuple[str, bool]) -> Iterator[Row]:
    separator, quoted = dialect
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            path, f"a quote is not closed rightly ({error})", f"line {start}"
        ) from None


def _fit(
    path: Path, sample: list[str], dialect: tuple[str, bool], required: Headings | None
) -> tuple[bool, bool, float]:
    """How well a dialect explains the sample: columns in a header, no fault, rows of its width."""
    rows: list[Row] = []
    is_sound = True
    try:
        rows.extend(_tidy(_records(path, sample, dialect)))
    except InputError as error:
        # The sample itself may end inside a quoted cell.
        is_sound = len(sample) == SAMPLE_LINES and "end of data" in error.cause
    position = _header_position(rows[:HEADER_WITHIN_ROWS], required)
    if position is None:
        return False, False, 0
    width = len(rows[position][1])
    agreement = sum(len(cells) == width for _, cells in rows) / len(rows)
    # Commas in a single column of prose split it too, but into rows of every width.
    has_columns = width > 1 and (bool(required) or position == 0 or agreement > 0.6)
    return has_columns, is_sound, agreement
