"""From phrases to scored new terms and synonyms."""

import numpy as np
import polars as pl

from kb.names import name_keys
from learners.enrich import adoption
from learners.enrich.candidates import SQUASHED, WORD_SET
from learners.enrich.known import Known
from learners.enrich.models import reweighed
from learners.enrich.naming import EVERYDAY
from learners.enrich.placing import likely_parents
from learners.enrich.signals import gather_signals, named_terms
from learners.enrich.synonyms import likely_synonyms
from learners.enrich.usage import Usage
from learners.matrices import Matrix, matrix

# Phrases for which a parent and a synonym are sought.
FINALISTS = 5_000
# Known names that are hidden, to train on; those in the corpus go first.
EXAMPLES = 4_000
# A phrase whose best parent has less chance than this is that much less likely to belong at all.
SURE_PLACE = 0.5
# What is left of the score of a word such as "step" or "long-term", which has other senses too.
EVERYDAY_WORD = 0.2


def judge(
    phrases: pl.DataFrame,
    features: pl.DataFrame,
    usage: Usage,
    known: Known,
    accepted: pl.DataFrame,
) -> pl.DataFrame:
    """The best eligible phrases, with the verdicts of the models.

    `parents` and `namesakes` are term numbers, best first. `accepted` has rows of `key`, `kind`
    and `term`: the curator's own answers, which are trained on too.
    """
    phrases = phrases.with_row_index("phrase").with_columns(adoption.age_ranks(phrases, known))
    examples = _examples(phrases, accepted)
    finalists = _finalists(phrases, adoption.newness(features, phrases["age_rank"]))
    both = pl.concat([examples, finalists])
    signals = gather_signals(both["phrase"].to_numpy(), usage, known)
    posed = signals.of(np.arange(examples.height))
    real = signals.of(np.arange(examples.height, both.height))

    answers = examples.select("key").with_row_index("row").join(accepted, on="key")

    def answered(kind: str) -> Matrix:
        given = answers.filter(kind=kind)
        return matrix(given["row"], given["term"], (examples.height, len(known)))

    own = named_terms(examples["key"], known)
    hidden = Matrix(own @ known.lineage.T).sign()
    namesakes = own + answered("synonym")
    parents = own @ known.parents + answered("term")
    # One name for each term, or the terms with many synonyms would do all the teaching.
    is_first = examples.select(pl.col("term").is_first_distinct() | pl.col("term").is_null())
    rows = np.flatnonzero(is_first.to_series().to_numpy() & (parents.sum(axis=1) > 0))
    placed = likely_parents(real, known, posed.of(rows, hidden[rows]), parents[rows], hidden[rows])
    matched = likely_synonyms(real, known, posed, namesakes, hidden)

    as_new = posed.of(np.arange(examples.height), hidden)
    features = features[both["phrase"]].hstack(pl.concat(map(adoption.closeness, (as_new, real))))
    finalists = (
        both.with_columns(term_chance=adoption.term_chances(both, features))
        .filter("is_finalist")
        .with_row_index("row")
        .join(placed, on="row", how="left", maintain_order="left")
        .join(matched, on="row", how="left", maintain_order="left")
        .with_columns(pl.col("parent_chance", "synonym_chance").fill_null(0))
    )
    labels = name_keys(known.terms["label"].gather(finalists["namesakes"].list.first()))
    is_headless = pl.lit(labels).str.starts_with(pl.col("key") + " ")
    finalists = finalists.with_columns(is_headless=is_headless)
    shifts = adoption.decision_shifts(finalists, features.slice(examples.height))
    return finalists.with_columns(features["least_use"].slice(examples.height), shift=shifts)


def _examples(phrases: pl.DataFrame, accepted: pl.DataFrame) -> pl.DataFrame:
    is_answered = pl.col("key").is_in(accepted["key"].implode())
    return (
        phrases.filter(pl.col("is_known") | is_answered, ~pl.col("is_acronym"))
        .sort(
            "is_known", pl.col("age_rank").is_null(), pl.col("name").is_null(), pl.col("key").hash()
        )
        .head(EXAMPLES)
        .with_columns(is_finalist=False)
    )


def _finalists(phrases: pl.DataFrame, newness: np.ndarray) -> pl.DataFrame:
    # Newness counts by half, because it says nothing against a synonym.
    promise = pl.col("chance").log() + pl.Series(newness / 2)
    return (
        phrases.sort(pl.col("accepted").is_null(), -promise, "key")
        .filter("is_eligible")
        .filter(SQUASHED.is_first_distinct())
        .head(FINALISTS + phrases["accepted"].count())
        .with_columns(is_finalist=True)
    )


def rank(judged: pl.DataFrame) -> pl.DataFrame:
    """Give each phrase its `kind`, `targets` and `score`."""
    synonym_chance = pl.col("synonym_chance")
    is_synonym = synonym_chance > 0.5
    as_term = pl.col("term_chance") * (1 - synonym_chance)
    as_term *= (pl.col("parent_chance") / SURE_PLACE).clip(0.05, 1)
    # To be tied to a known name is itself a sign of being a name, so `chance` counts for less.
    # Not so for a label without its last words: "rectum" is no name for "rectum cancer".
    as_name = pl.when("is_headless").then("chance").otherwise(pl.col("chance").cbrt())
    as_synonym = synonym_chance * as_name * pl.col("directness")
    chance = pl.when(is_synonym).then(as_synonym).otherwise(as_term)
    is_everyday = ~pl.col("name").str.contains(" ") & (pl.col("least_use") > EVERYDAY)
    chance *= pl.when(is_everyday).then(EVERYDAY_WORD).otherwise(1)
    return (
        judged.with_columns(
            kind=pl.when(is_synonym).then(pl.lit("synonym")).otherwise(pl.lit("term")),
            targets=pl.when(is_synonym).then("namesakes").otherwise("parents"),
            score=reweighed(chance, pl.col("shift").exp()),
        )
        .filter(pl.col("targets").is_not_null())
        # A decided name goes first, so that it cannot come back with its words in another order.
        .sort(pl.col("accepted").is_null(), -pl.col("score"), "key")
        .filter(WORD_SET.is_first_distinct() | pl.col("accepted").is_not_null())
    )
