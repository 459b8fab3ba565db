"""Identifiers for accepted terms: from the curator's range, and provisional until there is one."""

from collections.abc import Container
from itertools import count

from kb.decisions.store import Ledger
from kb.errors import OntogrowError

PROVISIONAL = ":NEW"


class Minter:
    """Gives each item one id for good. An id is never given again, even after an undo."""

    def __init__(self, ledger: Ledger, loaded: Container[str]) -> None:
        self._ledger = ledger
        self._loaded = loaded  # obsolete ids too: old annotations still point at them
        self._given: dict[str, str] = ledger.setting("ids", {})
        self._ranges: dict[str, dict] = ledger.setting("ranges", {})
        # The next number to try, for each stem such as "CL:" or "CL:NEW".
        self._next: dict[str, int] = ledger.setting("next_numbers", {})

    def term_id(self, item: str, ontology: str) -> str:
        held = self._given.get(item)
        if held is None or (PROVISIONAL in held and ontology in self._ranges):
            self._given[item] = self._mint(ontology)
        return self._given[item]

    def set_range(self, ontology: str, first: int, last: int, *, stem: str, digits: int) -> None:
        """Set an ontology's range, and move its provisional ids into it."""
        self._ranges[ontology] = {"first": first, "last": last, "stem": stem, "digits": digits}
        self._next[stem] = first
        new_ids = {
            decision["term"]: self.term_id(item, ontology)
            for item, decision in self._ledger.standing().items()
            if decision["ontology"] == ontology
            and decision["kind"] == "term"
            and PROVISIONAL in (decision["term"] or "")
            and decision["term"] not in self._loaded
        }
        self._ledger.rename_terms(new_ids)

    def save(self) -> None:
        self._ledger.set("ids", self._given)
        self._ledger.set("ranges", self._ranges)
        self._ledger.set("next_numbers", self._next)

    def _mint(self, ontology: str) -> str:
        allowed = self._ranges.get(ontology, {"stem": ontology + PROVISIONAL, "digits": 7})
        stem, given = allowed["stem"], set(self._given.values())
        for number in count(self._next.get(stem, 1)):
            if number > allowed.get("last", number):
                break
            curie = f"{stem}{number:0{allowed['digits']}d}"
            if curie not in given and curie not in self._loaded:
                self._next[stem] = number + 1
                return curie
        raise OntogrowError(
            f"No {ontology} id is free from {allowed['first']} to {allowed['last']}. "
            "Ask the ontology's editors for a new range, and set it with `review ids`."
        )
