"""Reading an ontology, whatever its syntax."""

from collections.abc import Mapping
from pathlib import Path

from kb.prefixes import Prefixes
from kb.schema.ontology import Ontology
from loaders.files import decode, open_bytes
from loaders.ontologies.obo import read_obo
from loaders.ontologies.statements import assemble


def read_ontology(path: Path, *, prefixes: Mapping[str, str] | None = None) -> Ontology:
    with open_bytes(path) as stream:
        statements = read_obo(decode(stream.read(), path), path)
    return assemble([statements], Prefixes(prefixes), fallback_id=path.name.split(".")[0])
