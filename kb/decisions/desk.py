"""A folder's indexes and standing decisions, kept in memory for as long as they are current."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from kb.decisions.draft import Draft
from kb.decisions.releases import resolved
from kb.decisions.session import Session
from kb.decisions.store import DecisionStore
from kb.folder import Snapshot
from kb.index import ItemIndex, TermIndex


class Desk:
    """Use it from one thread at a time, by holding `lock`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.lock = threading.RLock()
        self.store = DecisionStore(snapshot.root)
        self.snapshot = snapshot
        self.items = ItemIndex(snapshot)
        self.draft = Draft(TermIndex(snapshot), {})
        self.revision: int | None = None  # of the decisions in `draft`

    def refresh(self, snapshot: Snapshot) -> None:
        """Catch up with what other commands and other curators have stored."""
        if snapshot.files != self.snapshot.files:
            self.items = ItemIndex(snapshot)
            names = [table.name for table in TermIndex.TABLES]
            if any(snapshot.files.get(name) != self.snapshot.files.get(name) for name in names):
                self.draft, self.revision = Draft(TermIndex(snapshot), {}), None
            self.snapshot = snapshot
        # The revision is read first, so that a decision made meanwhile causes another reading.
        if (revision := self.store.revision()) != self.revision:
            self.draft = Draft(self.draft.loaded, resolved(snapshot, self.store.decisions()))
            self.revision = revision

    @contextmanager
    def session(self) -> Iterator[Session]:
        """Decide. When the block ends, every decision is on disk, or none is."""
        with self.store.editing() as ledger:
            if ledger.setting("revision", 0) != self.revision:
                self.draft = Draft(self.draft.loaded, resolved(self.snapshot, ledger.standing()))
            session = Session(ledger, self.draft, self.items)
            self.revision = None  # the draft runs ahead of the disk until the commit
            yield session
            session.finish()
        self.revision = None if ledger.has_renamed else ledger.revision
