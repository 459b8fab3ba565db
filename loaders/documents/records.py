"""Rows of a table and JSON objects as documents."""

import math
import numbers
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from kb.schema.corpus import Document
from loaders.documents.columns import Layout, find_layout
from loaders.documents.draft import Draft
from loaders.documents.file import File

Record = Mapping[str, Any]
Numbered = tuple[int, Record]  # with its line or its place in the file

SAMPLE_RECORDS = 500
# A column of numbers with a gap in it comes out of pandas as "7.0".
WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")


def documents(records: Iterable[Numbered], file: File) -> Iterator[Document]:
    layout, records = with_layout(records, file)
    return (document(record, layout, file.numbered(number)) for number, record in records)


def with_layout(records: Iterable[Numbered], file: File) -> tuple[Layout, Iterator[Numbered]]:
    """The layout that the first records show, and all the records."""
    records = iter(records)
    first = list(islice(records, SAMPLE_RECORDS))
    sample: dict[str, list[str]] = {}
    for _, record in first:
        for column, value in record.items():
            cells = sample.setdefault(column, [])
            if cell := _text(value).strip():
                cells.append(cell)
    return find_layout(sample, file) if first else Layout("", "", ()), chain(first, records)


def document(record: Record, layout: Layout, spare_id: str) -> Document:
    identifier = WHOLE_NUMBER.sub(r"\1", _text(record.get(layout.id)).strip()) or spare_id
    title = "" if layout.title in layout.texts else _text(record.get(layout.title))
    if len(layout.texts) == 1:
        return Document(identifier, title, _text(record.get(layout.texts[0])))
    draft = Draft()
    for column in layout.texts:
        draft.section = column
        draft.add(_text(record.get(column)))
    return draft.document(identifier, title)


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "\n\n".join(part for part in value if isinstance(part, str))
    is_number = isinstance(value, numbers.Integral) or (
        isinstance(value, float) and math.isfinite(value)
    )
    return str(value) if is_number else ""
