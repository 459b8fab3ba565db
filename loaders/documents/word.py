"""What word processors save: Word's docx, OpenDocument text, and RTF."""

import re
from collections.abc import Iterator

from lxml import etree

from kb.errors import InputError
from kb.schema.corpus import Document
from loaders.documents.draft import Draft
from loaders.documents.file import File
from loaders.documents.markup import (
    SAFE_XML,
    Dialect,
    Element,
    add_blocks,
    broken_xml,
    tag_of,
)
from loaders.files import office_parts

RTF_START = "{\\rtf"
# Page headers, which often name the patient, are in other parts.
BODY_PART = r"word/document\d?\.xml|content\.xml"
NOT_THE_TEXT = frozenset(
    # Word: formatting, field codes, tracked deletions, a text box again, a picture's position.
    "pPr rPr instrText del moveFrom Fallback positionH positionV sizeRelH sizeRelV "
    # OpenDocument: comments, footnotes, tracked deletions, a picture's description.
    "annotation note tracked-changes desc".split()
)
LETTERS = {"tab": " ", "s": " ", "noBreakHyphen": "-"}
SAME_AS = {"line-break": "br", "cr": "br", "table-row": "tr", "tbl": "table"}
HEADING_STYLE = re.compile(r"heading|title", re.IGNORECASE)

OFFICE = Dialect(
    {"h": "heading", "list-item": "item", "tc": "cell", "table-cell": "cell"},
    frozenset(["p", "tr", "table"]),
    lambda element: tag_of(element) in NOT_THE_TEXT,
)


def read(file: File) -> Iterator[Document]:
    part = next(office_parts(file.content(), BODY_PART, file.name), None)
    if part is None:
        raise InputError(file.name, "this is no Word or OpenDocument text")
    try:
        root = etree.fromstring(part, etree.XMLParser(**SAFE_XML))
    except etree.XMLSyntaxError as error:
        raise broken_xml(file, error) from error
    draft = Draft()
    for body in root.iterfind("{*}body"):
        _simplify(body)
        add_blocks(draft, body, OFFICE)
    yield draft.document(file.name, "")


def _simplify(body: Element) -> None:
    """Put in the tags and the letters that other markup has for the same things."""
    for element in body.iter():
        tag = tag_of(element)
        if tag in LETTERS:
            element.text = LETTERS[tag]
        elif tag in SAME_AS:
            element.tag = SAME_AS[tag]
        elif tag == "p":
            styles = element.iterfind("{*}pPr/{*}pStyle")
            if any(HEADING_STYLE.match(name) for style in styles for name in style.values()):
                element.tag = "h"
            elif element.find("{*}pPr/{*}numPr") is not None:
                element.tag = "list-item"


def read_rtf(file: File) -> Iterator[Document]:
    yield Document(file.name, "", rich_text(file.text(), file))


def rich_text(source: str, file: File) -> str:
    from striprtf.striprtf import rtf_to_text

    try:
        return str(rtf_to_text(source, errors="replace")).strip()
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise InputError(file.name, f"broken RTF ({error})") from error
