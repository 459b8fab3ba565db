"""The graph's upper layer: documents, facts, suggestions, and what the curator made of them."""

import polars as pl

from kb.decisions import added_edges, added_names, standing_facts, unreleased, with_status
from kb.folder import Snapshot
from kb.graph.drawing import Layer, Link, flagged, indexable, term_links
from kb.names import name_keys
from kb.schema import RUNS
from kb.schema.corpus import DOCUMENTS
from kb.schema.facts import (
    FACT_EVIDENCE,
    FACT_RELATIONS,
    PATTERNS,
    SEED_TERMS,
    USER_CATEGORIES,
    USER_EXCLUSIONS,
)
from kb.schema.ontology import CATEGORIES, EXCLUSIONS, MERGE, NAMES, ROOT, TERMS
from kb.schema.suggestions import SUGGESTION_EVIDENCE, SUGGESTIONS

# Stands as the `ontology` of a user's categories, and of accepted names and edges.
USER = "user"


def grown_layer(snapshot: Snapshot) -> Layer:
    layer = _vocabulary(snapshot)
    _add_findings(layer, snapshot)
    layer.nodes["Run"] = snapshot.table(RUNS)
    _drop_loose_links(layer, snapshot)
    return layer


def _vocabulary(snapshot: Snapshot) -> Layer:
    """A user's categories, and the accepted terms, synonyms and edges."""
    accepted, own = unreleased(snapshot), snapshot.table(USER_CATEGORIES)
    seeds = snapshot.table(SEED_TERMS)["term"].unique().sort()
    loaded = _loaded(snapshot, pl.concat([own["id"], seeds]))
    unlisted = own.filter(~pl.col("id").is_in(loaded.implode()))
    categories = pl.concat([own, snapshot.table(CATEGORIES)]).unique("id", keep="first")
    names = _names(unlisted, accepted)
    return Layer(
        nodes={
            "Term": flagged(_terms(snapshot, unlisted, accepted), categories, seeds),
            "Name": _new_keys(snapshot, names["key"]),
        },
        links=term_links(_edges(unlisted, accepted), names, _exclusions(snapshot)),
        flags=flagged(loaded.to_frame(), categories, seeds),
    )


def _terms(snapshot: Snapshot, categories: pl.DataFrame, accepted: pl.DataFrame) -> pl.DataFrame:
    root = pl.DataFrame({"id": [ROOT], "name": "root", "ontology": MERGE})
    parts = [
        TERMS.empty(),
        root.clear() if TERMS.name in snapshot.files else root,
        categories.select("id", "name", ontology=pl.lit(USER)),
        accepted.filter(kind="term").select("name", "definition", "ontology", id="term"),
    ]
    return pl.concat(parts, how="diagonal").with_columns(
        indexable("name"), pl.col("xrefs").fill_null([]), obsolete=False
    )


def _names(categories: pl.DataFrame, accepted: pl.DataFrame) -> pl.DataFrame:
    labels = categories.select(
        term="id", text="name", scope=pl.lit("label"), key=name_keys(categories["name"])
    )
    names = pl.concat([labels, added_names(accepted)])
    return names.with_columns(indexable("key"), ontology=pl.lit(USER))


def _new_keys(snapshot: Snapshot, keys: pl.Series) -> pl.DataFrame:
    """Those for which the layer below has no node."""
    wanted = keys.unique().to_frame("key")
    if wanted.is_empty():
        return wanted
    known = snapshot.scan(NAMES).select(indexable("key"))
    known = known.filter(pl.col("key").is_in(keys.implode()))
    return wanted.join(known.collect(), on="key", how="anti")


def _edges(categories: pl.DataFrame, accepted: pl.DataFrame) -> pl.DataFrame:
    def is_a(rows: pl.DataFrame, parent: pl.Expr) -> pl.DataFrame:
        return rows.select(subject="id", relation=pl.lit("is_a"), object=parent)

    edges = added_edges(accepted)
    new_terms = accepted.filter(kind="term").select(id="term")
    orphans = new_terms.join(edges.filter(relation="is_a").select(id="subject"), "id", "anti")
    parts = [is_a(categories, pl.col("parent").fill_null(ROOT)), edges, is_a(orphans, pl.lit(ROOT))]
    return pl.concat(parts).unique(maintain_order=True).with_columns(ontology=pl.lit(USER))


