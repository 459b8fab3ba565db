"""Relations between categories, learned by the same loop over pairs of names."""

from functools import partial

import numpy as np
import polars as pl

from kb.corpus import Corpus, Shard
from learners.bootstrap.categories import Category
from learners.bootstrap.evidence import SENTENCES
from learners.bootstrap.integrator import Integrator
from learners.bootstrap.lessons import Items, classify
from learners.bootstrap.loop import Loop
from learners.bootstrap.patterns import Patterns, shared_contexts
from learners.bootstrap.report import stable_ids
from learners.bootstrap.settings import Settings
from learners.bootstrap.state import IS_FACT, items_by_category
from learners.matrices import bags, rarity, scaled, unit
from learners.phrases import occurrences

MAX_GAP = 6  # tokens between the two noun phrases
MAX_MENTIONS = 1_000_000
MIN_SEEDS = 3
# An end of a relation takes the categories that hold this share of its seeds' ends.
TYPE_SHARE = 0.2
STEM_LENGTH = 5
ENDS = ["subject", "object"]
# Words that only list two names.
MERE_LIST = r"^(?:\W|\d|\b(?:and|or|the|an?)\b)*$"


def learn_relations(
    corpus: Corpus,
    facts: pl.DataFrame,
    seeds: pl.DataFrame,
    types: pl.DataFrame,
    settings: Settings,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Relations between facts, best first, and where their evidence stands.

    `seeds` has a `relation` and the keys of its `subject` and `object`; `types` has a `relation`
    between two categories. A relation with too few seeds in the text is left out.
    """
    keys = pl.concat([facts["key"], seeds["subject"], seeds["object"]]).unique()
    share = MAX_MENTIONS // len(corpus)
    found = pl.concat(corpus.map(partial(_pairs, keys, share), "Reading pairs"))
    pairs = found.select(ENDS).unique().sort(ENDS).with_row_index("item").cast({"item": pl.Int64})
    found = found.join(pairs, on=ENDS, maintain_order="left")
    # A pair once for each category of each end.
    typed = pairs
    for end in ENDS:
        of_end = facts.select(pl.col("key").alias(end), pl.col("id", "category").name.prefix(end))
        typed = typed.join(of_end, on=end)

    worded = typed.join(types, left_on=["subjectcategory", "objectcategory"], right_on=ENDS)
    worded = worded.join(found, on="item").filter(
        pl.col("between").str.contains(pl.col("relation").str.head(STEM_LENGTH), literal=True)
    )
    given = pl.concat(
        rows.select("item", category="relation") for rows in (pairs.join(seeds, ENDS), worded)
    )
    relations, allowed = [], []
    for name, items in sorted(items_by_category(given.unique().sort("item")).items()):
        fitting = _of_like_types(typed, items)
        if len(items) >= MIN_SEEDS and fitting.height:
            elsewhere = np.setdiff1d(pairs["item"], np.union1d(fitting["item"], items))
            relations.append(Category(name, items, barred=elsewhere))
            allowed.append(fitting.with_columns(category=pl.lit(name)))
    if not relations:
        return pl.DataFrame(), pl.DataFrame()

    patterns = _patterns(found, pairs.height)
    words = found.group_by("item").agg(pl.col("between").str.split(" ").list.explode()).sort("item")
    marks = bags(words["between"])
    extractors = {
        "patterns": patterns,
        "words": partial(classify, unit(scaled(marks, columns=rarity(marks)))),
    }
    integrator = Integrator(extractors, np.zeros(pairs.height, np.float32))
    *_, state = Loop(relations, integrator, patterns, None, settings.as_system("NELL")).run()

    learned = (
        state.beliefs.filter(IS_FACT)
        .join(pl.concat(allowed), on=["category", "item"])
        .sort(-pl.col("confidence"), "category", "item", "subjectid", "objectid")
        .unique(["category", "item"], keep="first", maintain_order=True)
        .select(
            "item",
            "confidence",
            "iteration",
            relation="category",
            subject="subjectid",
            object="objectid",
        )
    )
    identities = learned["subject"] + learned["relation"] + learned["object"]
    learned = learned.with_columns(stable_ids("r", identities))
    return learned, _places(
        learned,
        found,
        state.rules.with_columns(text=patterns.describe(state.rules["pattern"].to_numpy())),
    )


def _pairs(keys: pl.Series, most: int, shard: Shard) -> pl.DataFrame:
    """Names that end two nearby noun phrases, each way round, with the words between them."""
    names = occurrences(shard, text=False).filter("closes")
    names = names.filter(pl.col("key").is_in(keys.implode()))
    names = names.unique("phrase", keep="first", maintain_order=True)
    names = names.with_columns(opening=shard.phrases["first"].gather(names["phrase"]))
    following = (
        names.with_columns(pl.all().shift(-step).name.prefix("next_")) for step in (1, 2, 3)
    )
    near = pl.concat(following).filter(
        pl.col("sentence") == pl.col("next_sentence"),
        pl.col("key") != pl.col("next_key"),
        pl.col("next_opening") - pl.col("last") <= MAX_GAP + 1,
    )
    rows = pl.int_ranges(near["last"] + 1, near["next_opening"], eager=True)
    words = rows.list.eval(pl.lit(shard.tokens["word"]).gather(pl.element()))
    near = near.with_columns(
        between=words.list.join(" ").str.to_lowercase(),
        sentence_id=shard.sentence_id(),
        start=shard.tokens["start"].gather(near["first"]),
        end=shard.tokens["end"].gather(near["next_last"]),
    ).filter(~pl.col("between").str.contains(MERE_LIST))
    near = near.sort("first", "next_first").head(most // 2)
    return pl.concat(
        near.select(
            *("sentence_id", "start", "end"),
            subject=pl.col(subject) + "",
            object=pl.col(other) + "",
            between=pl.format(form, "between"),
        )
        for subject, other, form in (("key", "next_key", "X {} Y"), ("next_key", "key", "Y {} X"))
    )


def _of_like_types(typed: pl.DataFrame, seeds: Items) -> pl.DataFrame:
    """The pairs whose ends are in the categories that are usual for the seeds' ends."""
    examples = typed.filter(pl.col("item").is_in(seeds))
    for column in ("subjectcategory", "objectcategory"):
        counts = examples.group_by(column).agg(pl.n_unique("item"))
        usual = counts.filter(pl.col("item") >= TYPE_SHARE * examples["item"].n_unique())
        typed = typed.join(usual, on=column, how="semi")
    return typed


def _patterns(found: pl.DataFrame, size: int) -> Patterns:
    slots, examples = shared_contexts(found["between"], found["item"], 2)
    texts = found["between"].gather(examples)
    return Patterns(slots, found["item"].to_numpy(), size, texts.gather)


def _places(learned: pl.DataFrame, found: pl.DataFrame, rules: pl.DataFrame) -> pl.DataFrame:
    precise = rules.select("precision", relation="category", between="text")
    return (
        learned.select("item", "relation", "id")
        .join(found.drop(ENDS), on="item")
        .join(precise, on=["relation", "between"], how="left")
        .sort("id", -pl.col("precision"), "sentence_id", "start", "end", nulls_last=True)
        .filter(pl.int_range(pl.len()).over("id") < SENTENCES)
        .with_columns(subject="id", method=pl.lit("patterns"), pattern="between")
    )
