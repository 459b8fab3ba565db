"""The knowledge base at a glance, and how each category was learned."""

import polars as pl

from kb.browsing.catalogue import Catalogue
from kb.browsing.pages import Category, CurvePoint, Lessons, Overview, Pattern, Seed, Source
from kb.browsing.terms import nodes, term_page
from kb.decisions.reviewers import default_reviewer
from kb.schema.facts import LEARNING_CURVE, PATTERNS
from kb.schema.ontology import ONTOLOGIES


def overview(catalogue: Catalogue) -> Overview:
    snapshot, items = catalogue.desk.snapshot, catalogue.desk.items.items.frame
    ontologies = snapshot.table(ONTOLOGIES).select("id", "version", "terms")
    return Overview(
        folder=snapshot.root.name,
        ontologies=[Source(*row) for row in ontologies.iter_rows()],
        suggested_for=items["ontology"].drop_nulls().unique().sort().to_list(),
        methods=items["methods"].explode().drop_nulls().unique().sort().to_list(),
        documents=catalogue.documents.frame.height,
        suggestions=items.filter(pl.col("kind") != "fact").height,
        facts=catalogue.facts.frame.height,
        reviewer=default_reviewer(),
    )


def categories(catalogue: Catalogue) -> list[Category]:
    parents = dict(catalogue.categories.frame.select("id", "parent").iter_rows())
    seeds = dict(_given_seeds(catalogue)["target"].value_counts().iter_rows())
    return [
        Category(node, parents[node.id], seeds.get(node.id, 0))
        for node in nodes(catalogue, parents)
    ]


def lessons(catalogue: Catalogue, category: str) -> Lessons:
    snapshot, decisions = catalogue.desk.snapshot, catalogue.desk.draft.decisions
    seeds = _given_seeds(catalogue).filter(target=category).select("id", "name")
    patterns = snapshot.scan(PATTERNS).filter(category=category)
    patterns = patterns.sort("precision", "text", descending=[True, False], nulls_last=True)
    curve = snapshot.scan(LEARNING_CURVE).filter(category=category).sort("iteration")
    return Lessons(
        term_page(catalogue, category),
        [
            Seed(item, name, decisions.get(item, {}).get("status", "pending"))
            for item, name in seeds.iter_rows()
        ],
        [Pattern(*row) for row in _rows(patterns, Pattern)],
        [CurvePoint(*row) for row in _rows(curve, CurvePoint)],
    )


def _given_seeds(catalogue: Catalogue) -> pl.DataFrame:
    return catalogue.desk.items.items.frame.filter(kind="fact", iteration=0)


def _rows(table: pl.LazyFrame, shape: type) -> list[tuple]:
    return table.select(list(shape.__annotations__)).collect().rows()
