"""The sentences that support each suggestion."""

import polars as pl

from kb.corpus import Corpus
from learners.enrich.usage import PLACE, Usage

SENTENCES = 5
# Of which at most this many come from patterns, so that plain use is shown too.
STATEMENTS = 3
DEFINING = ["is a", "apposition"]
COLUMNS = ["subject", "method", "pattern", *PLACE]


def places_of_names(chosen: pl.DataFrame, phrases: pl.DataFrame, usage: Usage) -> pl.DataFrame:
    """Rows of COLUMNS, best first, for suggestions with an `id`, a `phrase` and a `term`."""
    subjects = chosen.select("phrase", subject="id", target="term", kind="kind")
    links = usage.links.with_columns(other_term=phrases["term"].gather(usage.links["other"]))
    backwards = usage.links.filter("is_exact").select(
        "pattern",
        "relation",
        "count",
        "sentence_id",
        phrase="other",
        start="other_start",
        end="other_end",
        other="phrase",
    )
    backwards = backwards.with_columns(other_term=phrases["term"].gather(backwards["other"]))
    relation = pl.col("relation")
    stated = (
        pl.concat([links.with_columns(forward=True), backwards], how="diagonal")
        .join(subjects, on="phrase")
        .filter(
            pl.col("other_term").is_not_null()
            | (pl.col("forward") & pl.col("pattern").is_in(DEFINING))
        )
        .sort(
            "subject",
            pl.col("other_term").ne_missing(pl.col("target")),
            ~(pl.col("forward").fill_null(False) & pl.col("pattern").is_in(DEFINING)),
            relation.is_in(["sibling", "part_of"]),
            *PLACE,
            "pattern",
        )
        .unique(["subject", "sentence_id"], keep="first", maintain_order=True)
        .filter(pl.int_range(pl.len()).over("subject") < STATEMENTS)
        .with_columns(
            method=pl.when(relation == "sibling")
            .then(pl.lit("coordination"))
            .otherwise(pl.lit("patterns"))
        )
    )
    used = (
        usage.sample.join(chosen.select("phrase", "method", subject="id"), on="phrase")
        .sort(
            "subject",
            ~pl.col("whole"),
            "negated",
            "title",
            pl.col("words").list.len().fill_null(0) < 3,
            pl.col("sentence_id").hash(),
            "start",
        )
        .with_columns(pattern=pl.lit(None, pl.String))
    )
    return pl.concat([stated.select(COLUMNS), used.select(COLUMNS)])


def defining_places(chosen: pl.DataFrame, usage: Usage) -> pl.DataFrame:
    """Rows of `id` and `sentence_id`, for the suggestions that the text defines."""
    return (
        usage.links.filter(pl.col("pattern").is_in(DEFINING))
        .join(chosen.select("phrase", "id"), on="phrase")
        .sort(pl.col("pattern") != DEFINING[0], "start", "sentence_id")
        .unique("id", keep="first", maintain_order=True)
        .select("id", "sentence_id")
    )


def quoted(
    places: pl.DataFrame, defining: pl.DataFrame, corpus: Corpus
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The evidence table, and rows of `id` and `definition`."""
    rank = pl.int_range(pl.len()).over("subject")
    # Reports repeat themselves word for word, so some spare sentences are read.
    places = places.unique(["subject", "sentence_id"], keep="first", maintain_order=True)
    places = places.filter(rank < 2 * SENTENCES)
    sentences = corpus.sentences(pl.concat([places["sentence_id"], defining["sentence_id"]]))
    evidence = (
        places.join(sentences, on="sentence_id", maintain_order="left")
        .rename({"text": "sentence"})
        .unique(["subject", "sentence"], keep="first", maintain_order=True)
        .filter(rank < SENTENCES)
        .sort("subject", maintain_order=True)
    )
    return evidence, defining.join(sentences, on="sentence_id").select("id", definition="text")
