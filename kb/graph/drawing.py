"""The graph as tables of nodes and of links, the same for either engine.

It has two layers. What the ontologies assert is large and seldom changes. What has grown on top
of it, from documents and decisions, is small and changes with every command.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from kb.decisions import DecisionStore
from kb.folder import Snapshot
from kb.schema import Table
from kb.schema.ontology import CATEGORIES, EDGES, EXCLUSIONS, NAMES, ONTOLOGIES, TERMS

# Raise this with any change to the drawing or the engine's version: graphs are then redrawn.
EDITION = 2
# Neo4j indexes no value over 8 kB. HAS_NAME keeps the whole text.
MAX_INDEXED_LENGTH = 2000
ASSERTED_TABLES = (ONTOLOGIES, TERMS, NAMES, EDGES, CATEGORIES, EXCLUSIONS)
LINK_TYPES = {"is_a": "IS_A", "part_of": "PART_OF", "replaced_by": "REPLACED_BY"}


class Link(NamedTuple):
    start: str
    type: str
    end: str


@dataclass
class Layer:
    """Nodes by label, with the key first; links, with the keys of their two ends first."""

    nodes: dict[str, pl.DataFrame]
    links: dict[Link, pl.DataFrame]
    # New flags for terms of the layer below.
    flags: pl.DataFrame | None = None


def asserted_state(snapshot: Snapshot) -> str:
    """A name for what the lower layer would show."""
    return digest([snapshot.files.get(table.name) for table in ASSERTED_TABLES])


def state(snapshot: Snapshot) -> str:
    """A name for what the whole graph would show."""
    return digest([sorted(snapshot.files.values()), DecisionStore(snapshot.root).revision()])


def asserted_layer(
    snapshot: Snapshot, is_wanted: Callable[[pl.Expr], pl.Expr] = pl.Expr.is_not_null
) -> Layer:
    """The lower layer, or at least what starts at the nodes whose keys are wanted."""
    from kb.merging.terms import current_ids  # brings NumPy, which a query does not wait for

    def rows(table: Table, *conditions: pl.Expr) -> pl.DataFrame:
        return snapshot.scan(table).filter(pl.any_horizontal(conditions)).collect()

    terms, edges = rows(TERMS, is_wanted(pl.col("id"))), rows(EDGES, is_wanted(pl.col("subject")))
    names = rows(NAMES, is_wanted(pl.col("term")), is_wanted(indexable("key")))
    names = _once(names, "term", "text", "scope").with_columns(indexable("key"))
    current = current_ids(
        rows(TERMS, pl.col("obsolete")), rows(EDGES, pl.col("relation") == "replaced_by")
    )
    terms = terms.join(
        current.rename({"current": "current_id"}), on="id", how="left", maintain_order="left"
    )
    terms = terms.with_columns(indexable("name"))
    return Layer(
        nodes={
            "Ontology": snapshot.table(ONTOLOGIES).select("id", "version", "source", "terms"),
            "Term": flagged(terms, snapshot.table(CATEGORIES), seeds=pl.Series(dtype=pl.String)),
            "Name": names.select("key").unique(maintain_order=True),
        },
        links=term_links(
            _once(edges, "subject", "relation", "object"), names, snapshot.table(EXCLUSIONS)
        ),
    )


def indexable(column: str) -> pl.Expr:
    return pl.col(column).str.head(MAX_INDEXED_LENGTH)


def flagged(terms: pl.DataFrame, categories: pl.DataFrame, seeds: pl.Series) -> pl.DataFrame:
    """Add what marks a term as a category or a seed."""
    marks = categories.select("id", "mutex_group", parent_category="parent", is_category=True)
    return terms.join(marks, on="id", how="left", maintain_order="left").with_columns(
        pl.col("is_category").fill_null(False), is_seed=pl.col("id").is_in(seeds.implode())
    )


def term_links(
    edges: pl.DataFrame, names: pl.DataFrame, exclusions: pl.DataFrame
) -> dict[Link, pl.DataFrame]:
    links = {
        Link("Term", kind, "Term"): edges.filter(relation=relation).select(
            "subject", "object", "ontology"
        )
        for relation, kind in LINK_TYPES.items()
    }
    others = edges.filter(~pl.col("relation").is_in(list(LINK_TYPES)))
    return links | {
        Link("Term", "RELATED_TO", "Term"): others.select(
            "subject", "object", "relation", "ontology"
        ),
        Link("Term", "HAS_NAME", "Name"): names.select("term", "key", "text", "scope", "ontology"),
        Link("Term", "MUTEX_WITH", "Term"): exclusions,
    }


def _once(rows: pl.DataFrame, term: str, *columns: str) -> pl.DataFrame:
    """What several ontologies assert alike is drawn once, for the term's own ontology."""
    is_own = pl.col(term).str.starts_with(pl.col("ontology") + ":")
    own, borrowed = rows.filter(is_own), rows.filter(~is_own)
    about_the_same = own.filter(pl.col(term).is_in(borrowed[term].implode()))
    additions = borrowed.unique([term, *columns], keep="first", maintain_order=True).join(
        about_the_same, on=[term, *columns], how="anti", maintain_order="left"
    )
    return pl.concat([own, additions])


def digest(parts: list[object]) -> str:
    return hashlib.sha256(repr([EDITION, *parts]).encode()).hexdigest()[:16]
