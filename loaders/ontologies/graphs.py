"""The triples of a file in any syntax of OWL."""

from pathlib import Path

from kb.rdf import FORMATS
from loaders.ontologies.obographs import parse_obographs
from loaders.ontologies.owl import parse_owl
from loaders.ontologies.triples import Graph, parse_rdf


def parse_graph(data: bytes, syntax: str, source: str | Path) -> Graph:
    if syntax == "obographs":
        return parse_obographs(data, source)
    return (parse_rdf if syntax in FORMATS else parse_owl)(data, syntax, source)
