"""Terms and their neighbours, with the accepted changes and the learned facts among them."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from kb.browsing.catalogue import Catalogue
from kb.browsing.pages import Link, Links, Name, Node, Origin, Term
from kb.errors import OntogrowError
from kb.index import HIERARCHICAL
from kb.names import name_key, name_keys
from kb.schema.ontology import ROOT

LINK_COLUMNS = dict.fromkeys(["id", "name", "relation", "origin"], pl.String)


class UnknownTermError(OntogrowError):
    """An id is not that of a term."""


def nodes(catalogue: Catalogue, ids: Iterable[str]) -> list[Node]:
    """A node for each id in turn; one that is not known has no name."""
    ids, draft = list(ids), catalogue.desk.draft
    if not ids:
        return []
    terms = _by_id(draft.loaded.terms.rows(ids).select("id", "name", "ontology", "obsolete"))
    categories = _by_id(catalogue.categories.rows(ids))
    children = draft.loaded.children.counts(ids) + catalogue.user_categories.counts(ids)
    facts, seeds = catalogue.facts.counts(ids), catalogue.seed_terms.counts(ids)
    found = []
    for place, term in enumerate(ids):
        accepted, category = draft.new_term(term), categories.get(term, {})
        row = terms.get(term) or accepted or category
        found.append(
            Node(
                id=term,
                name=row.get("name"),
                origin="accepted" if accepted else "asserted",
                ontology=row.get("ontology"),
                obsolete=bool(row.get("obsolete")),
                children=int(children[place]) + len(_accepted_children(catalogue, term)),
                facts=int(facts[place]),
                is_category=bool(category),
                is_seed=bool(seeds[place]),
                mutex_group=category.get("mutex_group"),
            )
        )
    return found


def search(catalogue: Catalogue, text: str, limit: int) -> list[tuple[Node, str | None]]:
    """The terms that an id or the start of some words leads to, each with the name that matched."""
    draft, text = catalogue.desk.draft, text.strip()
    # An id may come in another case, or as the end of an IRI.
    tail = text.rpartition("/")[2]
    curie = tail if ":" in tail else tail.replace("_", ":", 1)
    hits: dict[str, str | None] = {
        term: None
        for term in (text, curie, curie.upper())
        if term in draft.loaded.terms or draft.new_term(term) or term in catalogue.categories
    }
    # The user's own terms follow the best loaded ones, and do not crowd them out.
    loaded, best = catalogue.large.search.find(text, limit).rows(), limit // 2
    for term, name in loaded[:best] + _own_matches(catalogue, text) + loaded[best:]:
        hits.setdefault(term, name)
    found = nodes(catalogue, list(hits)[:limit])
    typed = text.lower()
    found.sort(key=lambda node: (node.obsolete, (hits[node.id] or typed).lower() != typed))
    return [(node, hits[node.id]) for node in found]


def term_page(catalogue: Catalogue, term: str) -> Term:
    draft = catalogue.desk.draft
    accepted, category = draft.new_term(term), catalogue.categories.get(term)
    row = draft.loaded.terms.get(term) or accepted or category
    if row is None:
        raise UnknownTermError(f"No term has the id {term!r}.")
    loaded_names = draft.loaded.names_by_term.rows([term]).select("text", "scope").unique()
    names = [Name(text, scope, "asserted") for text, scope in sorted(loaded_names.iter_rows())]
    edges = draft.loaded.edges_from.rows([term]).select("relation", "object").unique()
    links: list[tuple[str, Origin, str]] = [(r, "asserted", o) for r, o in edges.iter_rows()]
    if row is category and row["parent"]:
        links.append(("is_a", "asserted", row["parent"]))
    for change in draft.changes_to(term):
        links += [(change["relation"], "accepted", parent) for parent in change["parents"]]
        if change["kind"] == "synonym":
            names.append(Name(change["name"], change["scope"], "accepted"))
    links.sort(key=lambda link: (link[0] != "is_a", link[0] != "part_of", link))
    return Term(
        node=nodes(catalogue, [term])[0],
        definition=row.get("definition"),
        namespace=row.get("namespace"),
        rank=row.get("rank"),
        xrefs=row.get("xrefs") or [],
        names=[name for name in names if name.scope != "label"],
        lineage=nodes(catalogue, _lineage(catalogue, term)),
        links=_links(catalogue, links),
        rivals=nodes(catalogue, catalogue.rivals(term)),
        suggestion=accepted["id"] if accepted else None,
    )


def children(
    catalogue: Catalogue, term: str, *, text: str = "", offset: int = 0, limit: int
) -> Links:
    """What is a kind or a part of a term, by name. `text` keeps the names that contain it."""
    rows = _children_by_name(catalogue, term)
    if text:
        rows = rows.filter(pl.col("name").str.contains(text.lower(), literal=True))
    return _stretch(catalogue, rows, offset, limit)


def children_around(catalogue: Catalogue, term: str, name: str, limit: int) -> Links:
    """The children next to which `name` would stand."""
    rows = _children_by_name(catalogue, term)
    place = int((rows["name"] < name.lower()).sum())
    return _stretch(catalogue, rows, max(0, min(place - limit // 2, rows.height - limit)), limit)


def instances(catalogue: Catalogue, category: str, *, offset: int = 0, limit: int) -> Links:
    """A category's learned facts, best first, without those struck out."""
    decisions = catalogue.desk.draft.decisions
    struck = [item for item, decision in decisions.items() if decision["status"] == "rejected"]
    facts = catalogue.facts.rows([category]).filter(~pl.col("id").is_in(struck))
    facts = facts.sort("confidence", "name", descending=[True, False])
    links = [
        Link("instance_of", "learned", Node(id=item, name=name, origin="learned", is_seed=is_seed))
        for item, name, is_seed in facts.select("id", "name", "is_seed").slice(offset, limit).rows()
    ]
    return Links(facts.height, offset, links)


