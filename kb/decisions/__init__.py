"""The curator's decisions: the only data that cannot be computed again."""

from kb.decisions.releases import against_release, unreleased, with_status
from kb.decisions.store import Decision, DecisionStore, Ledger

__all__ = ["Decision", "DecisionStore", "Ledger", "against_release", "unreleased", "with_status"]
