"""Rows of a table and JSON objects: finding the columns that hold the id, title and text."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from kb.errors import InputError
from kb.progress import log
from kb.schema.corpus import Document
from loaders.documents.draft import Draft
from loaders.documents.file import File
from loaders.tables import heading_key

Record = Mapping[str, Any]

SAMPLE_RECORDS = 500
# Best first. A patient's number is never taken unasked, since exports carry document ids.
ID_NAMES = (
    "id documentid docid uid pmid pmcid doi articleid paperid noteid reportid caseid studyid rowid "
    "recordid identifier".split()
)
WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")
TITLE_NAMES = ("title", "articletitle", "documenttitle")
TEXT_NAME = re.compile(
    r"(text|abstract|body|content|report|note|narrative|transcription|sentence|finding|impression|"
    r"indication|history|diagnosis|conclusion|summary|description|comment)s?$"
)
NEVER_TEXT = re.compile(
    r"author|affiliation|address|citation|reference|funding|copyright|licen[cs]e"
)
# A column of any other name is text if half of its cells read like this.
PROSE = re.compile(r"\b[a-z]+ [a-z]+ [a-z]+\b.*[.?!]|(\S+\s+){20}", re.DOTALL)
PROSE_SAMPLE_LENGTH = 400


def documents(records: Iterable[tuple[int, Record]], file: File) -> Iterator[Document]:
    """A document for each record. Records come with their line or row numbers."""
    records = iter(records)
    first = list(itertools.islice(records, SAMPLE_RECORDS))
    if not first:
        return
    sample = [record for _, record in first]
    columns = list(dict.fromkeys(name for record in sample for name in record))
    title = _first_named(columns, TITLE_NAMES) or "title"
    if file.columns.id:
        identifier = _required(file.columns.id, columns, file)
    else:
        identifier = _first_named(columns, ID_NAMES) or "id"
    texts = [_required(name, columns, file) for name in file.columns.text] or _text_columns(
        [name for name in columns if name not in (identifier, title)], sample, file
    )
    for number, record in itertools.chain(first, records):
        # A column of numbers with a gap in it comes out of pandas as "7.0".
        name = WHOLE_NUMBER.sub(r"\1", _text(record.get(identifier)).strip()) or file.numbered(
            number
        )
        heading = "" if title in texts else _text(record.get(title))
        if len(texts) == 1:
            yield Document(name, heading, _text(record.get(texts[0])))
            continue
        draft = Draft()
        for column in texts:
            draft.section = column
            draft.add(_text(record.get(column)))
        yield draft.document(name, heading)


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "\n\n".join(part for part in value if isinstance(part, str))
    return (
        str(value)
        if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
        else ""
    )


def _first_named(columns: Sequence[str], names: Sequence[str]) -> str | None:
    by_key = {heading_key(column): column for column in reversed(columns)}
    return next((by_key[key] for key in map(heading_key, names) if key in by_key), None)


def _required(name: str, columns: Sequence[str], file: File) -> str:
    column = name if name in columns else _first_named(columns, [name])
    if column is None:
        raise InputError(file.name, f"it has no column {name!r}, only {_listed(columns)}")
    return column


def _text_columns(columns: Sequence[str], sample: Sequence[Record], file: File) -> list[str]:
    # Offsets count in a column called "text", so nothing may be joined to it.
    if text := _first_named(columns, ["text"]):
        return [text]
    cells = {
        name: [cell for record in sample if (cell := _text(record.get(name)).strip())]
        for name in columns
    }
    found = [name for name in columns if _is_text(heading_key(name), cells[name])]
    if not found:
        raise InputError(
            file.name, f"no column holds text. Name one of {_listed(columns)} with --text-column."
        )
    if len(columns) > 1:
        log.info("%s: reading %s. --text-column chooses others.", file.name, _listed(found))
    return found


def _is_text(name: str, cells: Sequence[str]) -> bool:
    if NEVER_TEXT.search(name):
        return False
    if TEXT_NAME.search(name):
        return not cells or any(re.search(r"[^\W\d]\W* \W*\w", cell) for cell in cells)
    prose = sum(bool(PROSE.search(cell[:PROSE_SAMPLE_LENGTH].lower())) for cell in cells)
    return bool(prose) and 2 * prose >= len(cells)


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(repr(name[:60]) for name in columns[:30])
