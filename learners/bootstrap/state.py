"""All that the loop knows after an iteration. It can carry on from these tables alone."""

from dataclasses import dataclass

import polars as pl

from kb.schema import STRINGS, Table
from kb.schema.facts import LEARNING_CURVE
from learners.bootstrap.lessons import Items

BELIEFS = Table(
    "beliefs",
    {
        "category": pl.String,
        "item": pl.Int64,
        "status": pl.String,  # given, promoted, held back, blocked or retracted
        "iteration": pl.Int64,  # of its promotion; null if it never was a fact
        "confidence": pl.Float64,
        "methods": STRINGS,
        "pmi": pl.Float64,
        "rank": pl.Float64,
        "is_seed": pl.Boolean,
        "teaches": pl.Int64,  # the iteration since which the extractors train on it, if they do
        "is_off_topic": pl.Boolean,
        "rival": pl.String,  # the excluded category that blocks it, or that holds its other sense
    },
)
# Each category's promoted patterns, best first.
RULES = Table(
    "rules",
    {"category": pl.String, "pattern": pl.Int64, "precision": pl.Float64, "iteration": pl.Int64},
)
# The confidence that a name needs to stay a fact, to become one, and to become a seed.
RETRACT, PROMOTE, TEACH = 0.35, 0.5, 0.7
IS_GIVEN = pl.col("status") == "given"
IS_FACT = pl.col("status").is_in(["given", "promoted"])


@dataclass(frozen=True)
class State:
    beliefs: pl.DataFrame
    rules: pl.DataFrame
    curve: pl.DataFrame

    @classmethod
    def empty(cls) -> "State":
        return cls(BELIEFS.empty(), RULES.empty(), LEARNING_CURVE.empty())

    @property
    def iteration(self) -> int:
        return int(self.curve["iteration"][-1]) if self.curve.height else -1

    def followed_by(self, beliefs: pl.DataFrame, rules: pl.DataFrame) -> "State":
        before = self.beliefs.select("category", "item", was_fact=IS_FACT)
        was_fact = pl.col("was_fact").fill_null(False)
        counts = (
            beliefs.join(before, on=["category", "item"], how="left")
            .group_by("category")
            .agg(
                iteration=self.iteration + 1,
                promoted=(IS_FACT & ~was_fact).sum(),
                retracted=(was_fact & ~IS_FACT).sum(),
                facts=IS_FACT.sum(),
                seeds=pl.sum("is_seed"),
            )
            .sort("category")
        )
        return State(beliefs, rules, pl.concat([self.curve, LEARNING_CURVE.conform(counts)]))


def items_by_category(rows: pl.DataFrame, column: str = "item") -> dict[str, Items]:
    return {str(name): part[column].to_numpy() for (name,), part in rows.group_by("category")}
