"""Telling which columns of a table, or keys of a JSON object, hold the id, title and text.

A hospital's export has names and numbers of patients beside its reports. What is read as text can
become evidence, and exports carry ids, so a column is left out unless something speaks for it.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from kb.errors import InputError
from kb.progress import log
from loaders.documents.file import File
from loaders.tables import find_heading, heading_key

# Best first. No patient's or accession number is among them.
ID_NAMES = (
    "id documentid docid uid pmid pmcid doi articleid paperid noteid reportid caseid studyid rowid "
    "recordid identifier"
).split()
TITLE_NAMES = ("title", "articletitle", "documenttitle")
TEXT_HEADING = re.compile(
    r"(te?xt|abstract|(?<!anti)body|report|narrative|transcription|sentence|finding|impression|"
    r"indication|history|diagnosis|conclusion)s?\d*$"
)
# Such a column may be the report, or a remark of the front desk.
VAGUE_HEADING = re.compile(r"(content|note|summary|description|comment)s?\d*$")
PERSON_HEADING = re.compile(
    r"patient|^pa?t(?!h)|physician|provider|doctor|ologist|resident|attending|referr|sign(ed|er)"
)
NEVER_TEXT_HEADING = re.compile(
    r"author|affiliation|address|citation|reference|funding|copyright|licen[cs]e|"
    r"name|phone|mail|contact|insur|signature|by$"
)
REMARK = re.compile(r"(?<=\w) *[(\[][^(\[]*$")  # "Findings (free text)"

# Names end in full stops too, but are in capitals and have no grammar: "Surname, First M."
PLAIN_WORDS = re.compile(
    r"\b[a-z]+ [a-z]+ [a-z]+\b|\b[a-z]{3,} [a-z]{3,}[.?!]|"
    r"\b(?i:the|of|no|not|is|are|was|were|with|without|and|in)\s+\w"
)
SENTENCE_END = re.compile(r"[.?!]")
WORDS = re.compile(r"[^\W\d]\W{0,3}\s\W{0,3}\w|^[^\W\d_]{4,}\.?$")  # and not a code or a file name
PARAGRAPH_WORDS = 20
JUDGED_LENGTH = 400  # of a cell
LISTED_COLUMNS, LISTED_LENGTH = 30, 60

Sample = Mapping[str, Sequence[str]]  # each column's first cells that are not empty


@dataclass(frozen=True)
class Layout:
    id: str
    title: str
    texts: Sequence[str]


def find_layout(sample: Sample, file: File) -> Layout:
    columns = list(sample)
    title = first_named(columns, TITLE_NAMES) or "title"
    if file.columns.id:
        identifier = _required(file.columns.id, columns, file)
    else:
        identifier = first_named(columns, ID_NAMES) or "id"
    if file.columns.text:
        texts = [_required(name, columns, file) for name in file.columns.text]
    else:
        others = {name: cells for name, cells in sample.items() if name not in (identifier, title)}
        texts = _text_columns(others, file)
    return Layout(identifier, title, list(dict.fromkeys(texts)))


def first_named(columns: Sequence[str], names: Sequence[str]) -> str | None:
    place = find_heading(columns, names)
    return None if place is None else columns[place]


def promises_text(heading: str, *, vaguely: bool = False) -> bool:
    """
    >>> [promises_text(heading) for heading in ("Findings (free text)", "Report Date", "Notes")]
    [True, False, False]
    """
    key = _key(heading)
    is_named = TEXT_HEADING.search(key) or (vaguely and VAGUE_HEADING.search(key))
    return bool(is_named) and not NEVER_TEXT_HEADING.search(key)


def is_prose(cell: str) -> bool:
    """
    >>> [is_prose(cell) for cell in ("NO MASS IS SEEN.", "Heart size normal.", "A B C Jr.")]
    [True, True, False]
    """
    start = cell[:JUDGED_LENGTH]
    return bool(PLAIN_WORDS.search(start) and SENTENCE_END.search(start)) or _is_paragraph(cell)


def _is_paragraph(cell: str) -> bool:
    return len(cell[:JUDGED_LENGTH].split()) > PARAGRAPH_WORDS


def _key(heading: str) -> str:
    return heading_key(REMARK.sub("", heading[:JUDGED_LENGTH]))


def _required(name: str, columns: Sequence[str], file: File) -> str:
    column = name if name in columns else first_named(columns, [name])
    if column is None:
        raise InputError(file.name, f"it has no column {name!r}, only {_listed(columns)}")
    return column


def _text_columns(sample: Sample, file: File) -> list[str]:
    # Offsets count in a column called "text", so nothing may be joined to it.
    if text := first_named(list(sample), ["text"]):
        return [text]
    possible = [name for name in sample if _may_be_text(name, sample[name])]
    found = [name for name in possible if _is_surely_text(name, sample[name])]
    if not any(sample[name] for name in found):
        found = possible
    if not found:
        cause = f"no column holds text. Name one of {_listed(list(sample))} with --text-column."
        raise InputError(file.name, cause)
    if len(sample) > 1:
        doubtful = [name for name in possible if name not in found and sample[name]]
        choice = _listed(found) + (f", but not {_listed(doubtful)}" if doubtful else "")
        log.info("%s: reading %s. --text-column chooses others.", file.name, choice)
    return found


def _may_be_text(heading: str, cells: Sequence[str]) -> bool:
    if promises_text(heading, vaguely=True):
        return not cells or any(WORDS.search(cell[:JUDGED_LENGTH]) for cell in cells)
    return not NEVER_TEXT_HEADING.search(_key(heading)) and _mostly(is_prose, cells)


def _is_surely_text(heading: str, cells: Sequence[str]) -> bool:
    is_about_a_person = PERSON_HEADING.search(_key(heading))
    return promises_text(heading) or _mostly(
        _is_paragraph if is_about_a_person else is_prose, cells
    )


def _mostly(test: Callable[[str], bool], cells: Sequence[str]) -> bool:
    return bool(cells) and 2 * sum(map(test, cells)) >= len(cells)


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(repr(name[:LISTED_LENGTH]) for name in columns[:LISTED_COLUMNS])
