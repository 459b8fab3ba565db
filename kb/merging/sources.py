"""Keeping what each source asserts apart, so that it can be replaced or removed."""

import filecmp
import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from kb.errors import OntogrowError
from kb.folder import Change, Snapshot
from kb.merging.categories import choose_categories, find_exclusions
from kb.merging.terms import live_hierarchy, merged_edges, merged_terms, root_edges
from kb.names import name_keys
from kb.schema import Table
from kb.schema.ontology import (
    CATEGORIES,
    EDGES,
    EXCLUSIONS,
    NAMES,
    ONTOLOGIES,
    OWN_EDGES,
    OWN_NAMES,
    OWN_TERMS,
    SOURCE_FILE,
    TERMS,
    Ontology,
    own,
)
from kb.workers import spread

# Keys are slow to make, so they are kept from one merge to the next.
KEYED_NAMES = Table(OWN_NAMES.name, OWN_NAMES.columns | {"key": pl.String})
NAMES_PER_THREAD = 2**16
# Ids are never deleted from an ontology, so another release holds most of the same ones.
RELEASE_SHARE = 0.5


@dataclass
class Loaded:
    """What loading one source did. The last four count terms, against the release before."""

    ontology: str
    version: str
    status: str  # added, replaced or unchanged
    terms: int
    added: int = 0
    removed: int = 0
    obsoleted: int = 0
    changed: int = 0


def store(change: Change, ontology: Ontology, path: Path, source: str) -> Loaded:
    """Keep an ontology's own tables and its file, in place of any other release of it."""
    listed = change.table(ONTOLOGIES)
    name = _place_for(change, listed, ontology, source)
    entry, live = own(name), ontology.terms.height - int(ontology.terms["obsolete"].sum())
    report = Loaded(name, ontology.version, "added", live, added=ontology.terms.height)
    if name in listed["id"]:
        report = Loaded(
            name, ontology.version, "replaced", live, **_changes(change, name, ontology)
        )
        is_same_file = ontology.syntax == "taxdump" or (
            entry + SOURCE_FILE in change.files
            and filecmp.cmp(path, change.path(entry + SOURCE_FILE), shallow=False)
        )
        # The same file may have read other imports this time.
        if is_same_file and not (report.added + report.removed + report.obsoleted + report.changed):
            report.status = "unchanged"
            return report

    change.remove(*change.entries(entry))
    change.put(OWN_TERMS, ontology.terms, entry)
    change.put(KEYED_NAMES, _keyed(ontology.names), entry)
    change.put(OWN_EDGES, ontology.edges, entry)
    if ontology.syntax != "taxdump":
        suffixes = re.search(r"(\.\w{1,12}){0,2}$", path.name, flags=re.ASCII)
        shutil.copyfile(path, change.new_file(entry + SOURCE_FILE, suffixes[0] if suffixes else ""))
    row = {
        "id": name,
        "version": ontology.version,
        "source": source,
        "syntax": ontology.syntax,
        "prefixes": json.dumps(ontology.prefixes, sort_keys=True),
        "terms": live,
    }
    rows = [listed.filter(pl.col("id") != name), pl.DataFrame([row], schema=ONTOLOGIES.columns)]
    change.put(ONTOLOGIES, pl.concat(rows).sort("id"))
    return report


def discard(change: Change, name: str) -> None:
    """Forget an ontology, named in any letter case."""
    listed = change.table(ONTOLOGIES)
    found = [known for known in listed["id"] if known.lower() == name.lower()]
    if not found:
        loaded = ", ".join(listed["id"]) or "none"
        raise OntogrowError(f"No ontology {name} is loaded. Loaded: {loaded}.")
    name = name if name in found else found[0]
    change.remove(*change.entries(own(name)))
    change.put(ONTOLOGIES, listed.filter(pl.col("id") != name))


def known_prefixes(stored: Snapshot) -> dict[str, str]:
    """The prefixes in use, which the next ontology must share."""
    listed = stored.table(ONTOLOGIES)["prefixes"]
    return {prefix: iri for prefixes in listed for prefix, iri in json.loads(prefixes).items()}


