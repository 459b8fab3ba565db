"""The curator's decisions: the only data that cannot be computed again."""

from kb.decisions.releases import (
    added_edges,
    added_names,
    against_release,
    standing_facts,
    unreleased,
    with_status,
)
from kb.decisions.store import Decision, DecisionStore, Ledger

__all__ = [
    "Decision",
    "DecisionStore",
    "Ledger",
    "added_edges",
    "added_names",
    "against_release",
    "standing_facts",
    "unreleased",
    "with_status",
]
