"""Choosing a file's reader by its suffix and its first lines."""

import re
from collections.abc import Callable, Iterator

from kb.schema.corpus import Document
from loaders.documents import (
    bioc,
    conllu,
    html,
    jats,
    json,
    medline,
    pdf,
    plain,
    pubmed_xml,
    pubtator,
    table,
)
from loaders.documents.file import File, WrongKindError
from loaders.files import plain_name
from loaders.tables import TABLE_SUFFIXES

Reader = Callable[[File], Iterator[Document]]

TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".rst")
BY_SUFFIX: dict[str, Reader] = {
    **dict.fromkeys(TEXT_SUFFIXES, plain.read),
    **dict.fromkeys(TABLE_SUFFIXES, table.read),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), json.read),
    **dict.fromkeys((".html", ".htm", ".xhtml"), html.read),
    **dict.fromkeys((".conllu", ".conll"), conllu.read),
    ".nxml": jats.read,
    ".nbib": medline.read,
    ".pubtator": pubtator.read,
    ".pdf": pdf.read,
}
BY_XML_ROOT: dict[str, Reader] = {
    **dict.fromkeys(("article", "articles", "pmc-articleset", "OAI-PMH"), jats.read),
    **dict.fromkeys(("PubmedArticleSet", "PubmedArticle", "PubmedBookArticle"), pubmed_xml.read),
    **dict.fromkeys(("collection", "document"), bioc.read),
    **dict.fromkeys(("html", "HTML"), html.read),
}
# These formats are often saved as .txt, or under any other name.
BY_START: dict[str, Reader] = {
    r"%PDF-": pdf.read,
    r"\s*(PMID|PMC )- ?\w+\s+[A-Z]{2}[A-Z ]{2}-": medline.read,
    r"\s*[^|\s]+\|[ta]\|": pubtator.read,
    r"(\s*^#.*$)*+\s*^1(-\d+)?(\t[^\t\n]+){9}$": conllu.read,
    r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:': json.read,
}
XML_ROOT = re.compile(
    r"(?:\s*(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>))*+\s*<(?:\w+:)?([\w-]+)",
    re.DOTALL | re.IGNORECASE,
)
ONTOLOGY = re.compile(r"format-version:|(.*\n)*?\[Term\]\s+id:")
KINDS = "text, JSON Lines, CSV, TSV, xlsx, JATS, PubMed, BioC, PubTator, HTML, PDF or CoNLL-U"


def reader_for(file: File) -> Reader:
    suffix = plain_name(file.name).suffix.lower()
    # In "report 1.2" and "PMC9.1", what follows the dot is no suffix.
    by_suffix = BY_SUFFIX.get(suffix if re.fullmatch(r"\.[a-z]\w*", suffix) else "")
    if by_suffix in (html.read, table.read):
        return by_suffix
    start = file.start()
    root = XML_ROOT.match(start)
    if root and root[1] in BY_XML_ROOT:
        return BY_XML_ROOT[root[1]]
    for pattern, reader in BY_START.items():
        if re.match(pattern, start, re.MULTILINE):
            return reader
    if ONTOLOGY.match(start) or (root and root[1] in ("RDF", "Ontology")):
        raise WrongKindError(file.name, "this is an ontology, not documents. `load` takes it.")
    if by_suffix is None and not start:
        raise WrongKindError(file.name, "the file is empty")
    if root and by_suffix is None:
        raise WrongKindError(
            file.name, f"XML that starts with <{root[1]}> is not JATS, PubMed or BioC"
        )
    if by_suffix is None:
        raise WrongKindError(file.name, f"this is not {KINDS}")
    return by_suffix
