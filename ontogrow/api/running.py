"""The whole job in one call, and where it stands."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

import polars as pl

from kb.decisions import with_status
from kb.schema import Table
from kb.schema.corpus import DOCUMENTS
from kb.schema.facts import FACTS, USER_CATEGORIES
from kb.schema.ontology import CATEGORIES, ONTOLOGIES, ROOT, TERMS
from kb.schema.suggestions import SUGGESTIONS
from ontogrow.api.base import Source
from ontogrow.api.learning import Learning
from ontogrow.api.ontologies import Ontologies
from ontogrow.api.reading import Reading
from ontogrow.api.suggesting import Suggesting

if TYPE_CHECKING:
    import pandas as pd

    from loaders.documents.frame import Frame


@dataclass(frozen=True)
class Status:
    """What a knowledge base holds. `terms` leaves out obsolete ones, `facts` the given seeds."""

    folder: str
    graph: str
    ontologies: list[str]
    terms: int
    categories: int
    documents: int
    words: int
    background_documents: int
    facts: int
    suggestions: int
    pending: int
    accepted: int
    rejected: int


class Running(Suggesting, Learning, Reading, Ontologies):
    def run(
        self,
        *ontologies: Source,
        corpus: "Source | Frame | Sequence[Source | Frame]",
        text_columns: Sequence[str] = (),
        id_column: str | None = None,
        limit: int = 1000,
    ) -> "pd.DataFrame":
        """`load`, `read`, `learn` and `suggest`; returns the suggestions, best first."""
        from loaders.documents.frame import Frame

        sources = [corpus] if isinstance(corpus, str | os.PathLike | Frame) else list(corpus)
        documents = self._documents_in(
            sources, text_columns=text_columns, id_column=id_column, limit=limit
        )
        # A corpus that cannot be read must stop the run before the ontologies are stored.
        first = next(documents)
        self._load(ontologies, None, None)
        self._store_documents(chain([first], documents), sources)
        if self._stored().table(CATEGORIES).height:
            self.learn()
        return self.suggest()

    def status(self) -> Status:
        """Count what is stored."""
        snapshot = self._stored()

        def count(table: Table, *conditions: pl.Expr) -> int:
            return int(
                snapshot.scan(table).filter(True, *conditions).select(pl.len()).collect().item()
            )

        corpus = snapshot.table(DOCUMENTS).filter(~pl.col("background"))
        statuses = with_status(snapshot.table(SUGGESTIONS), snapshot)["status"]
        ontologies = snapshot.table(ONTOLOGIES).select("id", "version").iter_rows()
        return Status(
            folder=str(self.folder.root),
            graph=snapshot.settings.get("neo4j") or "embedded",
            ontologies=[f"{name} {version or ''}".strip() for name, version in ontologies],
            terms=count(TERMS, ~pl.col("obsolete"), pl.col("id") != ROOT),
            categories=count(CATEGORIES) + count(USER_CATEGORIES),
            documents=corpus.height,
            words=int(corpus["words"].cast(pl.Int64).sum()),
            background_documents=count(DOCUMENTS, pl.col("background")),
            facts=count(FACTS, pl.col("iteration") > 0),
            suggestions=len(statuses),
            pending=int((statuses == "pending").sum()),
            accepted=int(statuses.is_in(["accepted", "released"]).sum()),
            rejected=int((statuses == "rejected").sum()),
        )
