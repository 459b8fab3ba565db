"""Searching and browsing the terms, the queue and the learned facts.

The first call reads the tables into memory. Later calls answer from there, and notice what other
commands and curators have stored in between.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from functools import cached_property
from typing import TYPE_CHECKING

import polars as pl

from kb.schema.ontology import ROOT
from ontogrow.api.reviewing import Reviewing

if TYPE_CHECKING:
    import pandas as pd

    from kb.browsing.catalogue import Catalogue
    from kb.browsing.pages import (
        Category,
        Entry,
        Item,
        Kind,
        Lessons,
        Links,
        Overview,
        Queue,
        Status,
        Term,
    )


class Exploring(Reviewing):
    def search(self, text: str, *, limit: int = 20) -> "pd.DataFrame":
        """Terms and categories by id, or by the starts of a name's words; `match` is that name."""
        from kb.browsing import pages, terms

        with self._browsing() as catalogue:
            hits = terms.search(catalogue, text, limit)
        columns = [*(field.name for field in fields(pages.Node)), "match"]
        rows = [asdict(node) | {"match": name} for node, name in hits]
        return pl.DataFrame(rows, schema=columns, infer_schema_length=None).to_pandas()

    def term(self, id: str = ROOT) -> "Term":
        """A loaded or accepted term, with its names, lineage and links."""
        from kb.browsing import terms

        with self._browsing() as catalogue:
            return terms.term_page(catalogue, id)

    def children(
        self, id: str = ROOT, *, text: str = "", offset: int = 0, limit: int = 100
    ) -> "Links":
        """What is a kind or a part of a term, by name. `text` keeps the names that contain it."""
        from kb.browsing import terms

        with self._browsing() as catalogue:
            return terms.children(catalogue, id, text=text, offset=offset, limit=limit)

    def instances(self, category: str, *, offset: int = 0, limit: int = 100) -> "Links":
        """A category's learned facts, best first, without those struck out."""
        from kb.browsing import terms

        with self._browsing() as catalogue:
            return terms.instances(catalogue, category, offset=offset, limit=limit)

    def queue(
        self,
        *,
        status: "Status | None" = "pending",
        kind: "Kind | None" = None,
        ontology: str | None = None,
        method: str | None = None,
        branch: str | None = None,
        text: str | None = None,
        offset: int = 0,
        limit: int = 100,
    ) -> "Queue":
        """A page of the suggestions, best first, or of the learned facts with `kind="fact"`.

        `branch` keeps the items whose target is that term or lies below it.
        """
        from kb.browsing.queue import queue

        with self._browsing() as catalogue:
            return queue(
                catalogue,
                status=status,
                kind=kind,
                ontology=ontology,
                method=method,
                branch=branch,
                text=text,
                offset=offset,
                limit=limit,
            )

    def entries(self, ids: list[str]) -> "list[Entry]":
        """These items of the queue, as they stand."""
        from kb.browsing.queue import entries

        with self._browsing() as catalogue:
            return entries(catalogue, ids)

    def item(self, id: str) -> "Item":
        """A suggestion or a fact with its evidence, its place in the ontology and its decision."""
        from kb.browsing.queue import item_page

        with self._browsing() as catalogue:
            return item_page(catalogue, id)

    def category_counts(self) -> "list[Category]":
        """Every category, with its numbers of seeds and facts."""
        from kb.browsing import summaries

        with self._browsing() as catalogue:
            return summaries.categories(catalogue)

    def lessons(self, category: str) -> "Lessons":
        """A category's seeds, patterns and learning curve."""
        from kb.browsing import summaries

        with self._browsing() as catalogue:
            return summaries.lessons(catalogue, category)

    def overview(self) -> "Overview":
        """What there is to browse."""
        from kb.browsing import summaries

        with self._browsing() as catalogue:
            return summaries.overview(catalogue)

    def build_indexes(self) -> None:
        """Read the ontologies into memory now. Other threads can browse and decide meanwhile."""
        with self._browsing() as catalogue:
            indexes = catalogue.large
        indexes.build()

    @cached_property
    def _catalogue(self) -> "Catalogue":
        from kb.browsing.catalogue import Catalogue

        return Catalogue(self._desk)

    @contextmanager
    def _browsing(self) -> Iterator["Catalogue"]:
        with self._at_desk():
            yield self._catalogue
