"""One ontology as a reader returns it, and the merge of all that are loaded."""

from dataclasses import dataclass, field

import polars as pl

from kb.schema import STRINGS, Table

ROOT = "ontogrow:root"
# Stands as the `ontology` of the root and of the edges that hang the ontologies under it.
MERGE = "ontogrow"

OWN_TERMS = Table(
    "terms",
    {
        "id": pl.String,  # a CURIE
        "name": pl.String,
        "definition": pl.String,
        "namespace": pl.String,
        "rank": pl.String,
        "xrefs": STRINGS,
        "obsolete": pl.Boolean,  # also alternative and merged ids
    },
)
# A name's scope is "label", or one of these for a synonym.
SCOPES = ("exact", "narrow", "broad", "related")
# The scopes of the names that mean just their term.
EXACT_SCOPES = ["label", "exact"]
OWN_NAMES = Table("names", {"term": pl.String, "text": pl.String, "scope": pl.String})
# relation: is_a, part_of, replaced_by, or any other relation's id. An end may be undeclared.
OWN_EDGES = Table("edges", {"subject": pl.String, "relation": pl.String, "object": pl.String})


@dataclass
class Ontology:
    """What one source asserts."""

    id: str  # the prefix of its own terms, such as GO or DOID
    version: str
    syntax: str  # obo, rdfxml, turtle, ntriples, owlxml, functional, obographs, taxdump or table
    terms: pl.DataFrame
    names: pl.DataFrame
    edges: pl.DataFrame
    prefixes: dict[str, str] = field(default_factory=dict)  # those that are not OBO Foundry's
    warnings: list[str] = field(default_factory=list)


def own(ontology: str) -> str:
    """The prefix of the entries that keep one source: its OWN_* tables and its SOURCE_FILE."""
    return f"ontology/{ontology}/"


# A copy of the file as it was given, with its suffixes. A taxdump is not kept.
SOURCE_FILE = "source"

ONTOLOGIES = Table(
    "ontologies",
    {
        "id": pl.String,
        "version": pl.String,
        "source": pl.String,
        "syntax": pl.String,
        "prefixes": pl.String,  # a JSON object
        "terms": pl.UInt32,
    },
)
# One row per id, the root included. `ontology` is the term's home.
TERMS = Table("terms", OWN_TERMS.columns | {"ontology": pl.String})
# Here `ontology` is the one that asserts the name or edge.
NAMES = Table("names", OWN_NAMES.columns | {"key": pl.String, "ontology": pl.String})
EDGES = Table("edges", OWN_EDGES.columns | {"ontology": pl.String})

CATEGORY_COLUMNS = {
    "id": pl.String,  # a term id
    "name": pl.String,
    "parent": pl.String,  # the nearest category above, if any
    "mutex_group": pl.String,
}
CATEGORIES = Table("categories", CATEGORY_COLUMNS)
# One row per pair of categories that exclude each other.
EXCLUSIONS = Table("exclusions", {"category": pl.String, "rival": pl.String})
