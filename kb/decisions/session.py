"""A curator's actions within one transaction. Each is checked before anything is recorded."""

import re
from functools import cached_property

from kb.decisions.draft import Draft, is_change
from kb.decisions.edits import Edits, as_suggested, check, edited, plain
from kb.decisions.ids import Minter
from kb.decisions.releases import resolved
from kb.decisions.reviewers import default_reviewer, orcid_iri
from kb.decisions.store import Decision, Ledger
from kb.errors import OntogrowError
from kb.index import ItemIndex

# Two decisions that agree in these say the same, whoever made them.
SUBSTANCE = "status kind name term relation parents scope definition reason".split()


class ConflictError(OntogrowError):
    """Someone has already decided otherwise."""


class UnknownItemError(OntogrowError):
    """An id is not in the queue, or no longer."""


class Session:
    def __init__(self, ledger: Ledger, draft: Draft, items: ItemIndex) -> None:
        self._ledger, self._items, self.draft = ledger, items, draft
        self._withdrawn: dict[str, str] = {}  # the name of each new term that may be gone
        self._returned: list[str] = []  # items whose earlier decision stands again
        self._signature: dict[str, str | None] = {}

    @cached_property
    def _minter(self) -> Minter:
        return Minter(self._ledger, self.draft.loaded.terms)

    def sign(self, reviewer: str | None, orcid: str | None = None) -> None:
        """Name the reviewer of what follows. A reviewer's ORCID is remembered."""
        name = plain(reviewer, "reviewer's name") or default_reviewer()
        orcids = self._ledger.setting("orcids", {})
        if orcid:
            orcids[name] = orcid_iri(orcid.strip())
            self._ledger.set("orcids", orcids)
        self._signature = {"reviewer": name, "contributor": orcids.get(name)}

    def accept(self, item: str, edits: Edits, *, overrule: bool) -> None:
        """Accept an item. If it is accepted already, the edits add to the earlier ones."""
        decision = edited(self._start(item), edits, self.draft)
        self._record(decision | {"status": "accepted", "reason": None}, overrule)

    def reject(self, item: str, reason: str | None, *, overrule: bool) -> None:
        decision = self._start(item)
        if decision["kind"] == "term":
            decision = decision | {"term": None}
        reason = plain(reason, "reason") or decision.get("reason")
        self._record(decision | {"status": "rejected", "reason": reason}, overrule)

    def undo(self, item: str, *, overrule: bool) -> None:
        """Take back the last decision on an item. The one before it, if any, stands again."""
        last, reviewer = self._start(item), str(self._signature["reviewer"])
        if item not in self.draft.decisions:
            raise OntogrowError(f"{last['name']!r} has no decision to undo.")
        if last["reviewer"] != reviewer and not overrule:
            raise ConflictError(f"The last decision on {last['name']!r} is {last['reviewer']}'s.")
        self._withdraw(last)
        if earlier := self._ledger.undo(item, reviewer):
            (earlier,) = resolved(self.draft.loaded.snapshot, [earlier]).values()
            self._returned.append(item)
        self.draft.put(item, earlier)

    def set_range(self, first: str, last: str) -> None:
        low, high = (re.fullmatch(r"([\w.-]+:[A-Za-z_]*)(\d{1,18})", end) for end in (first, last))
        if not (low and high and low[1] == high[1] and int(low[2]) <= int(high[2])):
            raise OntogrowError(
                "Give the first and the last id of your range, as in CL:4100000 CL:4100999."
            )
        prefix = first.partition(":")[0]
        if not self.draft.loaded.terms.frame["id"].str.starts_with(f"{prefix}:").any():
            raise OntogrowError(f"No loaded term has the prefix {prefix}.")
        released = [d["id"] for d in self.draft.decisions.values() if d["status"] == "released"]
        numbers = range(int(low[2]), int(high[2]) + 1)
        self._minter.set_range(low[1], numbers, digits=len(low[2]), keep=released)

    def finish(self) -> None:
        """Refuse to end with a change that hangs from a term that is no longer accepted."""
        for item in self._returned:
            self._check_again(self.draft.decisions[item])
        for term, name in self._withdrawn.items():
            hanging = self.draft.changes_to(term) + self.draft.changes_below(term)
            if hanging and not self.draft.new_term(term):
                names = ", ".join(f"{change['name']!r} ({change['id']})" for change in hanging)
                raise OntogrowError(
                    f"Accepted changes hang from {name!r}: {names}. "
                    "Undo those too, or accept them again with another parent."
                )

    def _check_again(self, decision: Decision) -> None:
        if not is_change(decision):
            return
        self.draft.put(decision["id"], None)
        try:
            check(decision, self.draft)
        except OntogrowError as error:
            raise OntogrowError(
                f"The earlier decision on {decision['name']!r} cannot return. {error}"
            ) from None
        self.draft.put(decision["id"], decision)

    def _start(self, item: str) -> Decision:
        standing = self.draft.decisions.get(item)
        if standing and standing["status"] == "released" and self._is_adopted(standing):
            raise OntogrowError(f"{standing['name']!r} is in the loaded release; change it there.")
        if standing:
            return standing | {"term": None} if standing["status"] == "released" else standing
        found = self._items.items.get(item)
        if found is None:
            raise UnknownItemError(f"No suggestion or fact has the id {item!r}.")
        evidence = self._items.evidence.rows([item])
        return as_suggested(found) | {"documents": sorted(set(evidence["document"]))}

    def _is_adopted(self, released: Decision) -> bool:
        """False if only its id is in the release, perhaps for something else."""
        is_term = released["kind"] == "term"
        return not is_term or self.draft.has_name(released["term"], released["name_key"])

    def _record(self, decision: Decision, overrule: bool) -> None:
        item = decision["id"]
        before = self.draft.decisions.get(item)
        if before and all(before[name] == decision[name] for name in SUBSTANCE):
            return
        if before and not overrule:
            raise ConflictError(
                f"{before['reviewer']} has already {before['status']} {before['name']!r}."
            )
        if before:
            self._withdraw(before)
        try:
            if is_change(decision):
                check(decision, self.draft)
                if decision["term"] is None:
                    prefix = self.draft.loaded.prefix(decision["ontology"])
                    decision["term"] = self._minter.term_id(item, prefix)
        except OntogrowError:
            self.draft.put(item, before)
            raise
        self.draft.put(item, self._ledger.record(decision | self._signature))

    def _withdraw(self, decision: Decision) -> None:
        if is_change(decision) and decision["kind"] == "term":
            self._withdrawn[decision["term"]] = decision["name"]
        self.draft.put(decision["id"], None)
