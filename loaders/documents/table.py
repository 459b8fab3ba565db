"""CSV, TSV and workbooks: a document in each row, or in each run of rows that continue it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

from kb.errors import InputError
from kb.schema.corpus import Document
from loaders.documents import records, word
from loaders.documents.columns import TITLE_NAMES, Layout, first_named, is_prose
from loaders.documents.file import File
from loaders.documents.headers import find_header, has_text_heading, is_data
from loaders.documents.records import Numbered, Record
from loaders.tables import Sheet, is_workbook, read_sheets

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
    sheets = read_sheets(file.path, partial(find_header, file.columns.text))
    if is_workbook(file.path):
        return _of_workbook(list(sheets), file)
    return (document for sheet in sheets for document in _of_sheet(sheet, file))


def _of_workbook(sheets: list[Sheet], file: File) -> Iterator[Document]:
    # Beside the reports, a workbook may have a legend, or a list of patients with notes on them.
    has_reports = [has_text_heading(sheet.header, vaguely=False) for sheet in sheets]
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
    rows, first = _records(sheet, file), sheet.header[:1]
    starts_with_text = has_text_heading(first) or first_named(
        first, [*TITLE_NAMES, *file.columns.text]
    )
    if not (sheet.name or starts_with_text):
        rows = _unbroken(rows, file)
    layout, rows = records.with_layout(rows, file)
    for report in _reports(rows, layout, first_named(sheet.header, LINE_NAMES)):
        yield records.document(report.record(layout, file), layout, file.numbered(report.number))


def _records(sheet: Sheet, file: File) -> Iterator[Numbered]:
    headings, rows = sheet.header, sheet.rows
    is_known = first_named(headings, file.columns.text) or has_text_heading(headings)
    if not is_known and any(map(is_data, headings)):  # no header: the first row is a document too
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


def _unbroken(rows: Iterable[Numbered], file: File) -> Iterator[Numbered]:
    """Stop at a line break outside quotes. It moves the rest of a text into a first column of
    codes, and the cells that follow, such as a name, into the column of text.
    """
    is_code = False  # the first cell of the last sound row
    strays: list[str] = []
    for number, row in rows:
        first, *rest = row.values()
        if strays and any(rest):
            cause = "text goes on from the line above. Put quotes around cells with line breaks."
            raise InputError(file.name, cause, strays[0])
        if is_code and rest and not rest[-1] and is_prose(first) and not first.startswith("#"):
            strays.append(f"line {number}")
        else:
            is_code = bool(CODE.fullmatch(first))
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
