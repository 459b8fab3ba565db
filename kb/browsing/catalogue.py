"""The indexes that only browsing needs. Each is built once for the files that it reads."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, TypeVar

import polars as pl

from kb.browsing.search import NameSearch
from kb.decisions.desk import Desk
from kb.hierarchy import Hierarchy
from kb.index import HIERARCHICAL, Lookup, TermIndex
from kb.schema import Table
from kb.schema.corpus import DOCUMENTS
from kb.schema.facts import FACTS, SEED_TERMS, USER_CATEGORIES, USER_EXCLUSIONS
from kb.schema.ontology import CATEGORIES, EDGES, EXCLUSIONS, NAMES, ROOT, TERMS

T = TypeVar("T")


class Catalogue:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._built: dict[str, tuple[object, Any]] = {}

    def build_all(self) -> None:
        loaded, items = self.desk.draft.loaded, self.desk.items
        _ = loaded.terms, loaded.names_by_term, loaded.children, items.items, items.evidence
        _ = self.search, self.categories, self.facts, self.seed_terms, self.documents
        self.hierarchy.ancestors([])

    @property
    def search(self) -> NameSearch:
        names = self.desk.draft.loaded.names_by_key.frame
        return self._cached("search", [NAMES], lambda: NameSearch(names))

    @property
    def hierarchy(self) -> Hierarchy:
        edges = self.desk.draft.loaded.edges_from.frame
        return self._cached("hierarchy", [EDGES], lambda: Hierarchy(edges, HIERARCHICAL))

    @property
    def categories(self) -> Lookup:
        return self._lookup("id", CATEGORIES, USER_CATEGORIES)

    @property
    def subcategories(self) -> Lookup:
        """A user's categories have no edges, only a parent."""
        rows = self.desk.snapshot.scan(USER_CATEGORIES).with_columns(
            pl.col("parent").fill_null(ROOT)
        )
        return self._cached(
            "subcategories", [USER_CATEGORIES], lambda: Lookup(rows.collect(), "parent")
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

    def children_by_name(self, term: str) -> pl.DataFrame:
        """A term's asserted children. The last few lists are kept, since one may be very long."""
        read = partial(_children_by_name, self.desk.draft.loaded)
        return self._cached("children", [TERMS, EDGES], lambda: lru_cache(read))(term)

    def rivals(self, category: str) -> list[str]:
        after = self._lookup("category", EXCLUSIONS, USER_EXCLUSIONS).rows([category])["rival"]
        before = self._lookup("rival", EXCLUSIONS, USER_EXCLUSIONS).rows([category])["category"]
        return sorted({*after, *before})

    def _lookup(self, column: str, *tables: Table) -> Lookup:
        def build() -> Lookup:
            return Lookup(pl.concat([self.desk.snapshot.table(table) for table in tables]), column)

        return self._cached(f"{tables[0].name} by {column}", list(tables), build)

    def _cached(self, name: str, tables: list[Table], build: Callable[[], T]) -> T:
        version = [self.desk.snapshot.files.get(table.name) for table in tables]
        if name not in self._built or self._built[name][0] != version:
            self._built[name] = version, build()
        built: T = self._built[name][1]
        return built


def _children_by_name(loaded: TermIndex, term: str) -> pl.DataFrame:
    edges = loaded.children.rows([term])
    # Every end of an edge is a term, so the rows pair up.
    names = loaded.terms.rows(edges["subject"], ["name"])["name"]
    return edges.select(
        id="subject",
        name=pl.coalesce(names, "subject").str.to_lowercase(),
        relation="relation",
        origin=pl.lit("asserted"),
    ).sort("name", "id", "relation")
