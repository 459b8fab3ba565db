"""What `learn` stores."""

import polars as pl

from kb.schema import EVIDENCE_COLUMNS, STRINGS, Table
from kb.schema.ontology import CATEGORY_COLUMNS, EXCLUSIONS

# Categories from a user's seeds table. Each is a term in the graph.
USER_CATEGORIES = Table("user_categories", CATEGORY_COLUMNS)
USER_EXCLUSIONS = Table("user_exclusions", EXCLUSIONS.columns)
# The user's tables are kept, so that a later run needs no file.
USER_SEEDS = Table("user_seeds", {"category": pl.String, "name": pl.String})
USER_PAIRS = Table("user_pairs", {"subject": pl.String, "relation": pl.String, "object": pl.String})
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
        "pmi": pl.Float64,  # its rank under the run's ranking
        "iteration": pl.Int64,  # 0 if it was given
        "is_seed": pl.Boolean,  # it teaches the next iteration, whether given or learned
        "is_ambiguous": pl.Boolean,  # it has another sense in an excluded category
        "mentions": pl.Int64,
        "methods": STRINGS,  # the extractors that proposed it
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
        "iteration": pl.Int64,
    },
)
# Of facts and of their relations.
FACT_EVIDENCE = Table("fact_evidence", EVIDENCE_COLUMNS)
PATTERNS = Table(
    "patterns",
    {"text": pl.String, "category": pl.String, "precision": pl.Float64, "iteration": pl.Int64},
)
# `promoted` and `retracted` count one iteration; `facts` and `seeds` are the totals after it.
LEARNING_CURVE = Table(
    "learning_curve",
    {
        "category": pl.String,
        "iteration": pl.Int64,
        "promoted": pl.Int64,
        "retracted": pl.Int64,
        "facts": pl.Int64,
        "seeds": pl.Int64,
    },
)
# What became of each name that was given or proposed for a category, and why.
VERDICTS = Table(
    "verdicts",
    {
        "category": pl.String,
        "name": pl.String,
        "key": pl.String,
        "verdict": pl.String,  # given, promoted, held back, blocked, retracted or not found
        "reason": pl.String,
        "confidence": pl.Float64,
    },
)
