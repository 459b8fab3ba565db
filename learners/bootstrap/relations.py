"""Relations between categories, learned by the same loop over pairs of names."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from kb.columns import copied
from kb.corpus import Corpus, Shard
from kb.names import name_keys
from kb.progress import log
from learners.bootstrap.categories import Category
from learners.bootstrap.evidence import first_few
from learners.bootstrap.integrator import Integrator
from learners.bootstrap.lessons import Extractor, Items, classify
from learners.bootstrap.loop import Loop
from learners.bootstrap.patterns import Patterns, shared_contexts
from learners.bootstrap.settings import Settings
from learners.bootstrap.state import IS_FACT, State, items_by_category
from learners.matrices import hashed, rarity, scaled, unit
from learners.phrases import occurrences

MAX_GAP = 6  # tokens between the two noun phrases
MAX_MENTIONS = 1_000_000
MIN_SEEDS = 3
# An end of a relation takes the categories that hold this share of its seeds' ends.
TYPE_SHARE = 0.2
STEM_LENGTH = 5  # "treats" meets "treated" and "treatment"
ENDS = ["subject", "object"]
TYPES = ["subject_category", "object_category"]
# Between two names that are only listed together.
MERE_LIST = r"^(?:\W|\d|\b(?:and|or|the|an?)\b)*$"


@dataclass(frozen=True)
class Related:
    """Where a relation's seeds come from: the user's table, and the ontologies' edges."""

    pairs: pl.DataFrame
    edges: pl.LazyFrame
    names: pl.LazyFrame

    def seeds(self, facts: pl.DataFrame) -> pl.DataFrame:
        """Rows of `relation`, and the keys of its ends. An edge counts if both ends are facts."""
        names = self.names.select("term", "key").join(facts.lazy(), on="key", how="semi")
        edges = self.edges.filter(~pl.col("relation").is_in(["is_a", "replaced_by"]))
        for end in ENDS:
            edges = edges.join(names, left_on=end, right_on="term").drop(end).rename({"key": end})
        given = self.pairs.with_columns(name_keys(self.pairs[end]).alias(end) for end in ENDS)
        asserted = edges.select(given.columns).unique().collect()
        return pl.concat([given, asserted.filter(pl.len().over("relation") >= MIN_SEEDS)])

    def signatures(self, categories: pl.DataFrame) -> pl.DataFrame:
        """The user's rows that name two categories, as in: drug, treats, disease."""
        named = categories.select("id", name=pl.col("name").str.to_lowercase())
        rows = self.pairs.with_columns(pl.col(ENDS).str.to_lowercase())
        for end, kind in zip(ENDS, TYPES, strict=True):
            rows = rows.join(named.rename({"id": kind, "name": end}), on=end)
        return rows.select("relation", *TYPES)


