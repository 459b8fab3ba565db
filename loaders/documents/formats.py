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
    ris,
    table,
    word,
)
from loaders.documents.file import File, WrongKindError
from loaders.documents.headers import starts_like_reports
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
    **dict.fromkeys((".docx", ".odt"), word.read),
    ".rtf": word.read_rtf,
    ".ris": ris.read,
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
    re.escape(word.RTF_START): word.read_rtf,
    r"\s*TY  - ": ris.read,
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
HL7 = re.compile(r"\W*(MSH|FHS|BHS)\|\^~")
# Under any of these names, a file may be a table.
DATA_SUFFIXES = ("", ".txt", ".text", ".dat", ".psv")
KINDS = (
    "text, JSON Lines, CSV, TSV, xlsx, docx, RTF, JATS, PubMed, RIS, BioC, PubTator, HTML, PDF or "
    "CoNLL-U"
)


def reader_for(file: File) -> Reader:
    suffix = plain_name(file.name).suffix.lower()
    if not re.fullmatch(r"\.[a-z]\w*", suffix):
        suffix = ""  # as in "report 1.2" and "PMC9.1"
    by_suffix = BY_SUFFIX.get(suffix)
    if by_suffix in (html.read, table.read, word.read):
        return by_suffix
    start = file.start()
    root = XML_ROOT.match(start)
    if root and root[1] in BY_XML_ROOT:
        return BY_XML_ROOT[root[1]]
    for pattern, reader in BY_START.items():
        if re.match(pattern, start, re.MULTILINE):
            return reader
    if ONTOLOGY.match(start) or (root and root[1] in ("RDF", "Ontology")):
        cause = "this is an ontology, not documents. `load` takes it."
    elif HL7.match(start):
        cause = "HL7 messages mix reports with patients' details. Export the reports as a table."
    elif suffix in DATA_SUFFIXES and starts_like_reports(start):
        return table.read
    elif by_suffix:
        return by_suffix
    elif not start:
        cause = "the file is empty"
    elif root:
        cause = f"XML that starts with <{root[1]}> is not JATS, PubMed or BioC"
    elif suffix == ".doc":
        cause = "this is Word's old format. Save it as .docx."
    else:
        cause = f"this is not {KINDS}"
    raise WrongKindError(file.name, cause)
