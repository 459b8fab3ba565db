"""Suggesting terms, synonyms and edges."""

from typing import TYPE_CHECKING

import polars as pl

from kb.corpus import Corpus
from kb.decisions import against_release, with_status
from kb.errors import OntogrowError
from kb.folder import Snapshot
from kb.progress import log
from kb.schema.facts import FACTS
from kb.schema.ontology import EDGES, NAMES, ONTOLOGIES, TERMS
from kb.schema.suggestions import SUGGESTION_EVIDENCE, SUGGESTIONS
from ontogrow.api.base import Base

if TYPE_CHECKING:
    import pandas as pd

METHODS = (
    "patterns",
    "head",
    "termhood",
    "abbreviations",
    "coordination",
    "headings",
    "facts",
)


class Suggesting(Base):
    def suggest(self, *, ontology: str | None = None, method: str | None = None) -> "pd.DataFrame":
        """Find what the ontologies are missing, store it and return it as `suggestions` does."""
        from learners.enrich.census import census
        from learners.enrich.known import Known
        from learners.enrich.suggest import suggest

        self._stored()
        with self._changing("suggest", {"ontology": ontology, "method": method}) as change:
            corpus = Corpus(change, scheduler=self.scheduler)
            if not corpus:
                raise OntogrowError("There is no text to learn from. Add some with `read`.")
            prefixes = _chosen(change, ontology)
            counted, decisions = census(corpus), against_release(change)
            tables = [change.table(table) for table in (TERMS, NAMES, EDGES)]
            found, evidence = [], []
            for prefix in prefixes:
                rows, quotes = suggest(
                    corpus,
                    counted,
                    Known.of(prefix, *tables, counted["key"]),
                    decisions=decisions.filter(ontology=prefix),
                    proposed={"facts": change.table(FACTS)["key"]},
                    method=method,
                )
                found.append(SUGGESTIONS.conform(rows.with_columns(elsewhere=[])))
                evidence.append(SUGGESTION_EVIDENCE.conform(quotes))
                log.info("%s: %d suggestions.", prefix, rows.height)
            change.put(
                SUGGESTIONS, pl.concat(found).sort("score", descending=True, maintain_order=True)
            )
            change.put(SUGGESTION_EVIDENCE, pl.concat(evidence))
        return self.suggestions(ontology=ontology)

    def suggestions(self, *, ontology: str | None = None) -> "pd.DataFrame":
        """The stored suggestions, best first, each with its status and its evidence."""
        return self._suggestions().to_pandas()

    def _suggestions(self) -> pl.DataFrame:
        snapshot = self._stored()
        evidence = (
            snapshot.table(SUGGESTION_EVIDENCE)
            .group_by(id="subject")
            .agg(evidence=pl.struct(pl.exclude("subject")))
        )
        labels = snapshot.scan(TERMS).select(target="id", target_name="name").collect()
        rows = with_status(snapshot.table(SUGGESTIONS), snapshot)
        return rows.join(labels, on="target", how="left", maintain_order="left").join(
            evidence, on="id", how="left", maintain_order="left"
        )


def _chosen(snapshot: Snapshot, ontology: str | None) -> list[str]:
    return [ontology] if ontology else snapshot.table(ONTOLOGIES)["id"].to_list()
