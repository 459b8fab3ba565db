"""The graph's upper layer: documents, facts, suggestions, and what the curator made of them."""

import polars as pl

from kb.decisions import unreleased, with_status
from kb.folder import Snapshot
from kb.graph.drawing import Layer, Link, flagged, indexable, term_links
from kb.names import name_keys
from kb.schema import RUNS
from kb.schema.corpus import DOCUMENTS
from kb.schema.facts import (
    FACT_EVIDENCE,
    FACT_RELATIONS,
    FACTS,
    PATTERNS,
    SEED_TERMS,
    USER_CATEGORIES,
    USER_EXCLUSIONS,
)
from kb.schema.ontology import CATEGORIES, EDGES, EXCLUSIONS, MERGE, NAMES, ROOT, TERMS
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
    accepted, categories = unreleased(snapshot), snapshot.table(USER_CATEGORIES)
    seeds = snapshot.table(SEED_TERMS)["term"].unique().sort()
    named = pl.concat(
        [
            categories.select("id", "name", ontology=pl.lit(USER)),
            accepted.filter(kind="term").select("name", "definition", "ontology", id="term"),
        ],
        how="diagonal",
    ).unique("id", keep="first", maintain_order=True)
    loaded = _loaded(snapshot, pl.concat([named["id"], seeds]))
    named = named.filter(~pl.col("id").is_in(loaded.implode()))

    edges = pl.concat(
        [
            categories.join(named, on="id", how="semi").select(
                subject="id", relation=pl.lit("is_a"), object=pl.col("parent").fill_null(ROOT)
            ),
            accepted.explode("parents").select(
                subject="term", relation="relation", object="parents"
            ),
        ]
    ).drop_nulls()
    orphans = named.join(
        edges.filter(relation="is_a"), left_on="id", right_on="subject", how="anti"
    )
    to_root = orphans.select(subject="id", relation=pl.lit("is_a"), object=pl.lit(ROOT))
    edges = pl.concat([edges, to_root]).unique(maintain_order=True)
    names = pl.concat(
        [
            named.select(term="id", text="name", scope=pl.lit("label")),
            accepted.filter(kind="synonym").select("term", text="name", scope="scope"),
        ]
    ).drop_nulls("text")
    names = names.with_columns(name_keys(names["text"]), ontology=pl.lit(USER))
    names = names.with_columns(indexable("key"))
    keys = snapshot.scan(NAMES).select(indexable("key"))
    keys = keys.filter(pl.col("key").is_in(names["key"].implode()))

    if TERMS.name not in snapshot.files:
        root = pl.DataFrame({"id": [ROOT], "name": "root", "ontology": MERGE})
        named = pl.concat([root, named], how="diagonal")
    terms = pl.concat([TERMS.empty(), named], how="diagonal").with_columns(
        indexable("name"), pl.col("xrefs").fill_null([]), obsolete=False
    )
    categories = pl.concat([categories, snapshot.table(CATEGORIES)]).unique("id", keep="first")
    exclusions = (
        snapshot.table(USER_EXCLUSIONS)
        .select(category=pl.min_horizontal(pl.all()), rival=pl.max_horizontal(pl.all()))
        .unique(maintain_order=True)
        .join(snapshot.table(EXCLUSIONS), on=["category", "rival"], how="anti")
    )
    return Layer(
        nodes={
            "Term": flagged(terms, categories, seeds),
            "Name": names.select("key").unique().join(keys.collect(), on="key", how="anti"),
        },
        links=term_links(
            EDGES.conform(edges.with_columns(ontology=pl.lit(USER))), names, exclusions
        ),
        flags=flagged(loaded.to_frame(), categories, seeds),
    )


def _add_findings(layer: Layer, snapshot: Snapshot) -> None:
    facts = with_status(snapshot.table(FACTS), snapshot).filter(pl.col("status") != "rejected")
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
