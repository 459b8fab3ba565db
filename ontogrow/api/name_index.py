"""The annotator's index of a knowledge base: built when its names change, and kept in files."""

import json
from contextlib import suppress
from dataclasses import fields
from hashlib import sha256
from pathlib import Path

import polars as pl

from kb.atomic import replacing
from kb.decisions import DecisionStore, unreleased, with_status
from kb.folder import Snapshot
from kb.names import name_keys
from kb.progress import log
from kb.schema.facts import FACTS
from kb.schema.ontology import EDGES, NAMES, TERMS
from learners.annotator import INDEX_VERSION, Index, build_index

# Stands as the ontology of the names that `learn` found.
LEXICON = "lexicon"
PARTS = [field.name for field in fields(Index)]


def stored_index(snapshot: Snapshot) -> Index:
    folder = snapshot.root / "cache" / "annotator"
    version = _version(snapshot)
    paths = {part: folder / f"{version}.{part}.arrow" for part in PARTS}
    # Missing or damaged files only mean that the index is built again.
    with suppress(OSError, pl.exceptions.PolarsError):
        return Index(**{part: pl.read_ipc(path) for part, path in paths.items()})
    index = _built(snapshot)
    try:
        _keep(index, paths, folder)
    except OSError as error:
        log.warning("The index of names could not be kept for next time: %s", error)
    return index


def _version(snapshot: Snapshot) -> str:
    sources = [snapshot.files.get(table.name) for table in (TERMS, NAMES, EDGES, FACTS)]
    # Polars may hash differently in another release or on another processor.
    hashing = pl.Series(["word", "a word too long to be held inline"]).hash().to_list()
    state = [INDEX_VERSION, hashing, sources, DecisionStore(snapshot.root).revision()]
    return sha256(json.dumps(state).encode()).hexdigest()[:16]


def _keep(index: Index, paths: dict[str, Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("*.arrow"):
        stale.unlink(missing_ok=True)
    for part, path in paths.items():
        with replacing(path) as draft, draft.open("wb") as file:
            getattr(index, part).write_ipc(file)


def _built(snapshot: Snapshot) -> Index:
    """Of the loaded ontologies, the curator's accepted terms and synonyms, and the lexicon."""
    accepted = unreleased(snapshot).filter(pl.col("kind") != "edge")
    facts = with_status(snapshot.table(FACTS), snapshot).filter(pl.col("status") != "rejected")
    new_terms = pl.concat(
        [
            accepted.filter(kind="term").select("name", "ontology", id="term"),
            facts.select("name", ontology=pl.lit(LEXICON), id="id"),
        ]
    )
    new_names = pl.concat(
        [
            new_terms.select(term="id", text="name", scope=pl.lit("label")),
            accepted.filter(kind="synonym").select("term", text="name", scope="scope"),
        ]
    )
    new_names = new_names.with_columns(key=name_keys(new_names["text"]))
    terms = snapshot.scan(TERMS).drop("xrefs").collect()
    index = build_index(
        pl.concat([snapshot.table(NAMES), new_names], how="diagonal"),
        terms=pl.concat([terms, new_terms.with_columns(obsolete=False)], how="diagonal"),
        edges=snapshot.table(EDGES),
    )
    # A learned name is an instance, and the term that it gets is its category.
    return index.with_ids(facts["id"], facts["category"])
