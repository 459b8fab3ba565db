"""Keeping the graph in step with the tables and the decisions.

The graph has a lock of its own, held only while it is drawn. So a reader can bring it up to date
while a long job holds the folder's lock.
"""

import errno
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from kb.errors import BusyError
from kb.folder import OWN_FILE, Change, Folder, Snapshot
from kb.graph.drawing import state
from kb.graph.embedded import EmbeddedStore
from kb.graph.store import FOLDER, Store

# Given in place of an address, this brings the graph back into the folder.
EMBEDDED = "off"
WAIT_SECONDS = 600


def address_in(snapshot: Snapshot, neo4j: str | None) -> str | None:
    """The server that was asked for, or else the one that the folder remembers."""
    return None if neo4j == EMBEDDED else neo4j or snapshot.settings.get("neo4j")


def remember(change: Change, address: str | None) -> None:
    change.settings.pop("neo4j", None)
    if address:
        change.settings["neo4j"] = address


def open_store(root: Path, address: str | None) -> Store:
    if address is None:
        return EmbeddedStore(root)
    from kb.graph.neo4j import Neo4jStore

    return Neo4jStore(root, address)


@contextmanager
def updating_graph(change: Change, *, neo4j: str | None) -> Iterator[None]:
    """Draw whatever the block puts into `change`, and then commit it."""
    address = address_in(change, neo4j)
    store = open_store(change.root, address)
    try:
        store.check()
        remember(change, address)
        yield
        with _drawing(change.root):
            wanted = _draw(store, change)
            change.commit()
            _delete(change.root, "*", keep=store.files(change, wanted))
    except OSError as error:
        if error.errno == errno.ENOSPC:  # a failed copy names the file that was being read
            error.filename = str(change.root)
        raise
    finally:
        store.close()


def catch_up(store: Store, folder: Folder) -> str:
    """Make the graph show what is committed now, and return the name of that state."""
    wanted = state(folder.read())
    if not store.shows(wanted):
        with _drawing(folder.root):
            snapshot = folder.read()  # it may have moved on during the wait
            wanted = _draw(store, snapshot)
            _delete(folder.root, "*", keep=store.files(snapshot, wanted))
    return wanted


def _draw(store: Store, snapshot: Snapshot) -> str:
    wanted = state(snapshot)
    if not store.shows(wanted):
        try:
            store.draw(snapshot, wanted)
        finally:
            _delete(snapshot.root, ".*")  # the engine's side files, and drafts left by a crash
    return wanted


@contextmanager
def _drawing(root: Path) -> Iterator[None]:
    (root / FOLDER).mkdir(exist_ok=True)
    try:
        with FileLock(root / FOLDER / "lock", timeout=WAIT_SECONDS):
            yield
    except Timeout:
        raise BusyError(f"Another command is still drawing the graph of {root}.") from None


def _delete(root: Path, pattern: str, keep: Container[str] = ()) -> None:
    for file in (root / FOLDER).glob(pattern):
        if OWN_FILE.fullmatch(file.name) and file.name not in keep:
            with suppress(PermissionError):  # Windows, while a reader has it open
                file.unlink()
