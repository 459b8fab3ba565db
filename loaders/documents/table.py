"""CSV, TSV and workbooks: a document in each row."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace

from kb.errors import InputError
from kb.schema.corpus import Document
from loaders.documents import records
from loaders.documents.file import File
from loaders.tables import Sheet, read_sheets

SENTENCE = re.compile(r"(\S+\s+){3,}\S+\.|(\S+\s+){20}.*", re.DOTALL)


def read(file: File) -> Iterator[Document]:
    for number, sheet in enumerate(read_sheets(file.path)):
        part = replace(file, name=f"{file.name}/{sheet.name}") if number else file
        try:
            yield from records.documents(_rows(sheet), part)
        except InputError as error:
            if not sheet.name:
                raise
            file.skip(error.cause, f"sheet {sheet.name!r}")  # a legend beside the reports


def _rows(sheet: Sheet) -> Iterator[tuple[int, records.Record]]:
    headings, rows = sheet.header, sheet.rows
    if any(map(SENTENCE.fullmatch, headings)):  # no header: the first row is a document too
        headings, rows = [""] * len(headings), itertools.chain([(1, headings)], rows)
    # A column without a heading of its own goes by its number.
    first = {name: place for place, name in reversed(list(enumerate(headings)))}
    names = [
        name if name and first[name] == place else f"{place + 1} {name}".strip()
        for place, name in enumerate(headings)
    ]
    return ((line, dict(zip(names, cells, strict=True))) for line, cells in rows)