def clashes(prefixes: dict[str, str], known: dict[str, str]) -> bool:
    """Whether a prefix would have two namespaces, or a namespace two prefixes."""
    return any(
        (prefix == other) != (iri == other_iri)
        for prefix, iri in prefixes.items()
        for other, other_iri in known.items()
    )


def merge(change: Change) -> None:
    """Rebuild the merged tables from all the ontologies that are kept."""
    ontologies = change.table(ONTOLOGIES)["id"]
    if ontologies.is_empty():
        change.remove(*(table.name for table in (TERMS, NAMES, EDGES, CATEGORIES, EXCLUSIONS)))
        return

    def gathered(table: Table) -> pl.DataFrame:
        return pl.concat(
            change.scan(table, own(name)).with_columns(ontology=pl.lit(_family(name)))
            for name in ontologies
        ).collect()

    names, asserted = gathered(KEYED_NAMES), gathered(OWN_EDGES)
    if any(_family(name) != name for name in ontologies):  # its files may say the same thing
        names, asserted = (rows.unique(maintain_order=True) for rows in (names, asserted))
    terms = merged_terms(gathered(OWN_TERMS), asserted)
    edges = merged_edges(terms, asserted)
    hierarchy = live_hierarchy(terms, edges)
    categories = choose_categories(terms, hierarchy, **change.settings.get("categories", {}))
    change.put(TERMS, terms)
    change.put(NAMES, names)
    change.put(EDGES, pl.concat([edges, root_edges(terms, hierarchy)]))
    change.put(CATEGORIES, categories)
    change.put(EXCLUSIONS, find_exclusions(categories, names, hierarchy))


def _keyed(names: pl.DataFrame) -> pl.DataFrame:
    shares = [share["text"] for share in names.iter_slices(NAMES_PER_THREAD)] or [names["text"]]
    return names.with_columns(pl.concat(spread(name_keys, shares)))


def _place_for(stored: Snapshot, listed: pl.DataFrame, ontology: Ontology, source: str) -> str:
    """The id to keep an ontology under: that of its other release, or else a free one.

    A file that only shares the prefix, such as a module or an extension, stands beside the first.
    """
    kin = listed.filter(pl.col("id").is_in([i for i in listed["id"] if _family(i) == ontology.id]))
    for name in kin.filter(pl.col("source") == source)["id"]:
        return str(name)
    for name in kin["id"]:
        ids = stored.scan(OWN_TERMS, own(name)).select("id").collect()["id"]
        is_own = ids.str.starts_with(f"{ontology.id}:")
        ids = ids.filter(is_own) if is_own.any() else ids
        if ids.is_in(ontology.terms["id"].implode()).sum() >= RELEASE_SHARE * len(ids):
            return str(name)
    names = [ontology.id, *(f"{ontology.id}~{number + 2}" for number in range(kin.height))]
    return next(name for name in names if name not in kin["id"])


def _family(name: str) -> str:
    """The ontology that a source adds to.

    >>> _family("GO~2")
    'GO'
    """
    return re.sub(r"~\d+$", "", name)


def _changes(stored: Snapshot, name: str, new: Ontology) -> dict[str, int]:
    def differing(table: Table, rows: pl.DataFrame, column: str) -> pl.Series:
        sides = (stored.table(table, own(name)), rows)
        both = pl.concat(table.conform(side).unique() for side in sides)
        return both.filter(both.is_unique())[column]

    touched = pl.concat(
        [
            differing(OWN_TERMS, new.terms, "id"),
            differing(OWN_NAMES, new.names, "term"),
            differing(OWN_EDGES, new.edges, "subject"),
        ]
    )
    before = stored.scan(OWN_TERMS, own(name)).select("id", was_obsolete="obsolete").collect()
    kept = new.terms.join(before, on="id")
    is_obsoleted = kept["obsolete"] & ~kept["was_obsolete"]
    return {
        "added": new.terms.height - kept.height,
        "removed": before.height - kept.height,
        "obsoleted": int(is_obsoleted.sum()),
        "changed": int((kept["id"].is_in(touched.implode()) & ~is_obsoleted).sum()),
    }
