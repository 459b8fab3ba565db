"""Decisions set against the loaded release, which may be newer than they are."""

import polars as pl

from kb.decisions.store import Decision, DecisionStore
from kb.folder import Snapshot
from kb.names import name_keys
from kb.progress import log
from kb.schema.decisions import DECISIONS
from kb.schema.facts import FACTS
from kb.schema.ontology import EDGES, EXACT_SCOPES, NAMES, TERMS

IS_CHANGE = (pl.col("status") == "accepted") & (pl.col("kind") != "fact")


def with_status(rows: pl.DataFrame, snapshot: Snapshot) -> pl.DataFrame:
    """Add `status` to suggestions or facts: pending, accepted, rejected or released."""
    statuses = against_release(snapshot).select("id", "status")
    return rows.join(statuses, on="id", how="left", maintain_order="left").with_columns(
        pl.col("status").fill_null("pending")
    )


def standing_facts(snapshot: Snapshot) -> pl.DataFrame:
    """The facts that no curator has struck out, with their `status`."""
    return with_status(snapshot.table(FACTS), snapshot).filter(pl.col("status") != "rejected")


def against_release(snapshot: Snapshot, decisions: pl.DataFrame | None = None) -> pl.DataFrame:
    """The standing decisions, in the ids of the loaded release.

    An accepted change that the release holds has the status `released`.
    """
    if decisions is None:
        decisions = DecisionStore(snapshot.root).standing()
    changes = decisions.filter(IS_CHANGE)
    if changes.is_empty():
        return decisions
    keys = name_keys(changes["name"])
    changes = changes.with_columns(key=keys)  # the edited name is the one to look for
    names = snapshot.scan(NAMES).filter(pl.col("key").is_in(keys.implode())).collect()
    adopted = _adopted_terms(snapshot, changes, names)
    new_ids = _replacements(snapshot, _mentioned(changes)) | adopted
    in_new_ids = (
        pl.col("term").replace(new_ids),
        pl.col("parents").list.eval(pl.element().replace(new_ids)).list.unique(maintain_order=True),
    )
    terms = changes.filter(pl.col("kind") == "term", pl.col("term").is_in(list(adopted)))
    changes = changes.with_columns(in_new_ids)
    synonyms = changes.filter(kind="synonym").join(names, on=["term", "key"], how="semi")
    released = [*terms["id"], *synonyms["id"], *_asserted_edges(snapshot, changes)]
    return decisions.with_columns(
        *in_new_ids,
        status=pl.when(pl.col("id").is_in(released)).then(pl.lit("released")).otherwise("status"),
    )


def resolved(snapshot: Snapshot, decisions: list[Decision]) -> dict[str, Decision]:
    """`against_release` for a list of decisions, by item."""
    rows = against_release(snapshot, pl.DataFrame(decisions, schema=DECISIONS.columns))
    return {row["id"]: row for row in rows.iter_rows(named=True)}


def unreleased(snapshot: Snapshot, *, warn: bool = False) -> pl.DataFrame:
    """The accepted terms, synonyms and edges that the loaded release lacks, as DECISIONS.

    A link to a term that the release has dropped without a replacement is left out, and so is a
    synonym or an edge that has nothing left to hold on to. `warn` names each of them.
    """
    decisions = against_release(snapshot)
    if warn:
        _warn_of_other_names(snapshot, decisions.filter(status="released", kind="term"))
    changes = decisions.filter(IS_CHANGE)
    if changes.is_empty():
        return changes
    known = _terms(snapshot, _mentioned(changes))
    living = {*known.filter(~pl.col("obsolete"))["id"], *changes.filter(kind="term")["term"]}
    kept = []
    for change in changes.iter_rows(named=True):
        lost = [term for term in (change["term"], *change["parents"]) if term not in living]
        if lost and warn:
            log.warning(
                "The accepted %s %r refers to %s, which is obsolete or no longer loaded. "
                "That link is left out; accept %s again with another term.",
                *(change["kind"], change["name"], ", ".join(lost), change["id"]),
            )
        parents = [term for term in change["parents"] if term in living]
        if change["term"] in living and (parents or change["kind"] != "edge"):
            kept.append(change | {"parents": parents})
    return pl.DataFrame(kept, schema=DECISIONS.columns)


