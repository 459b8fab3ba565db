"""CSV, TSV and workbooks: a document in each row, or in each run of rows that continue it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice

from kb.errors import InputError
from kb.schema.corpus import Document
from loaders.documents import records, word
from loaders.documents.columns import Layout, first_named, is_prose, promises_text
from loaders.documents.file import File
from loaders.documents.records import Numbered, Record
from loaders.tables import SEPARATORS, Sheet, first_full_row, is_workbook, read_sheets

LONGEST_HEADING = 60
# What a cell of data or a note has, and a heading seldom: a number, a date, "Run by: me".
VALUE = re.compile(r"\d{3}|\d/\d|: *\S|[a-z]{4}\.$")
SNIFFED_ROWS = 8  # of a file that may be plain text
# The columns that number the rows of one report.
LINE_NAMES = (
    "line linenumber linenum lineno linenbr noteline reportline textline seq seqno seqnum sequence"
).split()
CODE = re.compile(r"[^\s\d]*\d\S*")
LINE_NUMBER = re.compile(r"\d{1,9}")
NO_VALUE = frozenset(["NULL", "\\N", "#N/A", "NaN", "nan"])
# A line break as exports write it to keep a report on one line. "\nu" is TeX.
ESCAPED_BREAK = re.compile(r"\\r\\n|\\n(?![a-z])|\\\.br\\|<br ?/?>")


def read(file: File) -> Iterator[Document]:
    sheets = read_sheets(file.path, partial(_find_header, file.columns.text))
    if is_workbook(file.path):
        return _of_workbook(list(sheets), file)
    return (document for sheet in sheets for document in _of_sheet(sheet, file))


def starts_like_reports(start: str) -> bool:
    """Whether a text is a table with a column of text, as Excel saves one under the name .txt."""
    for separator in filter(start.__contains__, SEPARATORS):
        rows = filter(any, csv.reader(io.StringIO(start, newline=""), delimiter=separator))
        top = list(islice(rows, SNIFFED_ROWS))
        position = _known_header((), top)
        if position is not None and not _is_a_line_of_text(top[position]):
            fits = [len(row) == len(top[position]) for row in chain(top[position + 1 :], rows)]
            if 2 * sum(fits) > len(fits):
                return True
    return False


def _is_a_line_of_text(cells: list[str]) -> bool:
    """Prose has a space after its commas, and a form has a label and its value on each line."""
    is_label = len(cells) == 2 and promises_text(cells[0], vaguely=True)
    if is_label and not promises_text(cells[1]):
        return True
    return any(cell.startswith(" ") or cell.endswith(":") for cell in cells)


def _find_header(named: Sequence[str], top: list[list[str]]) -> int | None:
    position = _known_header(named, top)
    return first_full_row(top) if position is None else position


def _known_header(named: Sequence[str], top: list[list[str]]) -> int | None:
    """The fullest row of headings with one that the user has named, or that promises text."""
    fullness = {
        position: sum(map(bool, cells))
        for position, cells in enumerate(top)
        if first_named(cells, named) or (_has_text_heading(cells) and not any(map(_is_data, cells)))
    }
    best = max(fullness, key=fullness.__getitem__, default=None)
    # A lone cell is more likely a title: "Radiology reports".
    return best if best is not None and fullness[best] > 1 else None


def _has_text_heading(cells: Sequence[str], *, vaguely: bool = True) -> bool:
    short = (cell for cell in cells if len(cell) <= LONGEST_HEADING and not _is_data(cell))
    return any(promises_text(cell, vaguely=vaguely) for cell in short)


def _is_data(cell: str) -> bool:
    return is_prose(cell) or bool(VALUE.search(cell))


def _of_workbook(sheets: list[Sheet], file: File) -> Iterator[Document]:
    # Beside the reports, a workbook may have a legend, or a list of patients with notes on them.
    has_reports = [_has_text_heading(sheet.header, vaguely=False) for sheet in sheets]
    for number, sheet in enumerate(sheets):
        place = f"sheet {sheet.name!r}"
        if any(has_reports) and not has_reports[number] and not file.columns.text:
            file.skip("other sheets hold the text. --text-column can name a column here.", place)
            continue
        try:
            part = replace(file, name=f"{file.name}/{sheet.name}") if number else file
            yield from _of_sheet(sheet, part)
        except InputError as error:
            file.skip(error.cause, place)


def _of_sheet(sheet: Sheet, file: File) -> Iterator[Document]:
    layout, rows = records.with_layout(_records(sheet, file), file)
    if not sheet.name:
        rows = _unbroken(rows, layout, file)
    for report in _reports(rows, layout, first_named(sheet.header, LINE_NAMES)):
        yield records.document(report.record(layout, file), layout, file.numbered(report.number))


def _records(sheet: Sheet, file: File) -> Iterator[Numbered]:
    headings, rows = sheet.header, sheet.rows
    is_known = first_named(headings, file.columns.text) or _has_text_heading(headings)
    if not is_known and any(map(_is_data, headings)):  # no header: the first row is a document too
        headings, rows = [""] * len(headings), chain([(sheet.line, headings)], rows)
    # A column without a heading of its own goes by its number.
    first = {name: place for place, name in reversed(list(enumerate(headings)))}
    names = [
        name if name and first[name] == place else f"{place + 1} {name}".strip()
        for place, name in enumerate(headings)
    ]
    for line, cells in rows:
        values = ["" if cell in NO_VALUE else cell for cell in cells]
        yield line, dict(zip(names, values, strict=True))


def _unbroken(rows: Iterable[Numbered], layout: Layout, file: File) -> Iterator[Numbered]:
    """Stop at a line break outside quotes. It moves the rest of a text into a first column of
    codes, and the cells that follow, such as a name, into the column of text.
    """
    is_code = False  # the first cell of the last sound row
    strays: list[str] = []
    for number, row in rows:
        (column, first), *rest = row.items()
        if strays and any(cell for _, cell in rest):
            cause = "text goes on from the line above. Put quotes around cells with line breaks."
            raise InputError(file.name, cause, strays[0])
        if is_code and rest and not rest[-1][1] and is_prose(first) and not first.startswith("#"):
            strays.append(f"line {number}")
        else:
            is_code = column not in (layout.title, *layout.texts) and bool(CODE.fullmatch(first))
            yield number, row
    for place in strays:  # or a note below the table
        file.skip("this text is in no column of text", place)


@dataclass
class _Report:
    number: int  # of its first row
    others: list[str]  # its cells that are neither text nor a line number
    lines: dict[int, list[Record]] = field(default_factory=dict)

    def is_continued_by(self, others: list[str], line: int | None) -> bool:
        """By a new line number beside the same cells, or by a row below merged cells."""
        if line is None:
            # Beside a single empty cell, a text more likely lacks its id.
            return not any(others) and sum(map(bool, self.others)) > 1
        is_same = others == self.others or not any(others)
        return is_same and any(self.others) and line not in self.lines

    def record(self, layout: Layout, file: File) -> Record:
        first, *rest = [row for line in sorted(self.lines) for row in self.lines[line]]
        record = dict(first)
        for column in layout.texts:
            parts = [first[column], *(row[column] for row in rest)]
            record[column] = _plain("\n".join(filter(None, parts)), file)
        return record


def _reports(
    rows: Iterable[Numbered], layout: Layout, line_column: str | None
) -> Iterator[_Report]:
    report, own = _Report(0, []), {line_column, *layout.texts}
    for number, row in rows:
        others = [cell for name, cell in row.items() if name not in own]
        given = row.get(line_column or "", "")
        line = int(given) if LINE_NUMBER.fullmatch(given) else None
        if not report.is_continued_by(others, line):
            if report.lines:
                yield report
            report = _Report(number, others)
        report.lines.setdefault(line or 0, []).append(row)
    if report.lines:
        yield report


def _plain(text: str, file: File) -> str:
    if text.startswith(word.RTF_START):
        return word.rich_text(text, file)
    if "\\" not in text and "<" not in text:
        return text
    # Of the same length, so that offsets still count in the cell as it was given.
    return ESCAPED_BREAK.sub(lambda escape: "\n".rjust(len(escape[0])), text)
