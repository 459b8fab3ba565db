"""The indexes that only browsing needs. Each is built once for the files that it reads."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import polars as pl

from kb.browsing.search import NameSearch
from kb.decisions.desk import Desk
from kb.hierarchy import Hierarchy
from kb.index import HIERARCHICAL, Lookup, TermIndex
from kb.schema import Table
from kb.schema.corpus import DOCUMENTS
from kb.schema.facts import FACTS, SEED_TERMS, USER_CATEGORIES, USER_EXCLUSIONS
from kb.schema.ontology import CATEGORIES, EXCLUSIONS, ROOT

T = TypeVar("T")


class LargeIndexes:
    """Those that grow with the ontologies. They read only `loaded`, so they need no lock."""

    def __init__(self, loaded: TermIndex) -> None:
        self._loaded = loaded
        # The last few lists are kept, since one may be very long.
        self.children_by_name = lru_cache(self._children_by_name)

    def build(self) -> None:
        """First what the review page needs, since a curator starts there."""
        loaded = self._loaded
        _ = loaded.terms, loaded.children, loaded.names_by_term, self.search
        self.hierarchy.ancestors([])

    @cached_property
    def search(self) -> NameSearch:
        return NameSearch(self._loaded.names_by_key.frame)

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self._loaded.edges_from.frame, HIERARCHICAL)

    def _children_by_name(self, term: str) -> pl.DataFrame:
        edges = self._loaded.children.rows([term])
        # Every end of an edge is a term, so the rows pair up.
        names = self._loaded.terms.rows(edges["subject"], ["name"])["name"]
        return edges.select(
            id="subject",
            name=pl.coalesce(names, "subject").str.to_lowercase(),
            relation="relation",
            origin=pl.lit("asserted"),
        ).sort("name", "id", "relation")


class Catalogue:
    """Use it while holding the desk's lock."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._built: dict[str, tuple[object, Any]] = {}

    @property
    def large(self) -> LargeIndexes:
        return self._cached("large", TermIndex.TABLES, lambda: LargeIndexes(self.desk.draft.loaded))

    @property
    def categories(self) -> Lookup:
        return self._lookup("id", CATEGORIES, USER_CATEGORIES)

    @property
    def user_categories(self) -> Lookup:
        """By parent, which is all that they have in place of edges."""
        rows = self.desk.snapshot.scan(USER_CATEGORIES).with_columns(
            pl.col("parent").fill_null(ROOT)
        )
        return self._cached(
            "user categories", [USER_CATEGORIES], lambda: Lookup(rows.collect(), "parent")
        )

    @property
    def facts(self) -> Lookup:
        """Those that were learned, without the seeds that were given."""
        learned = self.desk.snapshot.scan(FACTS).filter(pl.col("iteration") > 0)
        return self._cached("facts", [FACTS], lambda: Lookup(learned.collect(), "category"))

    @property
    def seed_terms(self) -> Lookup:
        return self._lookup("term", SEED_TERMS)

    @property
    def documents(self) -> Lookup:
        return self._lookup("id", DOCUMENTS)

    def rivals(self, category: str) -> list[str]:
        after = self._lookup("category", EXCLUSIONS, USER_EXCLUSIONS).rows([category])["rival"]
        before = self._lookup("rival", EXCLUSIONS, USER_EXCLUSIONS).rows([category])["category"]
        return sorted({*after, *before})

    def _lookup(self, column: str, *tables: Table) -> Lookup:
        def build() -> Lookup:
            return Lookup(pl.concat([self.desk.snapshot.table(table) for table in tables]), column)

        return self._cached(f"{tables[0].name} by {column}", tables, build)

    def _cached(self, name: str, tables: Sequence[Table], build: Callable[[], T]) -> T:
        version = [self.desk.snapshot.files.get(table.name) for table in tables]
        if name not in self._built or self._built[name][0] != version:
            self._built[name] = version, build()
        built: T = self._built[name][1]
        return built
