"""Reading what was learned: facts, relations, and the reasons behind them."""

from typing import TYPE_CHECKING

import polars as pl

from kb.decisions import standing_facts, with_status
from kb.errors import OntogrowError
from kb.evidence import with_evidence
from kb.folder import Snapshot
from kb.names import name_key
from kb.schema.facts import FACT_EVIDENCE, FACT_RELATIONS, FACTS, USER_CATEGORIES, VERDICTS
from kb.schema.ontology import CATEGORIES
from ontogrow.api.base import Base

if TYPE_CHECKING:
    import pandas as pd

UNSEEN = (
    "It was near no category at the last `learn`: it is too rare in the text, or unlike the seeds."
)


class Learned(Base):
    def facts(self, *, category: str | None = None) -> "pd.DataFrame":
        """The instances of the categories, or of one, best first and each with its evidence.

        The given seeds are those of iteration 0. What a curator struck out is left out.
        """
        return self._facts(category).to_pandas()

    def relations(self) -> "pd.DataFrame":
        """The relations between facts, best first and each with its evidence."""
        return self._relations().to_pandas()

    def explain(self, name: str) -> "pd.DataFrame":
        """For each category that a name came near: was it promoted, held back or blocked; why?"""
        snapshot, key = self._stored(), name_key(name)
        if VERDICTS.name not in snapshot.files:
            raise OntogrowError("There is nothing to explain before `learn` has run.")
        rows = snapshot.scan(VERDICTS).filter(key=key).collect()
        if rows.is_empty():
            unseen = {"name": name, "key": key, "verdict": "not proposed", "reason": UNSEEN}
            rows = pl.DataFrame([unseen], VERDICTS.columns)
        facts = with_status(snapshot.scan(FACTS).filter(key=key).collect(), snapshot)
        facts = facts.select("id", "category", "status", spelled="name")
        is_struck = pl.col("status") == "rejected"
        rows = rows.join(facts, on="category", how="left", maintain_order="left").with_columns(
            name=pl.coalesce("spelled", "name"),
            verdict=pl.when(is_struck).then(pl.lit("blocked")).otherwise("verdict"),
            reason=pl.when(is_struck).then(pl.lit("A curator struck it out.")).otherwise("reason"),
        )
        rows = with_evidence(rows.drop("spelled", "status"), snapshot, FACT_EVIDENCE)
        return _with_category_names(rows, snapshot).to_pandas()

    def _facts(self, category: str | None = None) -> pl.DataFrame:
        snapshot = self._stored()
        rows = standing_facts(snapshot)
        if category is not None:
            rows = rows.filter(category=find_category(category, all_categories(snapshot)))
        return _with_category_names(with_evidence(rows, snapshot, FACT_EVIDENCE), snapshot)

    def _relations(self) -> pl.DataFrame:
        snapshot = self._stored()
        rows, facts = snapshot.table(FACT_RELATIONS), standing_facts(snapshot)
        for end in ("subject", "object"):
            names = facts.select(pl.col("id").alias(f"{end}_id"), pl.col("name").alias(end))
            rows = rows.rename({end: f"{end}_id"}).join(names, f"{end}_id", maintain_order="left")
        return with_evidence(rows, snapshot, FACT_EVIDENCE)


def all_categories(snapshot: Snapshot) -> pl.DataFrame:
    return pl.concat([snapshot.table(CATEGORIES), snapshot.table(USER_CATEGORIES)])


def find_category(word: str, categories: pl.DataFrame) -> str:
    """The id of the category that has this id or name."""
    is_meant = pl.any_horizontal(pl.col("id", "name").str.to_lowercase() == word.strip().lower())
    found = categories.filter(is_meant)["id"].to_list()
    if not found:
        names = ", ".join(categories["name"].head(20)) or "none"
        raise OntogrowError(f"There is no category {word!r}. The first are: {names}.")
    if len(found) > 1:
        raise OntogrowError(f"{word!r} names several categories. Give an id: {', '.join(found)}.")
    return str(found[0])


def _with_category_names(rows: pl.DataFrame, snapshot: Snapshot) -> pl.DataFrame:
    names = all_categories(snapshot)
    return rows.with_columns(
        pl.col("category").replace(names["id"], names["name"]), category_id="category"
    )
