"""JATS, the full-text XML of PubMed Central and of publishers."""

from collections.abc import Iterator

from kb.schema.corpus import Document
from loaders.documents.draft import Draft, Kind
from loaders.documents.file import File
from loaders.documents.markup import Dialect, Element, add_blocks, records, tag_of, text_of

NOT_THE_ARTICLE = frozenset(
    "ref-list ref ack fn-group notes label object-id permissions attrib tex-math disp-formula "
    "element-citation mixed-citation sec-meta alt-text".split()
)
BREAKS = frozenset(
    "p sec title caption fig table-wrap table tr list def-list boxed-text disp-quote disp-formula "
    "fn supplementary-material preformat ref-list".split()
)


def _left_out(element: Element) -> bool:
    tag = tag_of(element)
    if tag == "sup":
        # A raised citation would be read as part of its word: "rash12".
        return element.find("{*}xref") is not None
    if tag == "p":
        return element.findtext("{*}bold") == "DOI:"  # below each abstract and figure
    if tag == "xref":
        return element.get("ref-type") in ("fn", "table-fn") or _is_glued(element)
    return tag in NOT_THE_ARTICLE


def _is_glued(link: Element) -> bool:
    previous = link.getprevious()
    before = (link.getparent().text if previous is None else previous.tail) or ""
    return link.get("ref-type") == "bibr" and (
        before[-1:].isalpha() or link.find("{*}sup") is not None
    )


KINDS: dict[str, Kind] = {"title": "heading", "list-item": "item"}
KINDS |= dict.fromkeys(("td", "th", "term", "def"), "cell")
JATS = Dialect(KINDS, BREAKS, _left_out)


def read(file: File) -> Iterator[Document]:
    for number, article in enumerate(records(file, "article"), 1):
        draft = Draft()
        for caption in article.iterfind(".//{*}caption/{*}title"):
            caption.tag = "p"  # a figure's title is a sentence, and starts no section
        for part, section in (
            ("{*}front/{*}article-meta/{*}abstract", "Abstract"),
            ("{*}body", ""),
            ("{*}back", ""),
            ("{*}floats-group", ""),
        ):
            for element in article.iterfind(part):
                draft.section = section
                add_blocks(draft, element, JATS)
        title = text_of(article.find("{*}front//{*}title-group/{*}article-title"))
        yield draft.document(_identifier(article) or file.numbered(number), title)


def _identifier(article: Element) -> str | None:
    ids = {
        element.get("pub-id-type"): text_of(element)
        for element in article.iterfind("{*}front/{*}article-meta/{*}article-id")
    }
    if pmc := ids.get("pmcid") or ids.get("pmc"):
        return "PMC" + pmc.removeprefix("PMC")
    return ids.get("pmid") or ids.get("doi")
