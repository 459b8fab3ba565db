"""MEDLINE, the tagged text that PubMed saves as "PubMed format" and as .nbib."""

import re
from collections.abc import Iterator

from kb.schema.corpus import Document
from loaders.documents.file import File

FIELD = re.compile(r"([A-Z]{2}[A-Z\s]{2})[-–—](.*)")


def read(file: File) -> Iterator[Document]:
    for number, fields in enumerate(_records(file), 1):
        record = {tag: " ".join(lines).strip() for tag, lines in fields.items()}
        yield Document(
            record.get("PMID") or record.get("PMC") or file.numbered(number),
            record.get("TI") or record.get("BTI", ""),
            record.get("AB", ""),
        )


def _records(file: File) -> Iterator[dict[str, list[str]]]:
    record: dict[str, list[str]] = {}
    lines: list[str] = []
    after_blank = False
    for _, line in file.lines():
        if field := FIELD.match(line):
            tag = field[1].strip()
            # Exports that were joined or double-spaced have no reliable blank line between records.
            if (tag == "PMID" and tag in record) or (
                tag in ("PMID", "PMC") and after_blank and "TI" in record and "SO" in record
            ):
                yield record
                record = {}
            lines = record[tag] = [field[2].strip()]
        elif line.strip():
            lines.append(line.strip())
        after_blank = not line.strip()
    if record:
        yield record
