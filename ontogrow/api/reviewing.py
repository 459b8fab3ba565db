"""The curator's decisions."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from kb.decisions import DecisionStore, against_release
from kb.errors import OntogrowError
from kb.loaded import ontologies_named
from kb.progress import log
from kb.schema.decisions import DECISIONS
from ontogrow.api.base import Source
from ontogrow.api.querying import Querying

if TYPE_CHECKING:
    import pandas as pd

    from kb.decisions.desk import Desk
    from kb.decisions.edits import Edits
    from kb.decisions.session import Session

Ids = str | Iterable[str]


class Reviewing(Querying):
    def accept(
        self,
        ids: Ids,
        *,
        name: str | None = None,
        definition: str | None = None,
        parents: Ids | None = None,
        relation: str | None = None,
        scope: str | None = None,
        reviewer: str | None = None,
        orcid: str | None = None,
        overrule: bool = True,
    ) -> "pd.DataFrame":
        """Accept suggestions or confirm facts, all or none, and return the decisions.

        `parents` are ids or names of loaded or accepted terms. `relation` is `is_a`, `part_of`,
        `other`, a relation's id, or `synonym`, which makes the name a synonym of its one parent.
        Accepting an item again edits it. With `overrule=False` an item that someone has already
        decided otherwise is refused.
        """
        from kb.decisions.edits import Edits

        parents = None if parents is None else _listed(parents)
        edits = Edits(name, definition, parents, relation, scope)
        return self._accept(ids, edits, reviewer, orcid, overrule=overrule).to_pandas()

    def reject(
        self,
        ids: Ids,
        *,
        reason: str | None = None,
        reviewer: str | None = None,
        overrule: bool = True,
    ) -> "pd.DataFrame":
        """Reject suggestions or strike out facts, all or none. They stay so in later runs."""
        return self._reject(ids, reason, reviewer, overrule=overrule).to_pandas()

    def undo(
        self, ids: Ids, *, reviewer: str | None = None, overrule: bool = True
    ) -> "pd.DataFrame":
        """Take back the last decision on each item, and return what stands now.

        With `overrule=False` another reviewer's decision is refused.
        """
        return self._undo(ids, reviewer, overrule=overrule).to_pandas()

    def decisions(self) -> "pd.DataFrame":
        """The standing decisions, oldest first. `released` marks those that a release adopted."""
        return self._decisions().to_pandas()

    def decision_history(self, item: str | None = None) -> "pd.DataFrame":
        """Every decision ever made, or those on one item, with who undid each and when."""
        return self._decision_history(item).to_pandas()

    def set_id_range(self, first: str, last: str) -> None:
        """Give new terms ids from `first` to `last`, also those that have a provisional one."""
        with self._deciding(None) as session:
            session.set_range(first.strip(), last.strip())

    def write_review_sheet(
        self,
        path: Source,
        *,
        ontology: str | None = None,
        top: int | None = None,
        ids: Ids | None = None,
    ) -> int:
        """Write the pending suggestions to a new xlsx, CSV or TSV file, and count them.

        `ids` keeps only those suggestions, such as a sample.
        """
        from loaders.review_sheets import write_sheet

        with self._at_desk() as desk:
            pending = desk.items.items.frame.filter(
                pl.col("kind") != "fact", ~pl.col("id").is_in(list(desk.draft.decisions))
            )
            if ids is not None:
                pending = pending.filter(pl.col("id").is_in(_listed(ids)))
            if ontology:
                pending = pending.filter(
                    pl.col("ontology").is_in(ontologies_named(desk.snapshot, ontology))
                )
            if pending.is_empty():
                raise OntogrowError(f"No suggestion is waiting for {ontology or 'a decision'}.")
            pending = pending.slice(0, top)
            write_sheet(Path(path), pending, desk)
        return pending.height

    def read_review_sheet(
        self,
        path: Source,
        *,
        reviewer: str | None = None,
        orcid: str | None = None,
        overrule: bool = False,
    ) -> "pd.DataFrame":
        """Store the decisions in a filled sheet, and return them. A faulty row stores none.

        A row that differs from a standing decision is skipped with a warning, unless `overrule`.
        `reviewer` and `orcid` are for the rows that name no reviewer.
        """
        from loaders.review_sheets import apply_sheet

        with self._deciding(reviewer, orcid) as session:
            decided, skipped = apply_sheet(Path(path), session, reviewer, overrule=overrule)
            outcome = _outcome(session, decided)
        for note in skipped:
            log.warning("%s", note)
        return outcome.to_pandas()

    def publish_decisions(self) -> None:
        """Bring a Neo4j server up to date for other programs. Queries here do so themselves."""
        if self.neo4j or "neo4j" in self._stored().settings:
            self.graph_reader().catch_up()

    # The commands call these forms, which spare them the time to import pandas.

    def _accept(
        self,
        ids: Ids,
        edits: "Edits",
        reviewer: str | None,
        orcid: str | None,
        *,
        overrule: bool = True,
    ) -> pl.DataFrame:
        items = _listed(ids)
        if len(items) > 1 and (edits.name or edits.definition):
            raise OntogrowError("A name or a definition fits one suggestion: give one id.")
        with self._deciding(reviewer, orcid) as session:
            for item in items:
                with _naming(item, among=items):
                    session.accept(item, edits, overrule=overrule)
            return _outcome(session, items)

    def _reject(
        self, ids: Ids, reason: str | None, reviewer: str | None, *, overrule: bool = True
    ) -> pl.DataFrame:
        items = _listed(ids)
        with self._deciding(reviewer) as session:
            for item in items:
                session.reject(item, reason, overrule=overrule)
            return _outcome(session, items)

    def _undo(self, ids: Ids, reviewer: str | None, *, overrule: bool = True) -> pl.DataFrame:
        items = _listed(ids)
        with self._deciding(reviewer) as session:
            for item in items:
                with _naming(item, among=items):
                    session.undo(item, overrule=overrule)
            return _outcome(session, items)

    def _decisions(self) -> pl.DataFrame:
        return against_release(self._stored())

    def _decision_history(self, item: str | None) -> pl.DataFrame:
        return DecisionStore(self._stored().root).history(item)

    @cached_property
    def _desk(self) -> "Desk":
        from kb.decisions.desk import Desk

        return Desk(self._stored())

    @contextmanager
    def _at_desk(self) -> Iterator["Desk"]:
        with self._desk.lock:
            self._desk.refresh(self._stored())
            yield self._desk

    @contextmanager
    def _deciding(self, reviewer: str | None, orcid: str | None = None) -> Iterator["Session"]:
        with self._at_desk() as desk, desk.session() as session:
            session.sign(reviewer, orcid)
            yield session


def _listed(ids: Ids) -> list[str]:
    return list(dict.fromkeys(item.strip() for item in ([ids] if isinstance(ids, str) else ids)))


@contextmanager
def _naming(item: str, among: Sequence[str]) -> Iterator[None]:
    """Say which of several items a fault is about."""
    try:
        yield
    except OntogrowError as error:
        if len(among) == 1:
            raise
        raise type(error)(f"{item}: {error} Nothing was stored.") from None


def _outcome(session: "Session", items: Sequence[str]) -> pl.DataFrame:
    rows: list[dict[str, Any]] = [
        session.draft.decisions.get(item) or {"id": item, "status": "pending"} for item in items
    ]
    return pl.DataFrame(rows, schema=DECISIONS.columns)
