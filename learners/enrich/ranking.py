"""From phrases to one ranked list of new terms and synonyms."""

import numpy as np
import polars as pl

from learners.enrich.candidates import SQUASHED, WORD_SET
from learners.enrich.known import Known
from learners.enrich.placing import likely_parents, train_parents
from learners.enrich.signals import Signals, gather_signals, named_terms
from learners.enrich.synonyms import likely_synonyms, train_synonyms
from learners.enrich.usage import Usage
from learners.matrices import Matrix, matrix, scaled

# Phrases for which a parent and a synonym are sought.
FINALISTS = 5_000
# Known names that are hidden, to train on; those in the corpus go first.
EXAMPLES = 4_000


def judge(
    phrases: pl.DataFrame, usage: Usage, known: Known, accepted: pl.DataFrame
) -> pl.DataFrame:
    """Add to the best eligible phrases `parents` and `namesakes` (term numbers, best first),
    with the `parent_chance` and `synonym_chance` of the first.

    `accepted` has rows of `key`, `kind` and `term`: the curator's own answers, to train on too.
    """
    numbered = phrases.with_row_index("phrase")
    finalists = (
        numbered.filter("is_eligible")
        .sort(pl.col("accepted").is_null(), "chance", "key", descending=[False, True, False])
        .unique(SQUASHED, keep="first", maintain_order=True)
        .head(FINALISTS + phrases["accepted"].count())
    )
    examples = (
        numbered.filter(pl.col("is_known") | pl.col("key").is_in(accepted["key"].implode()))
        .filter(~pl.col("is_acronym"))
        .sort("is_known", pl.col("name").is_null(), pl.col("key").hash())
        .head(EXAMPLES)
    )
    both = pl.concat([examples["phrase"], finalists["phrase"]]).to_numpy()
    signals = gather_signals(both, usage, known)
    rows = np.arange(examples.height)
    real = signals.of(np.arange(examples.height, len(both)))

    own = named_terms(examples["key"], known)
    answers = examples.select("key").with_row_index("row").join(accepted, on="key")

    def chosen(kind: str) -> Matrix:
        given = answers.filter(kind=kind)
        return matrix(given["row"], given["term"], own.shape)

    hidden = Matrix(own @ known.lineage.T).sign()
    truth = (own + chosen("synonym")) @ known.parents + chosen("term")
    parents = likely_parents(
        real, known, train_parents(signals.of(rows, hidden), truth, hidden, known)
    )
    # Half of the names are posed as new terms, so that the model takes neither for granted.
    is_posed_new = (examples["key"].hash(1) % 2 == 0).to_numpy()
    posed = signals.of(rows, scaled(hidden, rows=is_posed_new))
    synonyms = likely_synonyms(real, known, train_synonyms(posed, own + chosen("synonym"), known))
    return (
        finalists.with_row_index("row")
        .join(_best_three(parents, "parents", "parent_chance"), on="row", how="left")
        .join(_best_three(synonyms, "namesakes", "synonym_chance"), on="row", how="left")
        .with_columns(pl.col("parent_chance", "synonym_chance").fill_null(0))
        .sort("row")
    )


def _best_three(pairs: pl.DataFrame, terms: str, chance: str) -> pl.DataFrame:
    return pairs.group_by("row").agg(
        pl.col("term").head(3).alias(terms), pl.first("chance").alias(chance)
    )


def rank(judged: pl.DataFrame) -> pl.DataFrame:
    """Give each phrase its `kind`, `score` and `targets`, best first."""
    synonym_chance = pl.col("synonym_chance")
    is_synonym = synonym_chance > 0.5
    return (
        judged.with_columns(
            kind=pl.when(is_synonym).then(pl.lit("synonym")).otherwise(pl.lit("term")),
            targets=pl.when(is_synonym).then("namesakes").otherwise("parents"),
            score=pl.col("chance") * pl.max_horizontal(synonym_chance, 1 - synonym_chance),
        )
        .filter(pl.col("targets").is_not_null())
        .sort("score", "key", descending=[True, False])
        .filter(WORD_SET.is_first_distinct() | pl.col("accepted").is_not_null())
    )
