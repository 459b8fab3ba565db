"""The queue of suggestions and facts, and all that is known about one of them."""

import re
from typing import Any
from urllib.parse import quote

import polars as pl

from kb.browsing.catalogue import Catalogue
from kb.browsing.pages import Entry, Evidence, Item, Kind, Links, Queue, Status
from kb.browsing.terms import UnknownTermError, children_around, nodes, term_page
from kb.decisions.edits import as_suggested, targets
from kb.decisions.session import UnknownItemError
from kb.decisions.store import Decision
from kb.schema.ontology import ROOT

SIBLINGS = 8
PAPER_ADDRESSES = {
    r"(?:PMID|MED|pubmed):(\d+)": "https://pubmed.ncbi.nlm.nih.gov/{}/",
    r"(?:PMCID:|PMC:)?(PMC\d+)": "https://europepmc.org/article/PMC/{}",
    r"(?:doi:)?(10\.\d{4,9}/\S+)": "https://doi.org/{}",
}


def paper_address(document: str) -> str | None:
    """Where a published document can be read. A bare number may be a patient's, so it has none.

    >>> paper_address("PMID:7"), paper_address("7")
    ('https://pubmed.ncbi.nlm.nih.gov/7/', None)
    """
    for pattern, address in PAPER_ADDRESSES.items():
        if found := re.fullmatch(pattern, document, re.IGNORECASE):
            return address.format(quote(found[1]))
    return None


def queue(
    catalogue: Catalogue,
    *,
    status: Status | None,
    kind: Kind | None,
    ontology: str | None,
    method: str | None,
    branch: str | None,
    text: str | None,
    offset: int,
    limit: int,
) -> Queue:
    rows = _rows(catalogue)
    rows = rows.filter(kind=kind) if kind else rows.filter(pl.col("kind") != "fact")
    if ontology:
        rows = rows.filter(ontology=ontology)
    if method:
        rows = rows.filter(pl.col("methods").list.contains(method))
    if text:
        name = pl.col("name").str.to_lowercase()
        rows = rows.filter(name.str.contains(text.strip().lower(), literal=True))
    if branch:
        within = catalogue.large.hierarchy.ancestors(rows["target"], among=[branch])["term"]
        rows = rows.filter(pl.col("target").is_in([branch, *within]))
    counts = dict(rows["status"].value_counts().sort("status").iter_rows())
    if status:
        rows = rows.filter(status=status)
    return Queue(rows.height, counts, entries(catalogue, rows["id"].slice(offset, limit).to_list()))


def entries(catalogue: Catalogue, ids: list[str]) -> list[Entry]:
    stored = {row["id"]: row for row in catalogue.desk.items.items.rows(ids).iter_rows(named=True)}
    states = [_state(catalogue, item, stored.get(item)) for item in ids]
    ends = {node.id: node for node in nodes(catalogue, {t for s in states for t in targets(s)})}
    return [
        Entry(
            **{name: state[name] for name in ("id", "kind", "status", "name", "ontology")},
            relation=state["relation"],
            targets=[ends[term] for term in targets(state)],
            score=stored.get(state["id"], {}).get("score"),
            reviewer=state.get("reviewer"),
        )
        for state in states
    ]


def item_page(catalogue: Catalogue, item: str) -> Item:
    stored = catalogue.desk.items.items.get(item)
    state = _state(catalogue, item, stored)
    (entry,) = entries(catalogue, [item])
    stored = stored or {}
    try:
        place = term_page(catalogue, entry.targets[0].id)
        siblings = children_around(catalogue, place.node.id, entry.name, SIBLINGS)
    except UnknownTermError:  # its ontology has been replaced or removed since
        place, siblings = None, Links(0, 0, [])
    parents = catalogue.desk.draft.parents([state["term"]]) if entry.kind == "edge" else []
    return Item(
        entry=entry,
        **{
            name: state.get(name)
            for name in ("term", "scope", "definition", "reason", "decided_at")
        },
        defining_sentence=stored.get("definition"),
        mentions=stored.get("mentions"),
        documents=stored.get("documents"),
        methods=state["methods"] or [],
        known_parents=nodes(catalogue, (p for p in parents if p not in (ROOT, *targets(state)))),
        alternatives=nodes(catalogue, stored.get("alternatives") or []),
        elsewhere=nodes(catalogue, stored.get("elsewhere") or []),
        obsolete=nodes(catalogue, filter(None, [stored.get("obsolete")])),
        evidence=_evidence(catalogue, item),
        place=place,
        siblings=siblings,
    )


def _state(catalogue: Catalogue, item: str, stored: dict[str, Any] | None) -> Decision:
    if decision := catalogue.desk.draft.decisions.get(item):
        return decision
    if stored is None:
        raise UnknownItemError(f"No suggestion or fact has the id {item!r}.")
    return as_suggested(stored) | {"status": "pending"}


def _rows(catalogue: Catalogue) -> pl.DataFrame:
    """Every item as it stands, best first; then the decisions that have outlived their item."""
    shared = ["id", "kind", "ontology", "name", "status"]
    items = catalogue.desk.items.items.frame.with_columns(status=pl.lit("pending"))
    # A seed that was given is nothing to review, though it can be struck out.
    items = items.filter(pl.col("iteration").ne_missing(0)).select(*shared, "target", "methods")
    decisions = catalogue.desk.draft.decisions.values()
    cells = {name: [decision[name] for decision in decisions] for name in shared}
    cells["target"] = [d["parents"][0] if d["kind"] == "term" else d["term"] for d in decisions]
    decided = pl.DataFrame(cells, schema=dict.fromkeys(cells, pl.String))
    outlived = decided.join(items, on="id", how="anti", maintain_order="left")
    return pl.concat([items.update(decided, on="id"), outlived], how="diagonal")


def _evidence(catalogue: Catalogue, item: str) -> list[Evidence]:
    rows = catalogue.desk.items.evidence.rows([item]).drop("subject")
    titles = dict(catalogue.documents.rows(rows["document"]).select("id", "title").iter_rows())
    return [
        Evidence(**row, title=titles.get(row["document"]), url=paper_address(row["document"]))
        for row in rows.iter_rows(named=True)
    ]
