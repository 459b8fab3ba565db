"""What accepting a suggestion means, after the curator's edits, and whether it is sound."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kb.decisions.draft import Draft
from kb.decisions.store import Decision
from kb.errors import OntogrowError
from kb.index import HIERARCHICAL
from kb.names import name_key
from kb.schema.ontology import SCOPES

RELATIONS = {"isa": "is_a", "partof": "part_of", "synonym": "synonym", "other": "skos:related"}
MAX_TEXT_LENGTH = 10_000


@dataclass(frozen=True)
class Edits:
    """What a curator changes in a suggestion. None leaves a part as it is."""

    name: str | None = None
    definition: str | None = None
    parents: Sequence[str] | None = None  # for a synonym, the one term that gains it
    relation: str | None = None
    scope: str | None = None


def plain(text: str | None, what: str) -> str | None:
    """Text on one line, as every export can carry it; None if nothing is left.

    >>> plain(" tuft\\n cell ", "name")
    'tuft cell'
    """
    text = " ".join((text or "").split())
    if len(text) > MAX_TEXT_LENGTH:
        raise OntogrowError(f"The {what} is longer than {MAX_TEXT_LENGTH:,} characters.")
    if odd := re.search("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", text):
        raise OntogrowError(f"The {what} holds the control character {odd[0]!a}.")
    return text or None


def as_suggested(item: dict[str, Any]) -> Decision:
    """A suggestion or a fact in the shape of a decision. A new term has no id yet."""
    kind = item["kind"]
    parents = {"term": [item["target"]], "edge": [item["object"]]}.get(kind, [])
    return {name: item[name] for name in ("id", "kind", "ontology", "name", "key", "methods")} | {
        "name_key": item["key"],
        "term": None if kind == "term" else item["target"],
        "relation": "instance_of" if kind == "fact" else item["relation"],
        "parents": parents,
        "scope": (item["scope"] or "exact") if kind == "synonym" else None,
        "definition": None,
    }


def targets(decision: Decision) -> list[str]:
    """The terms that an edit of `parents` replaces."""
    return [decision["term"]] if decision["kind"] in ("synonym", "fact") else decision["parents"]


def edited(start: Decision, edits: Edits, draft: Draft) -> Decision:
    if start["kind"] == "fact":
        if edits != Edits():
            raise OntogrowError("A fact is confirmed or struck out as it is; it takes no edits.")
        return start
    relation = start["relation"] if edits.relation is None else _relation(edits.relation)
    ontology = start["ontology"]
    references = targets(start) if edits.parents is None else edits.parents
    terms = list(dict.fromkeys(draft.resolve(term.strip(), ontology) for term in references))
    if not terms:
        raise OntogrowError("Name at least one parent, or the term that gains the synonym.")
    if edits.scope and relation != "synonym":
        raise OntogrowError("Only a synonym has a scope.")
    if edits.definition and (start["kind"] == "edge" or relation == "synonym"):
        raise OntogrowError("Only a new term takes a definition.")
    if start["kind"] == "edge":
        if relation == "synonym" or edits.name not in (None, start["name"]):
            raise OntogrowError("An edge links two known terms: edit its relation or its parents.")
        return start | {"relation": relation, "parents": terms}
    result = start | {"relation": relation} | _naming(start, edits.name)
    if relation == "synonym":
        return result | _as_synonym(start, edits.scope, terms, draft)
    return result | _as_term(start, edits.definition, terms)


def _as_term(start: Decision, definition: str | None, parents: list[str]) -> Decision:
    return {
        "kind": "term",
        "term": start["term"] if start["kind"] == "term" else None,
        "parents": parents,
        "scope": None,
        "definition": plain(
            start["definition"] if definition is None else definition, "definition"
        ),
    }


def _as_synonym(start: Decision, scope: str | None, terms: list[str], draft: Draft) -> Decision:
    if len(terms) > 1:
        raise OntogrowError("A synonym belongs to one term.")
    scope = scope or start["scope"] or "exact"
    if scope.lower() not in SCOPES:
        raise OntogrowError(f"The scope {scope!r} is not one of {', '.join(SCOPES)}.")
    return {
        "kind": "synonym",
        "ontology": draft.home(terms[0], start["ontology"]),
        "term": terms[0],
        "parents": [],
        "scope": scope.lower(),
        "definition": None,
    }


def check(change: Decision, draft: Draft) -> None:
    """Refuse a change that repeats what the draft holds, or closes a cycle in it."""
    term, name, key = change["term"], change["name"], change["name_key"]
    if change["kind"] == "term" and (holders := draft.named(key, change["ontology"])):
        raise OntogrowError(f"{name!r} is already a name of {draft.describe(holders[0])}.")
    if change["kind"] != "term":
        draft.resolve(term, change["ontology"])
    if change["kind"] == "synonym" and draft.has_name(term, key):
        raise OntogrowError(f"{name!r} is already a name of {draft.describe(term)}.")
    for parent in change["parents"]:
        if term and change["relation"] in HIERARCHICAL and draft.is_within(parent, term):
            raise OntogrowError(
                f"That would make a cycle: {draft.describe(parent)} lies within {name!r}."
            )
        draft.resolve(parent, change["ontology"])
        if change["kind"] == "edge" and _has_edge(draft, term, change["relation"], parent):
            raise OntogrowError(f"{name!r} already has that link to {draft.describe(parent)}.")


def _has_edge(draft: Draft, term: str, relation: str, parent: str) -> bool:
    asserted = draft.loaded.edges_from.rows([term]).filter(relation=relation, object=parent)
    accepted = (c for c in draft.changes_to(term) if c["relation"] == relation)
    return not asserted.is_empty() or any(parent in change["parents"] for change in accepted)


def _naming(start: Decision, name: str | None) -> dict[str, str]:
    if name in (None, start["name"]):
        return {}
    name = plain(name, "name") or ""
    if not (key := name_key(name)):
        raise OntogrowError("A name needs a letter or a digit.")
    return {"name": name, "name_key": key}


def _relation(text: str) -> str:
    if known := RELATIONS.get(re.sub(r"[\s_-]", "", text.lower())):
        return known
    if re.fullmatch(r"[A-Za-z][\w.]*:[\w.-]+", text, re.ASCII):
        return text
    raise OntogrowError(
        f"The relation {text!r} is not is_a, part_of, synonym, other or an id such as RO:0002202."
    )
