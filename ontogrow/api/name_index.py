"""The annotator's index of a knowledge base: built when its names change, and kept in files."""

import json
from contextlib import suppress
from dataclasses import fields
from hashlib import sha256
from pathlib import Path

import polars as pl
import pyarrow as pa

from kb.atomic import replacing
from kb.columns import hashing
from kb.decisions import DecisionStore, added_names, standing_facts, unreleased
from kb.folder import Snapshot
from kb.names import name_keys
from kb.progress import log
from kb.schema.facts import FACTS, USER_CATEGORIES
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
    with suppress(OSError, pa.ArrowException):
        return Index(**{part: _mapped(path) for part, path in paths.items()})
    index = _built(snapshot)
    try:
        _keep(index, paths, folder)
    except OSError as error:
        log.warning("The index of names could not be kept for next time: %s", error)
    return index


def _version(snapshot: Snapshot) -> str:
    sources = [snapshot.files.get(table.name) for table in (TERMS, NAMES, EDGES, FACTS)]
    state = [INDEX_VERSION, hashing(), sources, DecisionStore(snapshot.root).revision()]
    return sha256(json.dumps(state).encode()).hexdigest()[:16]


def _keep(index: Index, paths: dict[str, Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("*.arrow"):
        stale.unlink(missing_ok=True)
    for part, path in paths.items():
        with replacing(path) as draft, draft.open("wb") as file:
            table = getattr(index, part).rechunk().to_arrow(compat_level=pl.CompatLevel.newest())
            with pa.ipc.new_file(file, table.schema) as writer:
                writer.write_table(table)


def _mapped(path: Path) -> pl.DataFrame:
    """Mapped and not read, so that a short text costs only the pages that it touches."""
    return pl.DataFrame(pa.ipc.open_file(pa.memory_map(str(path))).read_all())


def _built(snapshot: Snapshot) -> Index:
    """Of the loaded ontologies, the curator's accepted terms and synonyms, and the lexicon."""
    accepted, facts = unreleased(snapshot), standing_facts(snapshot)
    new_terms = pl.concat(
        [
            accepted.filter(kind="term").select("name", "ontology", id="term"),
            facts.select("name", ontology=pl.lit(LEXICON), id="id"),
        ]
    )
    learned = facts.select(
        term="id", text="name", scope=pl.lit("label"), key=name_keys(facts["name"])
    )
    new_names = pl.concat([added_names(accepted), learned])
    terms = snapshot.scan(TERMS).drop("xrefs").collect()
    # A category's name is a clue to its instances, though not itself looked for.
    categories = snapshot.table(USER_CATEGORIES).select("id", "name", ontology=pl.lit(LEXICON))
    new_terms = pl.concat([new_terms, categories], how="diagonal")
    instances = facts.select(subject="id", relation=pl.lit("instance_of"), object="category")
    index = build_index(
        pl.concat([snapshot.table(NAMES), new_names], how="diagonal"),
        terms=pl.concat([terms, new_terms.with_columns(obsolete=False)], how="diagonal"),
        edges=pl.concat([snapshot.table(EDGES), instances], how="diagonal"),
    )
    # A learned name is an instance, and the term that it gets is its category.
    return index.with_ids(facts["id"], facts["category"])
