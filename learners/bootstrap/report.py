"""The loop's last state as the tables that are stored."""

from hashlib import sha256

import polars as pl

from kb.schema.facts import SEED_TERMS
from learners.bootstrap.categories import Syllabus
from learners.bootstrap.evidence import places
from learners.bootstrap.lessons import NO_ITEMS
from learners.bootstrap.lexicon import Learner
from learners.bootstrap.loop import Loop
from learners.bootstrap.state import IS_FACT, State, items_by_category


def stable_ids(letter: str, identities: pl.Series) -> pl.Series:
    """Ids that survive a re-run, so that a curator's decisions do."""
    digests = (sha256(text.encode()).hexdigest()[:12] for text in identities)
    return pl.Series("id", [letter + digest for digest in digests], pl.String)


def facts_and_places(
    learner: Learner, loop: Loop, syllabus: Syllabus, state: State
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The facts, best first and with their `item`; and where their evidence stands."""
    facts = state.beliefs.filter(IS_FACT).sort(-pl.col("confidence"), "category", "item")
    facts = facts.with_columns(learner.mentions.phrases[facts["item"]].select("key", "mentions"))
    given = syllabus.seeds.group_by("category", "key").agg(given_as=pl.min("name"))
    facts = facts.join(given, on=["category", "key"], how="left", maintain_order="left")
    facts = facts.with_columns(
        stable_ids("f", facts["category"] + "\n" + facts["key"]),
        given_as=pl.when(status="given").then("given_as"),
        is_ambiguous=pl.col("rival").is_not_null(),
    )
    rules, parts = items_by_category(state.rules, "pattern"), []
    assert loop.ranker
    for (category,), own in facts.group_by("category", maintain_order=True):
        is_about = loop.ranker.documents(category, own.filter("is_seed")["item"].to_numpy())
        parts.append(places(learner, own, rules.get(category, NO_ITEMS), is_about))
    found = pl.concat(parts)
    names = found.unique("subject", keep="first").select(id="subject", name="text")
    return facts.join(names, on="id", maintain_order="left"), found.drop("text")


def patterns(learner: Learner, state: State) -> pl.DataFrame:
    return state.rules.with_columns(
        text=learner.patterns.describe(state.rules["pattern"].to_numpy())
    )


def seed_terms(syllabus: Syllabus, facts: pl.DataFrame) -> pl.DataFrame:
    given = syllabus.seeds.join(facts.filter(status="given"), on=["category", "key"], how="semi")
    return SEED_TERMS.conform(given).drop_nulls().unique().sort(pl.all())