def _exclusions(snapshot: Snapshot) -> pl.DataFrame:
    return (
        snapshot.table(USER_EXCLUSIONS)
        .select(category=pl.min_horizontal(pl.all()), rival=pl.max_horizontal(pl.all()))
        .unique(maintain_order=True)
        .join(snapshot.table(EXCLUSIONS), on=["category", "rival"], how="anti")
    )


def _add_findings(layer: Layer, snapshot: Snapshot) -> None:
    facts = standing_facts(snapshot)
    suggestions = with_status(snapshot.table(SUGGESTIONS), snapshot)
    patterns = snapshot.table(PATTERNS).with_columns(id=pl.format("{} {}", "category", "text"))
    patterns = patterns.unique("id", keep="first", maintain_order=True)
    fact_evidence = _numbered(snapshot.table(FACT_EVIDENCE), facts)
    suggestion_evidence = _numbered(snapshot.table(SUGGESTION_EVIDENCE), suggestions)
    evidence = pl.concat([fact_evidence, suggestion_evidence])
    role = pl.col("kind").replace({"term": "parent", "synonym": "term", "edge": "subject"})
    targets = [
        suggestions.select("id", term="target", role=role),
        suggestions.select("id", term="object", role=pl.lit("object")),
    ]
    documents = snapshot.scan(DOCUMENTS).select("id", "title").collect()

    layer.nodes |= {
        "Document": documents.unique("id", keep="first", maintain_order=True),
        "Instance": facts.select(
            "id", "name", "key", "confidence", "pmi", "iteration", "is_seed", "status"
        ),
        "Suggestion": suggestions.select(
            "id", "kind", "name", "key", "ontology", "relation", "score", "status"
        ),
        "Evidence": evidence.select("id", "method", "pattern", "sentence"),
        "Pattern": patterns.select("id", "text", "precision", "iteration"),
    }
    layer.links |= {
        Link("Instance", "INSTANCE_OF", "Term"): facts.select("id", "category"),
        Link("Instance", "RELATED_TO", "Instance"): snapshot.table(FACT_RELATIONS).select(
            "subject", "object", "relation", "confidence"
        ),
        Link("Suggestion", "TARGETS", "Term"): pl.concat(targets),
        Link("Instance", "SUPPORTED_BY", "Evidence"): fact_evidence.select("subject", "id"),
        Link("Suggestion", "SUPPORTED_BY", "Evidence"): suggestion_evidence.select("subject", "id"),
        Link("Evidence", "IN_DOCUMENT", "Document"): evidence.select("id", "document"),
        Link("Pattern", "PREDICTS", "Term"): patterns.select("id", "category"),
    }


def _numbered(evidence: pl.DataFrame, subjects: pl.DataFrame) -> pl.DataFrame:
    place = pl.int_range(1, pl.len() + 1).over("subject")
    return evidence.filter(pl.col("subject").is_in(subjects["id"].implode())).with_columns(
        id=pl.format("{}#{}", "subject", place)
    )


def _drop_loose_links(layer: Layer, snapshot: Snapshot) -> None:
    """Findings outlive the terms and documents that they point at; their links do not."""
    mentioned = [
        rows.to_series(place)
        for link, rows in layer.links.items()
        for place, label in enumerate((link.start, link.end))
        if label == "Term"
    ]
    keys = {label: rows.to_series() for label, rows in layer.nodes.items()}
    keys["Term"] = pl.concat([keys["Term"], _loaded(snapshot, pl.concat(mentioned))])
    keys["Name"] = layer.links[Link("Term", "HAS_NAME", "Name")]["key"]
    for link, rows in layer.links.items():
        layer.links[link] = rows.filter(
            pl.nth(0).is_in(keys[link.start].implode()), pl.nth(1).is_in(keys[link.end].implode())
        )


def _loaded(snapshot: Snapshot, ids: pl.Series) -> pl.Series:
    if ids.is_empty():
        return ids.alias("id")
    terms = snapshot.scan(TERMS).select("id")
    return terms.filter(pl.col("id").is_in(ids.implode())).collect().to_series()
