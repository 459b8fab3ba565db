"""Identifiers for accepted terms: from the curator's range, and provisional until there is one."""

from collections.abc import Container

from kb.decisions.store import Ledger
from kb.errors import OntogrowError

PROVISIONAL = ":NEW"


class Minter:
    """Gives each item one id for good. An id goes to no other item, even after an undo."""

    def __init__(self, ledger: Ledger, loaded: Container[str]) -> None:
        self._ledger = ledger
        self._loaded = loaded  # obsolete ids too: old annotations still point at them
        self._ranges: dict[str, dict] = ledger.setting("ranges", {})

    def term_id(self, item: str, prefix: str) -> str:
        held = self._ledger.id_given_to(item)
        if held and held not in self._loaded and not self._is_outdated(held, prefix):
            return held
        provisional = {"stem": prefix + PROVISIONAL, "digits": 7, "first": 1, "last": 10**7 - 1}
        allowed = self._ranges.get(prefix, provisional)
        counter = f"next {allowed['stem']}"
        for number in range(self._ledger.setting(counter, allowed["first"]), allowed["last"] + 1):
            curie = f"{allowed['stem']}{number:0{allowed['digits']}d}"
            if curie not in self._loaded and self._ledger.give_id(item, curie):
                self._ledger.set(counter, number + 1)
                return curie
        raise OntogrowError(
            f"No {prefix} id is free from {allowed['first']} to {allowed['last']}. "
            "Ask the ontology's editors for a new range, and set it with `review ids`."
        )

    def set_range(self, stem: str, numbers: range, *, digits: int, keep: Container[str]) -> None:
        """Set a prefix's range, and move into it the provisional ids of all items but `keep`."""
        prefix, first, last = stem.partition(":")[0], numbers[0], numbers[-1]
        self._ranges[prefix] = {"stem": stem, "digits": digits, "first": first, "last": last}
        self._ledger.set("ranges", self._ranges)
        self._ledger.set(f"next {stem}", first)
        new_ids = {
            decision["term"]: self.term_id(decision["id"], prefix)
            for decision in self._ledger.not_undone()
            if decision["kind"] == "term"
            and decision["id"] not in keep
            and self._is_outdated(decision["term"] or "", prefix)
        }
        self._ledger.rename_terms(new_ids)

    def _is_outdated(self, term: str, prefix: str) -> bool:
        return term.startswith(prefix + PROVISIONAL) and prefix in self._ranges