def learn_relations(
    corpus: Corpus,
    facts: pl.DataFrame,
    related: Related,
    categories: pl.DataFrame,
    settings: Settings,
) -> tuple[pl.DataFrame, pl.DataFrame] | None:
    """The relations between facts, best first, and their best mentions; None if there are none."""
    seeds = related.seeds(facts)
    if seeds.is_empty():
        return None
    keys = pl.concat([facts["key"], *seeds[ENDS]]).unique()
    read = partial(_pairs, keys, MAX_MENTIONS // len(corpus))
    found = pl.concat(corpus.map(read, "Reading pairs of names"))
    pairs = found[ENDS].unique().sort(ENDS).with_columns(item=pl.int_range(pl.len()))
    found = found.join(pairs, on=ENDS, maintain_order="left").drop(ENDS)
    typed = pairs  # a pair once for each sense of its ends
    for end in ENDS:
        senses = facts.select(
            pl.col("key").alias(end), pl.col("id", "category").name.prefix(f"{end}_")
        )
        typed = typed.join(senses, on=end)

    # A row of two categories is seeded by the pairs that the relation's own word joins.
    stem = pl.col("relation").str.extract(r"(\p{L}{3,})").str.head(STEM_LENGTH)
    worded = typed.join(related.signatures(categories), on=TYPES).join(found, on="item")
    worded = worded.filter(pl.col("between").str.contains(stem, literal=True))
    given = pl.concat(
        rows.select("item", category="relation") for rows in (pairs.join(seeds, on=ENDS), worded)
    )
    relations, allowed = [], []
    for name, items in sorted(items_by_category(given.unique().sort("item")).items()):
        if len(items) >= MIN_SEEDS and (fitting := _of_like_types(typed, items)).height:
            barred = np.setdiff1d(pairs["item"], np.union1d(fitting["item"], items))
            relations.append(Category(name, items, foreign=barred))
            allowed.append(fitting.with_columns(category=pl.lit(name)))
    for name in sorted(set(related.pairs["relation"]) - {relation.id for relation in relations}):
        log.warning(f"{name!r} was not learned: the text joins too few of its pairs of facts.")
    if not relations:
        return None

    slots, examples = shared_contexts(found["between"], found["item"], 2)
    texts = found["between"].gather(examples)
    patterns = Patterns(slots, found["item"].to_numpy(), pairs.height, texts.gather)
    extractors: dict[str, Extractor] = {"patterns": patterns, "words": _words(found, pairs.height)}
    integrator = Integrator(extractors, np.zeros(pairs.height, np.float32))
    *_, state = Loop(relations, integrator, patterns, None, settings.as_system("NELL")).run()
    return _with_places(state, pl.concat(allowed), found, texts)


def _pairs(keys: pl.Series, most: int, shard: Shard) -> pl.DataFrame:
    """Names that end two nearby noun phrases, each way round, with the words between them."""
    names = occurrences(shard).filter("closes").filter(pl.col("key").is_in(keys.implode()))
    names = names.unique("phrase", keep="first", maintain_order=True)  # the longest
    names = names.with_columns(opening=shard.phrases["first"].gather(names["phrase"]))
    near = pl.concat(
        names.with_columns(pl.all().shift(-step).name.prefix("next_"))
        for step in range(1, MAX_GAP // 2 + 1)
    ).filter(
        pl.col("sentence") == pl.col("next_sentence"),
        pl.col("key") != pl.col("next_key"),
        pl.col("next_opening") - pl.col("last") <= MAX_GAP + 1,
    )
    rows = [near["last"] + step for step in range(1, MAX_GAP + 1)]
    words = (
        pl.when(row < near["next_opening"]).then(
            shard.tokens["word"].gather(row.clip(0, near["next_last"]))
        )
        for row in rows
    )
    near = near.with_columns(
        between=pl.concat_str(words, separator=" ", ignore_nulls=True).str.to_lowercase(),
        sentence_id=shard.sentence_id(),
        start=shard.tokens["start"].gather(near["first"]),
        end=shard.tokens["end"].gather(near["next_last"]),
    ).remove(pl.col("between").str.contains(MERE_LIST))
    near = near.sort("first", "next_first").head(most // 2)
    return pl.concat(
        near.select(
            *("sentence_id", "start", "end"),
            subject=copied(pl.col(subject)),
            object=copied(pl.col(other)),
            between=pl.format(form, "between"),
        )
        for subject, other, form in (("key", "next_key", "X {} Y"), ("next_key", "key", "Y {} X"))
    )


def _of_like_types(typed: pl.DataFrame, seeds: Items) -> pl.DataFrame:
    """The pairs whose ends are in the categories that are usual for the seeds' ends."""
    examples = typed.filter(pl.col("item").is_in(seeds))
    for kind in TYPES:
        counts = examples.group_by(kind).agg(pl.n_unique("item"))
        usual = counts.filter(pl.col("item") >= TYPE_SHARE * examples["item"].n_unique())
        typed = typed.join(usual, on=kind, how="semi")
    return typed


def _words(found: pl.DataFrame, size: int) -> Extractor:
    """A classifier on the words between a pair, each marked by which end comes first."""
    between = pl.col("between")
    words = found.select("item", side=between.str.head(1), word=between.str.split(" "))
    words = words.explode("word").filter(~pl.col("word").is_in(["X", "Y"]))
    marks = hashed(words["item"], words["side"] + words["word"], size).sign()
    return partial(classify, unit(scaled(marks, columns=rarity(marks))))


def _with_places(
    state: State, allowed: pl.DataFrame, found: pl.DataFrame, texts: pl.Series
) -> tuple[pl.DataFrame, pl.DataFrame]:
    learned = (
        state.beliefs.filter(IS_FACT)
        .join(allowed, on=["category", "item"])
        .sort(-pl.col("confidence"), "category", "item", "subject_id", "object_id")
        .unique(["category", "item"], keep="first", maintain_order=True)
        .with_columns(relation="category", subject="subject_id", object="object_id")
    )
    rules = state.rules.select(
        "category", "precision", between=texts.gather(state.rules["pattern"])
    )
    mentions = (
        learned.join(found, on="item")
        .join(rules, on=["category", "between"], how="left")
        .sort(
            "category", "item", -pl.col("precision"), "sentence_id", "start", "end", nulls_last=True
        )
        .with_columns(method=pl.lit("patterns"), pattern="between", text=None)
    )
    return learned, first_few(mentions, "category", "item")
