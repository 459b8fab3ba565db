"""The spelling under which a fact is listed, and the sentences that support it."""

import numpy as np
import polars as pl

from kb.corpus import Corpus
from kb.schema.facts import FACT_EVIDENCE
from learners.bootstrap.lessons import Items
from learners.bootstrap.lexicon import Learner
from learners.bootstrap.patterns import Patterns

SENTENCES = 3


def rows_of(patterns: Patterns, items: Items, rules: Items) -> pl.DataFrame:
    """The items' mentions: `mention`, `item`, and the `pattern` among `rules` that holds it."""
    is_wanted = np.zeros(len(patterns.mentions), bool)
    is_wanted[items] = True
    mentions = np.flatnonzero(is_wanted[patterns.items])
    matched, fitting = patterns.matches(rules)
    texts = pl.DataFrame({"number": rules, "pattern": patterns.describe(rules)})
    return (
        pl.DataFrame({"mention": mentions, "item": patterns.items[mentions]})
        .join(
            pl.DataFrame({"mention": matched, "number": fitting}).cast(pl.Int64), "mention", "left"
        )
        .join(texts.with_row_index("merit"), on="number", how="left")
        .drop("number")
    )


def places(
    learner: Learner, facts: pl.DataFrame, rules: Items, is_about: np.ndarray
) -> pl.DataFrame:
    """The best mentions of one category's facts; each fact's first is spelled as its name.

    Homonyms often differ in case alone, so the spelling is the commonest in the documents that
    are about the category. A capital that opens a sentence is no evidence.
    """
    found = rows_of(learner.patterns, facts["item"].to_numpy(), rules)
    sample = learner.mentions.sample[found["mention"]]
    listed = learner.lists.ids[learner.lists.learned(facts.filter("is_seed")["item"].to_numpy())[0]]
    found = found.with_columns(
        *sample.select("sentence_id", "start", "end", "text"),
        is_whole=sample["opens"] & sample["closes"],
        is_inside=sample["-1"] != 0,
        is_about=is_about[sample["document"].to_numpy()],
        is_listed=sample["wrapper"].is_in(listed.implode()).fill_null(False),
    ).join(facts.select("item", "id", "methods", "given_as"), on="item")
    spelling = ["item", "text"]
    is_inside, by_pattern = pl.col("is_inside"), pl.col("pattern").is_not_null()
    other_method = pl.col("methods").list.last().fill_null("seed")
    best_first = [
        pl.col("text").ne_missing(pl.col("given_as")),
        -(is_inside & pl.col("is_about")).sum().over(spelling).cast(pl.Int64),
        -is_inside.sum().over(spelling).cast(pl.Int64),
        -pl.len().over(spelling).cast(pl.Int64),
        pl.col("text"),
        ~pl.col("is_whole"),
        pl.col("merit"),
        ~pl.col("is_listed"),
        ~pl.col("is_about"),
        pl.col("mention"),
    ]
    return (
        found.sort("item", *best_first, nulls_last=True)
        .filter(pl.int_range(pl.len()).over("item") < SENTENCES)
        .select(
            *("text", "pattern", "sentence_id", "start", "end"),
            subject="id",
            method=pl.when(by_pattern)
            .then(pl.lit("patterns"))
            .when("is_listed")
            .then(pl.lit("lists"))
            .otherwise(other_method),
        )
    )


def quoted(found: pl.DataFrame, corpus: Corpus) -> pl.DataFrame:
    """Places as rows of evidence, each with its sentence."""
    sentences = corpus.sentences(found["sentence_id"]).select(
        "sentence_id", "document", sentence="text"
    )
    rows = found.join(sentences, on="sentence_id", maintain_order="left")
    return FACT_EVIDENCE.conform(
        rows.unique(["subject", "sentence"], maintain_order=True, keep="first")
    )
