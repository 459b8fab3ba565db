"""A web page: its main text, without menus, scripts and reference lists."""

import re
from collections.abc import Iterator

from lxml import etree

from kb.errors import InputError
from kb.schema.corpus import Document
from loaders.documents.draft import Draft, Kind
from loaders.documents.file import File
from loaders.documents.markup import Dialect, Element, add_blocks, text_of

FURNITURE = frozenset(
    "head script style template noscript nav footer button select svg iframe dialog".split()
)
# As words of an element's class, id or role.
FURNITURE_NAMES = frozenset(
    "references reference ref-list reflist bibliography doc-bibliography navigation contentinfo "
    "banner mw-editsection".split()
)
BREAKS = frozenset(
    "p div section article main header footer nav aside blockquote pre table tr caption ul ol dl "
    "figure figcaption hr address details summary center".split()
)
KINDS: dict[str, Kind] = {"li": "item", "dt": "item", "dd": "item", "td": "cell", "th": "cell"}
KINDS |= dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading")


def _left_out(element: Element) -> bool:
    if element.tag == "sup":  # a raised citation would be read as part of its word
        return element.find("a") is not None or element.getparent().tag == "a"
    names = " ".join(element.get(key, "") for key in ("class", "id", "role")).lower().split()
    return element.tag != "body" and (
        element.tag in FURNITURE or "hidden" in element.attrib or bool(FURNITURE_NAMES & {*names})
    )


HTML = Dialect(KINDS, BREAKS, _left_out)


def read(file: File) -> Iterator[Document]:
    yield page(file.text(), file.name)


def page(source: str, identifier: str) -> Document:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(source.encode(), parser)
    # Past its limits of depth and length, the parser would drop the rest of the page.
    for fault in parser.error_log.filter_from_fatals():
        cause = re.sub(r", use XML_PARSE_HUGE.*", "", fault.message).strip()
        raise InputError(identifier, f"broken HTML ({cause})", f"line {fault.line}")
    if root is None:
        return Document(identifier, "", "")
    for cell in root.xpath("//td[.//table or .//h1 or .//h2 or .//h3 or p[2]]"):
        cell.tag = "div"  # a table that lays out the page
    draft = Draft()
    mains = root.findall(".//main")
    add_blocks(draft, mains[0] if len(mains) == 1 else root, HTML)
    title = root.xpath("string(//meta[@name='citation_title']/@content)")
    return draft.document(identifier, str(title) or text_of(root.find("head/title")))
