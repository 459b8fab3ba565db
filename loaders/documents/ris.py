"""RIS, the tagged text that Embase, Scopus and reference managers export."""

import re
from collections.abc import Iterator

from kb.schema.corpus import Document
from loaders.documents.file import File

FIELD = re.compile(r"([A-Z][A-Z\d])\s{1,2}[-–—](\s.*|$)")

Fields = dict[str, list[str]]  # the lines under each tag


def read(file: File) -> Iterator[Document]:
    for number, fields in enumerate(_records(file), 1):
        yield Document(
            _first(fields, "DO") or file.numbered(number),
            _first(fields, "TI", "T1"),
            _first(fields, "AB", "N2"),
        )


def _first(fields: Fields, *tags: str) -> str:
    return next((" ".join(fields[tag]).strip() for tag in tags if tag in fields), "")


def _records(file: File) -> Iterator[Fields]:
    record: Fields = {}
    lines: list[str] = []
    for _, line in file.lines():
        if field := FIELD.match(line):
            if field[1] == "TY" and record:
                yield record
                record = {}
            lines = record.setdefault(field[1], [])
            lines.append(field[2].strip())
        elif line.strip():
            lines.append(line.strip())
    if record:
        yield record
