"""The loop's last state as the tables that are stored."""

from collections.abc import Iterator
from hashlib import sha256

import polars as pl

from kb.corpus import Corpus
from kb.schema import Table
from kb.schema import facts as stored
from learners.bootstrap.categories import Syllabus
from learners.bootstrap.evidence import PLACES, places, quoted
from learners.bootstrap.lessons import NO_ITEMS
from learners.bootstrap.lexicon import Learner
from learners.bootstrap.loop import Loop
from learners.bootstrap.relations import Related, learn_relations
from learners.bootstrap.state import IS_FACT, IS_GIVEN, State, items_by_category
from learners.bootstrap.verdicts import verdicts


def tables(
    corpus: Corpus, learner: Learner, loop: Loop, syllabus: Syllabus, state: State, related: Related
) -> Iterator[tuple[Table, pl.DataFrame]]:
    facts, found = facts_and_places(learner, loop, syllabus, state)
    yield stored.FACTS, facts
    yield stored.LEARNING_CURVE, state.curve
    yield stored.VERDICTS, verdicts(learner.mentions, loop, syllabus, state)
    texts = learner.patterns.describe(state.rules["pattern"].to_numpy())
    yield stored.PATTERNS, state.rules.with_columns(text=texts)
    started = syllabus.seeds.join(facts.filter(IS_GIVEN), on=["category", "key"], how="semi")
    yield stored.SEED_TERMS, stored.SEED_TERMS.conform(started).drop_nulls().unique().sort(pl.all())

    relations = stored.FACT_RELATIONS.empty()
    if loop.settings.uses("relations") and (
        learned := learn_relations(corpus, facts, related, syllabus.categories, loop.settings)
    ):
        relations, quotes = (
            rows.with_columns(id=_ids("r", rows.select("subject", "relation", "object")))
            for rows in learned
        )
        found = pl.concat([found, PLACES.conform(quotes.with_columns(subject="id"))])
    yield stored.FACT_RELATIONS, relations
    yield stored.FACT_EVIDENCE, quoted(found, corpus)


def facts_and_places(
    learner: Learner, loop: Loop, syllabus: Syllabus, state: State
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The facts, best first, and where their evidence stands."""
    facts = state.beliefs.filter(IS_FACT).sort(-pl.col("confidence"), "category", "item")
    facts = facts.hstack(learner.mentions.phrases[facts["item"]].select("key", "mentions"))
    given = syllabus.seeds.group_by("category", "key").agg(given_as=pl.min("name"))
    facts = facts.join(given, on=["category", "key"], how="left", maintain_order="left")
    facts = facts.with_columns(
        id=_ids("f", facts.select("category", "key")),
        given_as=pl.when(IS_GIVEN).then("given_as"),
        is_ambiguous=pl.col("rival").is_not_null(),
    )
    rules, parts = items_by_category(state.rules, "pattern"), [PLACES.empty()]
    for (category,), own in facts.group_by("category", maintain_order=True):
        parts.append(
            places(learner, loop.ranker, str(category), own, rules.get(str(category), NO_ITEMS))
        )
    found = pl.concat(parts)
    names = found.unique("subject", keep="first").select(id="subject", name="text")
    return facts.join(names, on="id", maintain_order="left"), found


def _ids(letter: str, identities: pl.DataFrame) -> pl.Series:
    """Ids that survive a re-run, so that a curator's decisions do."""
    digests = (sha256("\n".join(row).encode()).hexdigest() for row in identities.iter_rows())
    return pl.Series([letter + digest[:12] for digest in digests], dtype=pl.String)
