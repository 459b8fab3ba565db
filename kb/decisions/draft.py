"""The next release as the decisions would make it: the loaded terms, and the accepted changes."""

from collections import defaultdict
from collections.abc import Iterable

import polars as pl

from kb.decisions.store import Decision
from kb.errors import OntogrowError
from kb.index import HIERARCHICAL, TermIndex
from kb.names import name_key
from kb.schema.ontology import EXACT_SCOPES, ROOT


def is_change(decision: Decision) -> bool:
    return decision["status"] == "accepted" and decision["kind"] != "fact"


class Draft:
    def __init__(self, loaded: TermIndex, decisions: dict[str, Decision]) -> None:
        self.loaded = loaded
        self.decisions = decisions
        # Accepted changes, each group by item id: by the term that they make or add to, by the
        # terms that they link to, and by the key of the name that they add.
        self._by_term: defaultdict[str, dict[str, Decision]] = defaultdict(dict)
        self._by_parent: defaultdict[str, dict[str, Decision]] = defaultdict(dict)
        self._by_key: defaultdict[str, dict[str, Decision]] = defaultdict(dict)
        for decision in decisions.values():
            self._enter(decision)

    def put(self, item: str, decision: Decision | None) -> None:
        """Replace the decision on an item, or take it away."""
        if before := self.decisions.pop(item, None):
            for group in self._groups(before):
                del group[item]
        if decision:
            self.decisions[item] = decision
            self._enter(decision)

    def changes_to(self, term: str) -> list[Decision]:
        return list(self._by_term.get(term, {}).values())

    def changes_below(self, term: str) -> list[Decision]:
        return list(self._by_parent.get(term, {}).values())

    def new_term(self, term: str) -> Decision | None:
        return next((change for change in self.changes_to(term) if change["kind"] == "term"), None)

    def new_terms(self) -> list[Decision]:
        return [d for d in self.decisions.values() if is_change(d) and d["kind"] == "term"]

    def label(self, term: str) -> str | None:
        found = self.new_term(term) or self.loaded.terms.get(term)
        return found["name"] if found else None

    def home(self, term: str, preferred: str) -> str:
        """The ontology in which a change to `term` belongs: `preferred`, if that has the term."""
        if preferred in self.loaded.names_by_term.rows([term])["ontology"]:
            return preferred
        return str((self.new_term(term) or self.loaded.terms.get(term) or {})["ontology"])

    def describe(self, term: str) -> str:
        label = self.label(term)
        return f"{term} ({label})" if label else term

    def parents(self, terms: Iterable[str]) -> list[str]:
        """What any of `terms` is a kind of, and then what it is a part of."""
        terms = list(terms)
        edges = sorted(self.loaded.edges_from.rows(terms, ["relation", "object"]).rows())
        asserted = [parent for relation, parent in edges if relation in HIERARCHICAL]
        changes = (change for term in terms for change in self.changes_to(term))
        accepted = [p for c in changes if c["relation"] in HIERARCHICAL for p in c["parents"]]
        return list(dict.fromkeys(asserted + accepted))

    def is_within(self, term: str, branch: str) -> bool:
        level, seen = {term}, {term}
        while level and branch not in level:
            level = set(self.parents(level)) - seen
            seen |= level
        return bool(level)

    def named(self, key: str, ontology: str) -> list[str]:
        """The living terms of an ontology whose label or exact synonym has this key."""
        names = self.loaded.names_by_key.rows([key]).filter(
            pl.col("ontology") == ontology, pl.col("scope").is_in(EXACT_SCOPES)
        )
        terms = self.loaded.terms.rows(names["term"]).filter(~pl.col("obsolete"))["id"]
        accepted = [
            change["term"]
            for change in self._by_key.get(key, {}).values()
            if change["ontology"] == ontology and change["scope"] in (None, "exact")
        ]
        return sorted({*terms, *accepted})

    def has_name(self, term: str, key: str) -> bool:
        accepted = {change["term"] for change in self._by_key.get(key, {}).values()}
        return term in accepted or term in self.loaded.names_by_key.rows([key])["term"]

    def resolve(self, reference: str, ontology: str) -> str:
        """The living term that a curator means by an id, a name or an accepted suggestion's id."""
        decision = self.decisions.get(reference)
        if decision and decision["kind"] == "term" and decision["term"]:
            return str(decision["term"])
        if self.new_term(reference):
            return reference
        if reference != ROOT and (term := self.loaded.terms.get(reference)):
            if term["obsolete"]:
                successors = self.loaded.edges_from.rows([reference]).filter(relation="replaced_by")
                hint = "".join(f" Use {self.describe(other)}." for other in successors["object"])
                raise OntogrowError(f"{self.describe(reference)} is obsolete.{hint}")
            return reference
        terms = self.named(name_key(reference), ontology)
        if len(terms) > 1:
            choices = " or ".join(map(self.describe, terms))
            raise OntogrowError(f"{reference!r} may mean {choices}. Give the id.")
        if not terms:
            raise OntogrowError(f"No loaded or accepted term has the id or name {reference!r}.")
        return terms[0]

    def _enter(self, decision: Decision) -> None:
        for group in self._groups(decision):
            group[decision["id"]] = decision

    def _groups(self, decision: Decision) -> list[dict[str, Decision]]:
        if not is_change(decision):
            return []
        groups = [self._by_term[decision["term"]]]
        groups += [self._by_parent[parent] for parent in decision["parents"]]
        if decision["kind"] != "edge":
            groups.append(self._by_key[decision["name_key"]])
        return groups
