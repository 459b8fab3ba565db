"""PubTator. As in its offsets, the text is the title, one character, and the abstract."""

import re
from collections.abc import Iterator

from kb.schema.corpus import Document
from loaders.documents.draft import Draft
from loaders.documents.file import File

PASSAGE = re.compile(r"([^|\t]+)\|([ta])\|(.*)")


def read(file: File) -> Iterator[Document]:
    identifier, parts = "", dict[str, str]()
    for number, line in file.lines():
        if passage := PASSAGE.match(line):
            if parts and (passage[1] != identifier or passage[2] in parts):
                yield _document(identifier, parts)
                parts = {}
            identifier, parts[passage[2]] = passage[1], passage[3]
        elif line.strip() and "\t" not in line:
            file.skip("neither a title, an abstract nor an annotation", f"line {number}")
    if parts:
        yield _document(identifier, parts)


def _document(identifier: str, parts: dict[str, str]) -> Document:
    draft = Draft()
    if "t" in parts:
        draft.add_title(parts["t"])
        draft.pad("\n")
    draft.add(parts.get("a", ""), gap="")
    return draft.document(identifier.strip(), parts.get("t", "").strip())