def _own_matches(catalogue: Catalogue, text: str) -> list[tuple[str, str]]:
    """Id and name of the user's categories, then of accepted terms, newest first, that match."""
    categories = catalogue.user_categories.frame
    own = list(
        zip(categories["id"], categories["name"], name_keys(categories["name"]), strict=True)
    )
    accepted = reversed(catalogue.desk.draft.new_terms())
    own += [(term["term"], term["name"], term["name_key"]) for term in accepted]
    starts = [f" {word}" for word in name_key(text).split()]
    return [
        (term, name)
        for term, name, key in own
        if starts and all(start in f" {key}" for start in starts)
    ]


def _by_id(rows: pl.DataFrame) -> dict[str, dict[str, Any]]:
    return {row["id"]: row for row in rows.iter_rows(named=True)}


def _accepted_children(catalogue: Catalogue, term: str) -> list[dict[str, Any]]:
    changes = catalogue.desk.draft.changes_below(term)
    return [change for change in changes if change["relation"] in HIERARCHICAL]


def _children_by_name(catalogue: Catalogue, term: str) -> pl.DataFrame:
    others = [
        (change["term"], change["name"], change["relation"], "accepted")
        for change in _accepted_children(catalogue, term)
    ] + [
        (category, name, "is_a", "asserted")
        for category, name in catalogue.user_categories.rows([term]).select("id", "name").rows()
    ]
    rows = pl.DataFrame(others, schema=LINK_COLUMNS, orient="row")
    rows = rows.with_columns(pl.col("name").str.to_lowercase()).sort("name", "id")
    return catalogue.large.children_by_name(term).merge_sorted(rows, "name")


def _stretch(catalogue: Catalogue, rows: pl.DataFrame, offset: int, limit: int) -> Links:
    shown = rows.slice(offset, limit).select("relation", "origin", "id").rows()
    return Links(rows.height, offset, _links(catalogue, shown))


def _links(catalogue: Catalogue, links: list[tuple[str, Origin, str]]) -> list[Link]:
    ends = nodes(catalogue, (end for _, _, end in links))
    return [
        Link(relation, origin, end) for (relation, origin, _), end in zip(links, ends, strict=True)
    ]


def _lineage(catalogue: Catalogue, term: str) -> list[str]:
    """One way down from the top to the term's parent."""
    path = [term]
    while parents := [p for p in catalogue.desk.draft.parents(path[-1:]) if p not in (*path, ROOT)]:
        path.append(parents[0])
    return list(reversed(path[1:]))
