"""What `evaluate sample` stores."""

import polars as pl

from kb.schema import Table

# One row per pair of phrases that a method gave. The curator decides on suggestions, by their ids.
SAMPLE = Table(
    "sample",
    {
        "ontology": pl.String,
        "method": pl.String,
        "pattern": pl.String,  # empty for church and lin
        "population": pl.Int64,  # the pattern's unique sentences, or the method's pairs
        "unit": pl.UInt32,  # which of the drawn sentences or pairs this is
        "id": pl.String,  # of the first phrase as a name, whether or not it is a new one
        "term": pl.String,  # the term that has this name already
        "other_id": pl.String,
        "other_term": pl.String,
        "is_asked": pl.Boolean,  # whether a suggestion proposes the pair's relation
        "edge_id": pl.String,  # if both are known, but the ontology does not relate them
    },
)
