"""What `learn` stores."""

import polars as pl

from kb.schema import EVIDENCE_COLUMNS, Table
from kb.schema.ontology import CATEGORY_COLUMNS, EXCLUSIONS

# Categories from a user's seeds table. Each is a term in the graph.
USER_CATEGORIES = Table("user_categories", CATEGORY_COLUMNS)
USER_EXCLUSIONS = Table("user_exclusions", EXCLUSIONS.columns)
# The ontology terms whose names started a category.
SEED_TERMS = Table("seed_terms", {"term": pl.String, "category": pl.String})

# One row per sense of a name, best first.
FACTS = Table(
    "facts",
    {
        "id": pl.String,
        "category": pl.String,  # a term id
        "name": pl.String,
        "key": pl.String,
        "confidence": pl.Float64,
        "pmi": pl.Float64,
        "iteration": pl.Int64,
        "is_seed": pl.Boolean,
    },
)
# Between two facts.
FACT_RELATIONS = Table(
    "fact_relations",
    {
        "id": pl.String,
        "subject": pl.String,
        "relation": pl.String,
        "object": pl.String,
        "confidence": pl.Float64,
    },
)
FACT_EVIDENCE = Table("fact_evidence", EVIDENCE_COLUMNS)
PATTERNS = Table(
    "patterns",
    {"text": pl.String, "category": pl.String, "precision": pl.Float64, "iteration": pl.Int64},
)
