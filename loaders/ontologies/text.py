"""An ontology file's content as UTF-8, and which syntax it is in."""

import re
from pathlib import Path

from kb.errors import InputError
from loaders.files import decode, read_at_most

MAX_FILE_BYTES = 4 * 2**30
SNIFFED_BYTES = 2**18
# Tried in order on the start of the file, after any comments.
SIGNS = {
    # JSON after a comment or a code fence is faulty, and the message should say that of JSON.
    "obographs": rb"(?:(?://|```).*+\s*+)*+\{",
    "functional": rb"(Prefix|Ontology)\s*\(",
    "manchester": rb"(Prefix|Ontology):\s*(\S*:\s*)?(<|$)",
    "turtle": rb"(?i)(@prefix|@base|prefix\s+\S*:|base\s+<)",
    "ntriples": rb"(<[^>\s]*>|_:\S+)\s+<[^>\s]*>.*\.\s*?$",
}


def read_bytes(path: Path) -> bytes:
    return read_at_most(path, MAX_FILE_BYTES, f"the file holds more than {MAX_FILE_BYTES >> 30} GB")


def as_utf8(data: bytes, source: str | Path) -> bytes:
    """The same text in UTF-8, without a byte-order mark and with plain line ends."""
    if not data.isascii() or b"\0" in data[:4]:
        data = decode(data, source).encode()
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def syntax_of(data: bytes, source: str | Path) -> str:
    """Files named .owl come in five syntaxes, so the name is no guide.

    >>> syntax_of(b"# by hand\\nOntology(<urn:ex>)", "ex.owl")
    'functional'
    """
    start = re.sub(rb"\A(?:\s++|[#!].*+)*+", b"", data[:SNIFFED_BYTES])
    if not start:
        raise InputError(source, "the file is empty")
    for syntax, sign in SIGNS.items():
        if re.match(sign, start, flags=re.MULTILINE):
            return syntax
    if re.match(rb"(<[^>\s]*[:#/][^>\s]*>|_:\S+)\s+(a\s|<[^>\s]*://)", start):
        return "turtle"
    if start.startswith(b"<"):
        markup = re.sub(rb"(?s)<!--.*?(-->|\Z)", b"", start)
        root = re.search(rb"<(?:[\w.-]+:)?([A-Za-z][\w.-]*)", markup)
        if root and root[1] == b"Ontology" and b"rdf:about" not in markup:
            return "owlxml"
        if b"22-rdf-syntax-ns#" in markup:
            return "rdfxml"
        kind = "a web page" if root and root[1].lower() == b"html" else "XML of another kind"
        raise InputError(source, f"this is {kind}, not an ontology")
    if re.search(rb"(?im)^\s?(\[(term|typedef|instance)\]|format-version:|ontology: )", start):
        return "obo"
    return "table"
