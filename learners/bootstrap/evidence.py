"""The spelling under which a fact is listed, and the sentences that support it."""

import numpy as np
import polars as pl

from kb.corpus import Corpus
from kb.schema import Table
from kb.schema.facts import FACT_EVIDENCE
from learners.bootstrap.lessons import Items
from learners.bootstrap.lexicon import Learner
from learners.bootstrap.patterns import Patterns
from learners.bootstrap.ranking import Ranker

SENTENCES = 3
PLACES = Table(
    "places",
    {name: FACT_EVIDENCE.columns[name] for name in ("subject", "method", "pattern", "start", "end")}
    | {"sentence_id": pl.UInt64, "text": pl.String},
)


def places(
    learner: Learner, ranker: Ranker | None, category: str, facts: pl.DataFrame, rules: Items
) -> pl.DataFrame:
    """The best mentions of one category's facts. Each fact's first is spelled as its name.

    Homonyms often differ in case alone, so the spelling is the commonest in the documents that
    are about the category. A capital that opens a sentence is no evidence.
    """
    seeds = facts.filter(pl.col("teaches").is_not_null())["item"].to_numpy()
    found = _mentions(learner.patterns, facts["item"].to_numpy(), rules)
    sample = learner.mentions.sample[found["mention"]]
    wrappers = learner.lists.ids.gather(learner.lists.learned(seeds)[0])
    found = found.with_columns(
        *sample.select("sentence_id", "start", "end", "text"),
        is_whole=sample["opens"] & sample["closes"],
        is_inside=sample["-1"] != 0,
        is_about=ranker.documents(category, seeds)[sample["document"]] if ranker else True,
        is_listed=sample["wrapper"].is_in(wrappers.implode()).fill_null(False),
    ).join(facts.select("item", "methods", "given_as", subject="id"), on="item")

    is_inside, is_about = pl.col("is_inside"), pl.col("is_about")
    tallies = ((is_inside & is_about).sum(), is_inside.sum(), pl.len())
    best_first = [
        pl.col("text").ne_missing(pl.col("given_as")),
        *(-tally.over("item", "text").cast(pl.Int64) for tally in tallies),
        *(pl.col("text"), ~pl.col("is_whole"), pl.col("merit"), ~pl.col("is_listed"), ~is_about),
    ]
    found = found.sort("item", *best_first, "mention", nulls_last=True)
    classifier = pl.col("methods").list.filter(~pl.element().is_in(["patterns", "lists"]))
    method = (
        pl.when(pl.col("pattern").is_not_null())
        .then(pl.lit("patterns"))
        .when("is_listed")
        .then(pl.lit("lists"))
        .otherwise(classifier.list.last().fill_null("mention"))
    )
    return PLACES.conform(first_few(found, "item").with_columns(method=method))


def first_few(found: pl.DataFrame, *subject: str) -> pl.DataFrame:
    return found.filter(pl.int_range(pl.len()).over(subject) < SENTENCES)


def quoted(found: pl.DataFrame, corpus: Corpus) -> pl.DataFrame:
    """Places as rows of evidence, each with its sentence."""
    sentences = corpus.sentences(found["sentence_id"]).rename({"text": "sentence"})
    rows = found.join(sentences, on="sentence_id", maintain_order="left")
    return rows.unique(["subject", "sentence"], keep="first", maintain_order=True)


def _mentions(patterns: Patterns, items: Items, rules: Items) -> pl.DataFrame:
    """The items' mentions, each with the best `pattern` that holds it and that one's `merit`."""
    is_wanted = np.zeros(len(patterns.mentions), bool)
    is_wanted[items] = True
    mentions = np.flatnonzero(is_wanted[patterns.items])
    matched, merit = patterns.matches(rules)
    fits = {"mention": matched, "merit": merit, "pattern": patterns.describe(rules).gather(merit)}
    rows = pl.DataFrame({"mention": mentions, "item": patterns.items[mentions]})
    return rows.join(pl.DataFrame(fits).cast({"mention": pl.Int64}), on="mention", how="left")
