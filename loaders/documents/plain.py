"""Plain text: the file is one document."""

import re
from collections.abc import Iterator

from kb.errors import InputError
from kb.schema.corpus import Block, Document
from loaders.documents.draft import REFERENCES
from loaders.documents.file import File
from loaders.files import is_binary

REFERENCES_LINE = re.compile(rf"^{REFERENCES.pattern}[ \r]*$", re.IGNORECASE | re.MULTILINE)
YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?[;).,]")
# A citation has its year, and is seldom longer than this.
CITATION_LENGTH = 400


def read(file: File) -> Iterator[Document]:
    text = file.text()
    if is_binary(text):
        raise InputError(file.name, "this is not text")
    end = _start_of_references(text)
    yield Document(file.name, "", text, (Block(0, end, "prose"),) if end else ())


def _start_of_references(text: str) -> int | None:
    """Where a closing reference list starts. A "Reference:" line in a lab report is not one."""
    starts = [heading.start() for heading in REFERENCES_LINE.finditer(text)]
    if starts and len(YEAR.findall(text, starts[-1])) * CITATION_LENGTH >= len(text) - starts[-1]:
        return starts[-1]
    return None
