"""Which loaded ontologies a user means."""

import polars as pl

from kb.errors import OntogrowError
from kb.folder import Snapshot
from kb.schema.ontology import ONTOLOGIES, TERMS


def chosen_ontologies(snapshot: Snapshot, word: str | None) -> list[str]:
    """Those that `word` names or, without one, all. There is at least one."""
    loaded: list[str] = snapshot.table(ONTOLOGIES)["id"].to_list()
    if not loaded:
        raise OntogrowError("No ontology is loaded. Add one with `load`.")
    return ontologies_named(snapshot, word) if word else loaded


def ontologies_named(snapshot: Snapshot, word: str) -> list[str]:
    """Those with this id in any letter case, or else those whose terms have this prefix."""
    loaded: list[str] = snapshot.table(ONTOLOGIES)["id"].to_list()
    prefix = word.lower().removesuffix(":")
    chosen = [name for name in loaded if name.lower() == prefix]
    if not chosen:
        has_prefix = pl.col("id").str.to_lowercase().str.starts_with(f"{prefix}:")
        homes = snapshot.scan(TERMS).filter(has_prefix).select("ontology").unique().collect()
        chosen = [name for name in loaded if name in homes["ontology"]]
    if not chosen:
        raise OntogrowError(f"No ontology {word} is loaded. Loaded: {', '.join(loaded) or 'none'}.")
    return chosen
