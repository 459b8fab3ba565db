"""What the XML formats and HTML share: safe parsing, and elements turned into blocks."""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from lxml import etree

from kb.errors import InputError
from loaders.documents.draft import REFERENCES, Draft, Kind
from loaders.documents.file import File
from loaders.files import open_bytes

Element: TypeAlias = etree._Element

# No DTD and no external entity is ever read.
SAFE_XML = {
    "resolve_entities": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}


def records(file: File, *tags: str) -> Iterator[Element]:
    """Stream the elements with these tags, in any namespace, and free each one afterwards."""
    try:
        with open_bytes(file.path) as stream:
            for _, record in etree.iterparse(stream, tag=[f"{{*}}{t}" for t in tags], **SAFE_XML):
                yield record
                record.clear()
                while record.getprevious() is not None:
                    del record.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise broken_xml(file, error) from error


def broken_xml(file: File, error: etree.XMLSyntaxError) -> InputError:
    cause = re.sub(r", (line \d+, column \d+|(use|try) XML_PARSE_HUGE.*)", "", error.msg).strip()
    return InputError(file.name, f"broken XML ({cause})", f"line {error.lineno}")


def tag_of(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def text_of(element: Element | None) -> str:
    """All the text of an element, on one line.

    >>> text_of(etree.XML("<a>High  CO<sub>2</sub> came</a>"))
    'High CO2 came'
    """
    return "" if element is None else " ".join(_inner_text(element).split())


def _inner_text(element: Element) -> str:
    if element.tag is etree.Entity:
        # The DTD that defines "&alpha;" is never fetched, but it takes its names from HTML.
        return html.unescape(element.text)
    tag = tag_of(element)
    if tag in ("break", "br"):
        return " "
    if tag in ("annotation", "tex-math"):  # a formula again, as source code
        return ""
    text = (element.text or "") + "".join(_inner_text(part) + (part.tail or "") for part in element)
    return "".join(text.split()) if tag == "math" else text


@dataclass(frozen=True)
class Dialect:
    """What the tags of one format mean. A tag that is not listed is inline."""

    kinds: Mapping[str, Kind]
    breaks: frozenset[str]  # part two blocks, which keep the kind of what is around them
    left_out: Callable[[Element], bool]


def add_blocks(draft: Draft, root: Element, dialect: Dialect) -> None:
    """Append the headings, paragraphs, list items and table cells below `root`."""
    walk = _Walk(draft, dialect)
    walk.visit(root, "prose")
    walk.end_block("prose")


class _Walk:
    def __init__(self, draft: Draft, dialect: Dialect) -> None:
        self.draft, self.dialect = draft, dialect
        self.lines: list[list[str]] = [[]]
        self.gap = "\n\n"
        self.in_references = False

    def visit(self, element: Element, around: Kind) -> None:
        tag = tag_of(element)
        is_block = tag in self.dialect.kinds or tag in self.dialect.breaks
        if is_block:
            self.end_block(around)
        if tag in ("", "math"):
            self.lines[-1].append(_inner_text(element))
        elif tag in ("br", "break"):
            self.lines.append([])
        elif tag == "pre":
            self.lines = [[line] for line in "".join(element.itertext()).splitlines()] or [[]]
            self.end_block(around)
        elif not self.dialect.left_out(element):
            kind = self.dialect.kinds.get(tag, around)
            self.lines[-1].append(element.text or "")
            for child in element:
                self.visit(child, kind)
                self.lines[-1].append(child.tail or "")
            if is_block:
                self.end_block(kind)
        if tag in ("tr", "table", "list", "ul", "ol"):
            self.gap = "\n" if tag == "tr" else "\n\n"

    def end_block(self, kind: Kind) -> None:
        lines = (" ".join("".join(line).split()) for line in self.lines)
        text = ("\n" if kind == "prose" else " ").join(lines).strip()
        self.lines = [[]]
        if text and kind == "heading":
            self.in_references = bool(REFERENCES.fullmatch(text))
        if text and not self.in_references:
            self.draft.add(text, kind, gap=self.gap)
            self.gap = {"cell": "\t", "item": "\n"}.get(kind, "\n\n")
