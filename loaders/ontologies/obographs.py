"""OBO Graphs JSON, turned into the triples that it abbreviates."""

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import polars as pl

from kb import rdf
from kb.errors import InputError
from kb.rdf import OIO, OWL, RDF, RDFS, STRING, TYPE
from loaders.ontologies.triples import Graph

Row = tuple[str, str, str | None, str | None]
Json = dict[str, Any]

PROPERTY_TYPES = {"ANNOTATION": "AnnotationProperty", "DATA": "DatatypeProperty"}
PLAIN_EDGES = {
    "is_a": rdf.SUBCLASS,
    "rdfs:subClassOf": rdf.SUBCLASS,
    "subPropertyOf": RDFS + "subPropertyOf",
    "inverseOf": OWL + "inverseOf",
    "type": TYPE,
}


def parse_obographs(data: bytes, source: str | Path) -> Graph:
    try:
        document = json.loads(data)
    except json.JSONDecodeError as error:
        cause = f"the file is cut short or not valid JSON ({error.msg})"
        if error.msg == "Extra data" and error.doc[error.pos] == "{":
            cause = "this is JSON Lines, not an ontology. `read` and --corpus take documents."
        raise InputError(source, cause, f"line {error.lineno}") from error
    except (RecursionError, ValueError) as error:
        raise InputError(source, "the JSON is nested too deeply, or a number too long") from error
    if not {"graphs", "nodes"} & document.keys():
        raise InputError(source, "this JSON has no `graphs`, so it is not OBO Graphs")
    blanks = (f"_:j{number}" for number in count())
    try:
        rows = [row for graph in document.get("graphs", [document]) for row in _rows(graph, blanks)]
        triples = pl.DataFrame(rows, schema=list(rdf.TRIPLE.items())[:4], orient="row")
    except (AttributeError, KeyError, TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise InputError(source, f"this is not valid OBO Graphs ({error!r:.100})") from error
    triples = triples.drop_nulls(["subject", "predicate", "object"])
    return Graph(triples.with_columns(language=pl.lit(None, pl.String)))


def _rows(graph: Json, blanks: Iterator[str]) -> Iterator[Row]:
    def some(relation: str, filler: str) -> Iterator[Row]:
        yield node, TYPE, OWL + "Restriction", None
        yield node, OWL + "onProperty", relation, None
        yield node, OWL + "someValuesFrom", filler, None

    name, meta = graph.get("id") or next(blanks), graph.get("meta") or {}
    yield name, TYPE, OWL + "Ontology", None
    yield name, OWL + "versionIRI", meta.get("version"), None
    yield from _annotations(name, meta)
    edges = graph.get("edges") or []
    relations = {edge["pred"] for edge in edges}
    not_classes = set()
    nodes = graph.get("nodes") or []
    # Subsets and synonym types are written as nodes without a type, and so are some classes.
    linked = {edge.get(end) for edge in edges for end in ("sub", "subj", "obj")} - relations
    has_types = any("type" in entry for entry in nodes)
    for entry in nodes:
        is_class = entry["id"] in linked or not (has_types or entry["id"] in relations)
        kind = entry.get("type") or ("CLASS" if is_class else "PROPERTY")
        usual = "OBJECT" if entry["id"] in relations else "ANNOTATION"
        property_type = PROPERTY_TYPES.get(entry.get("propertyType", usual), "ObjectProperty")
        owl_type = {"CLASS": "Class", "INDIVIDUAL": "NamedIndividual"}.get(kind, property_type)
        if kind != "CLASS":
            not_classes.add(entry["id"])
        yield entry["id"], TYPE, OWL + owl_type, None
        yield entry["id"], rdf.LABEL, entry.get("lbl"), STRING
        yield from _annotations(entry["id"], entry.get("meta") or {})
    for edge in edges:
        start, relation, end = edge.get("sub") or edge["subj"], edge["pred"], edge["obj"]
        notes = (edge.get("meta") or {}).get("basicPropertyValues", [])
        if any("#gci_" in note["pred"] for note in notes):
            yield from ((term, TYPE, OWL + "Class", None) for term in (start, end))
            continue  # it holds only in some context
        if start in not_classes:
            relation = "subPropertyOf" if relation == "is_a" else relation
        if relation in PLAIN_EDGES or start in not_classes:
            yield start, PLAIN_EDGES.get(relation, relation), end, None
        else:
            yield start, rdf.SUBCLASS, (node := next(blanks)), None
            yield from some(relation, end)
    for axiom in graph.get("logicalDefinitionAxioms") or []:
        members = list(axiom.get("genusIds") or [])
        for part in filter(None, axiom.get("restrictions") or []):
            members.append(node := next(blanks))
            yield from some(part["propertyId"], part["fillerId"])
        whole, cells = next(blanks), [*(next(blanks) for _ in members), RDF + "nil"]
        yield axiom["definedClassId"], OWL + "equivalentClass", whole, None
        yield axiom["definedClassId"], TYPE, OWL + "Class", None
        yield whole, TYPE, OWL + "Class", None
        yield whole, OWL + "intersectionOf", cells[0], None
        for member, cell, rest in zip(members, cells, cells[1:], strict=False):
            yield cell, RDF + "first", member, None
            yield cell, RDF + "rest", rest, None
    for axiom in graph.get("domainRangeAxioms") or []:
        for side in ("domain", "range"):
            for term in axiom.get(f"{side}ClassIds") or []:
                yield term, TYPE, OWL + "Class", None
                yield axiom["predicateId"], RDFS + side, term, None
    for group in graph.get("equivalentNodesSets") or []:
        first, *others = group["nodeIds"]
        yield from ((term, TYPE, OWL + "Class", None) for term in group["nodeIds"])
        yield from ((first, OWL + "equivalentClass", other, None) for other in others)


def _annotations(node: str, meta: Json) -> Iterator[Row]:
    yield node, rdf.DEFINITION, (meta.get("definition") or {}).get("val"), STRING
    if meta.get("deprecated"):
        yield node, OWL + "deprecated", "true", rdf.XSD + "boolean"
    for synonym in meta.get("synonyms") or []:
        scope = synonym.get("pred", "hasRelatedSynonym")
        yield node, scope if ":" in scope else OIO + scope, synonym.get("val"), STRING
    yield from ((node, rdf.XREF, xref.get("val"), STRING) for xref in meta.get("xrefs") or [])
    yield from ((node, RDFS + "comment", text, STRING) for text in meta.get("comments") or [])
    yield from ((node, OIO + "inSubset", subset, None) for subset in meta.get("subsets") or [])
    for note in meta.get("basicPropertyValues") or []:
        yield node, note["pred"], note.get("val"), STRING
