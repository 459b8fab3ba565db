"""What `suggest` stores."""

import polars as pl

from kb.schema import EVIDENCE_COLUMNS, STRINGS, Table

KINDS = ("term", "synonym", "edge")
METHODS = (
    "patterns",
    "church",
    "lin",
    "head",
    "facts",
    "coordination",
    "abbreviations",
    "headings",
    "termhood",
)
# Among the `methods` of a suggestion that was drawn at random, to measure a method by.
SAMPLED = "sample"

# Best first. A suggestion's status is not here: it comes from the decisions.
SUGGESTIONS = Table(
    "suggestions",
    {
        "id": pl.String,
        "kind": pl.String,  # term, synonym or edge
        "ontology": pl.String,
        "name": pl.String,  # for an edge, the name of `target`
        "key": pl.String,
        "target": pl.String,  # the proposed parent, or the term that gains the synonym or edge
        "alternatives": STRINGS,  # other likely targets
        "relation": pl.String,  # is_a, part_of or synonym
        "object": pl.String,  # the far end of an edge
        "scope": pl.String,  # of a synonym
        "score": pl.Float64,
        "mentions": pl.Int64,
        "documents": pl.Int64,
        "methods": STRINGS,
        "definition": pl.String,  # a defining sentence, verbatim
        "elsewhere": STRINGS,  # terms of other loaded ontologies that have this name
        "obsolete": pl.String,  # the obsolete term that had this name
    },
)
SUGGESTION_EVIDENCE = Table("suggestion_evidence", EVIDENCE_COLUMNS)
