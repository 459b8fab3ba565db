"""CSV, TSV and workbooks: a document in each row."""

from collections.abc import Iterator
from dataclasses import replace

from kb.errors import InputError
from kb.schema.corpus import Document
from loaders.documents import records
from loaders.documents.file import File
from loaders.tables import read_sheets


def read(file: File) -> Iterator[Document]:
    for number, sheet in enumerate(read_sheets(file.path)):
        # Columns that share a heading, or have none, stay apart.
        header = [
            name if name and name not in sheet.header[:place] else f"{place + 1} {name}".strip()
            for place, name in enumerate(sheet.header)
        ]
        rows = ((line, dict(zip(header, cells, strict=True))) for line, cells in sheet.rows)
        part = replace(file, name=f"{file.name}/{sheet.name}") if number else file
        try:
            yield from records.documents(rows, part)
        except InputError as error:
            if not sheet.name:
                raise
            file.skip(error.cause, f"sheet {sheet.name!r}")  # a legend beside the reports
