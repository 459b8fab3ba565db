"""The curator's standing decisions."""

import polars as pl

from kb.schema import STRINGS, Table

# A row holds all that an export needs, because it outlives the suggestion that it answers.
DECISIONS = Table(
    "decisions",
    {
        "id": pl.String,  # of the suggestion or fact
        "status": pl.String,  # accepted or rejected
        "kind": pl.String,  # term, synonym, edge or fact, after the curator's edits
        "ontology": pl.String,
        "name": pl.String,
        "key": pl.String,  # of the name as it was suggested
        "name_key": pl.String,  # of `name`
        "term": pl.String,  # the new term's id, the term that gains something, or a fact's category
        "relation": pl.String,  # is_a, part_of, synonym, or another relation's id
        "parents": STRINGS,  # what `term` is linked to by `relation`
        "scope": pl.String,
        "definition": pl.String,
        "reason": pl.String,
        "reviewer": pl.String,
        "contributor": pl.String,  # the reviewer's ORCID as an IRI, if given
        "decided_at": pl.String,  # ISO 8601, UTC
        "documents": STRINGS,
        "methods": STRINGS,
    },
)