def added_names(changes: pl.DataFrame) -> pl.DataFrame:
    """The labels and synonyms among accepted changes, as `term`, `text`, `scope` and `key`."""
    names = changes.filter(pl.col("kind") != "edge")
    return names.select(
        "term",
        text="name",
        scope=pl.col("scope").fill_null("label"),
        key=name_keys(names["name"]),
    )


def added_edges(changes: pl.DataFrame) -> pl.DataFrame:
    """The links among accepted changes, as `subject`, `relation` and `object`."""
    links = changes.select(subject="term", relation="relation", object="parents")
    return links.explode("object").drop_nulls()


def _warn_of_other_names(snapshot: Snapshot, released: pl.DataFrame) -> None:
    """An editor may have renamed the term, or given its id to another. Only a person can tell."""
    if released.is_empty():
        return
    names = snapshot.scan(NAMES).filter(pl.col("term").is_in(released["term"].implode())).collect()
    renamed = released.join(
        names, left_on=["term", "name_key"], right_on=["term", "key"], how="anti"
    )
    labels = dict(names.filter(scope="label").select("term", "text").iter_rows())
    for item, name, term in renamed.select("id", "name", "term").sort("id").iter_rows():
        log.warning(
            "The accepted term %r is not exported, because the release has its id %s, as %r. "
            "If that is another term, accept %s again for a new id.",
            *(name, term, labels.get(term), item),
        )


def _mentioned(changes: pl.DataFrame) -> pl.Series:
    return pl.concat([changes["term"], changes["parents"].explode()]).drop_nulls().unique()


def _terms(snapshot: Snapshot, ids: pl.Series) -> pl.DataFrame:
    terms = snapshot.scan(TERMS).select("id", "obsolete")
    return terms.filter(pl.col("id").is_in(ids.implode())).collect()


def _adopted_terms(
    snapshot: Snapshot, changes: pl.DataFrame, names: pl.DataFrame
) -> dict[str, str]:
    """The release's id for each accepted term that it holds, by the same id or the same name."""
    accepted = changes.filter(kind="term")
    namesakes = accepted.join(
        names.filter(pl.col("scope").is_in(EXACT_SCOPES)).rename({"term": "holder"}),
        on=["ontology", "key"],
    )
    known = _terms(snapshot, pl.concat([accepted["term"], namesakes["holder"]]))
    living = known.filter(~pl.col("obsolete"))["id"]
    namesakes = namesakes.filter(pl.col("holder").is_in(living.implode())).sort("holder")
    same_id = {term: term for term in set(accepted["term"]) & set(known["id"])}
    return same_id | dict(namesakes.select("term", "holder").iter_rows())


def _replacements(snapshot: Snapshot, ids: pl.Series) -> dict[str, str]:
    edges = snapshot.scan(EDGES).filter(
        pl.col("relation") == "replaced_by", pl.col("subject").is_in(ids.implode())
    )
    return dict(edges.select("subject", "object").sort("object").collect().iter_rows())


def _asserted_edges(snapshot: Snapshot, changes: pl.DataFrame) -> list[str]:
    """The ids of the accepted edges that the release asserts, to each of their parents."""
    edges = changes.filter(kind="edge")
    if edges.is_empty():
        return []
    asserted = snapshot.scan(EDGES).filter(pl.col("subject").is_in(edges["term"].implode()))
    missing = edges.explode("parents").join(
        asserted.collect(),
        left_on=["term", "relation", "parents"],
        right_on=["subject", "relation", "object"],
        how="anti",
    )
    return sorted(set(edges["id"]) - set(missing["id"]))
