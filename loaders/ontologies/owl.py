"""OWL/XML, functional and Manchester syntax, turned into triples by horned-owl."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import numpy as np
import pyhornedowl
from lxml import etree

from kb.errors import InputError
from kb.prefixes import STANDARD
from loaders.ontologies.mending import parse_mending
from loaders.ontologies.triples import Graph, base_of, checked_xml, parse_rdf

# horned-owl recurses, and a stack overflow would end the process. lxml has the same limit.
MAX_NESTING = 256
BUILT_IN = {prefix: STANDARD[prefix] for prefix in ("owl", "rdf", "rdfs", "xsd")}
PREFIX = r"(?m)^(\s*Prefix\s*[(:]\s*([^\s:]*):\s*=?\s*<)([^>]*)"
SERIALIZATIONS: dict[str, Any] = {"functional": "ofn", "manchester": "omn", "owlxml": "owx"}
WHOLE_AXIOM = {
    "functional": rb"(?!Prefix|Ontology)[A-Z]\w+\(.*\)",
    "manchester": rb"(SubClassOf|EquivalentTo|DisjointWith|Types|Facts):\s+\S.*[^,]",
}


def parse_owl(data: bytes, syntax: str, source: str | Path) -> Graph:
    def as_rdf(text: bytes) -> str:
        try:
            ontology = pyhornedowl.open_ontology_from_string(text.decode(), SERIALIZATIONS[syntax])
            return ontology.save_to_string("rdf")
        except BaseException as error:
            # A Rust panic is no Exception, and its class cannot be imported.
            if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
                raise
            cause = re.search(r'(?:Validity|Parser)Error\("([^"]+)"', str(error))
            problem = "the file is cut short or not valid OWL" + (f" ({cause[1]})" if cause else "")
            raise InputError(source, problem, _place(str(error), text)) from None

    def stand_in(_before: bytes, line: bytes, _after: bytes) -> bytes | None:
        is_axiom = syntax in WHOLE_AXIOM and re.fullmatch(WHOLE_AXIOM[syntax], line)
        return b"" if is_axiom and line.count(b"(") == line.count(b")") else None

    text, prefixes = (
        _plain_xml(data, source) if syntax == "owlxml" else _plain(data, syntax, source)
    )
    rdf, warnings = parse_mending(text.encode(), as_rdf, stand_in)
    return Graph(parse_rdf(rdf.encode(), "rdfxml", source).triples, prefixes, warnings)


def _plain(data: bytes, syntax: str, source: str | Path) -> tuple[str, dict[str, str]]:
    """The text with what OWLAPI lets authors leave out: built-in prefixes and a base."""
    marks = re.sub(rb'"(?:[^"\\]++|\\.)*+"|<[^<>\s]*+>|#.*+|[^()"<#]++', b"", data)
    codes = np.frombuffer(marks, np.uint8)
    if (
        np.cumsum((codes == ord("(")).astype(int) - (codes == ord(")"))).max(initial=0)
        > MAX_NESTING
    ):
        raise InputError(source, f"brackets are nested more than {MAX_NESTING} deep")

    def absolute(found: re.Match[str]) -> str:
        iri = found[3] if ":" in found[3] else urljoin(base_of(source), found[3]) + "#"
        if found[2]:
            prefixes[found[2]] = iri
        return found[1] + iri

    prefixes: dict[str, str] = {}
    text = re.sub(PREFIX, absolute, data.decode())
    form = "Prefix({}:=<{}>) " if syntax == "functional" else "Prefix: {}: <{}> "
    added = [form.format(name, iri) for name, iri in BUILT_IN.items() if name not in prefixes]
    return "".join(added) + text, prefixes


def _plain_xml(data: bytes, source: str | Path) -> tuple[str, dict[str, str]]:
    """The document with its entities replaced and every IRI in full."""
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(checked_xml(data, source), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(source, f"the XML is damaged ({error.msg})") from error
    base = root.base or root.get("ontologyIRI") or base_of(source)
    prefixes = BUILT_IN | {name: iri for name, iri in root.nsmap.items() if name}
    prefixes |= {item.get("name", ""): item.get("IRI", "") for item in root.iter("{*}Prefix")}

    def resolved(iri: str) -> str:
        # As OWLAPI does, which joins where a browser would replace the last step.
        return iri if ":" in iri else base.removesuffix(iri[:1] if iri[:1] == "#" else "") + iri

    def expanded(curie: str) -> str:
        prefix, _, local = curie.strip().partition(":") if ":" in curie else ("", "", curie.strip())
        return prefixes[prefix] + local if prefix in prefixes else curie

    for element in root.iter("{*}*"):
        if "abbreviatedIRI" in element.attrib:
            element.set("IRI", expanded(element.attrib.pop("abbreviatedIRI")))
        elif "IRI" in element.attrib:
            element.set("IRI", resolved(element.get("IRI")))
        elif element.tag.endswith("AbbreviatedIRI"):
            element.tag = element.tag.replace("AbbreviatedIRI", "IRI")
            element.text = expanded(element.text or "")
        elif element.tag.endswith("}IRI"):
            element.text = resolved((element.text or "").strip())
    return etree.tostring(root, encoding="unicode"), {k: v for k, v in prefixes.items() if k}


def _place(message: str, text: bytes) -> str:
    if found := re.search(r"line_col: \w+\(\((\d+),", message):
        return f"line {found[1]}"
    if found := re.search(r"ByteSpan\((\d+)", message):
        number = text.count(b"\n", 0, int(found[1])) + 1
        return f"line {number}"
    return ""
