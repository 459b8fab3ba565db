"""Decisions in SQLite, beside the folder's tables and outside its write lock.

No row is ever deleted. A new decision on an item covers the one before, and undoing it uncovers
that one again.
"""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import polars as pl

from kb.errors import BusyError, InputError
from kb.schema.decisions import DECISIONS

# A row of DECISIONS.
Decision = dict[str, Any]

FILE = "decisions.sqlite"
WAIT_SECONDS = 30
TABLES = (
    """CREATE TABLE IF NOT EXISTS decisions (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL, decision TEXT NOT NULL,
        undone_by TEXT, undone_at TEXT)""",
    "CREATE INDEX IF NOT EXISTS decisions_by_id ON decisions (id)",
    "CREATE TABLE IF NOT EXISTS ids (term TEXT PRIMARY KEY, item TEXT NOT NULL)",
    "CREATE INDEX IF NOT EXISTS ids_by_item ON ids (item)",
    "CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
)
STANDING = """SELECT decision FROM decisions WHERE number IN (
    SELECT max(number) FROM decisions WHERE undone_at IS NULL GROUP BY id) ORDER BY number"""
HISTORY = """SELECT json_set(decision, '$.undone_by', undone_by, '$.undone_at', undone_at)
    FROM decisions WHERE ?1 IS NULL OR id = ?1 ORDER BY number"""
NOT_UNDONE = "SELECT decision FROM decisions WHERE undone_at IS NULL"
SETTING = "SELECT value FROM settings WHERE name = ?"


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Ledger:
    """The store during one transaction. It reads its own writes."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.revision: int = self.setting("revision", 0)
        self.has_renamed = False

    def standing(self) -> list[Decision]:
        return _values(self._connection, STANDING)

    def not_undone(self) -> list[Decision]:
        """The standing decisions and those that they cover."""
        return _values(self._connection, f"{NOT_UNDONE} ORDER BY number")

    def record(self, decision: Decision) -> Decision:
        row = {name: decision.get(name) for name in DECISIONS.columns} | {"decided_at": now()}
        self._connection.execute(
            "INSERT INTO decisions (id, decision) VALUES (?, ?)", (row["id"], json.dumps(row))
        )
        return row

    def undo(self, item: str, reviewer: str) -> Decision | None:
        """Undo the item's standing decision, and return the one that it covered."""
        self._connection.execute(
            """UPDATE decisions SET undone_by = ?, undone_at = ? WHERE number = (
                SELECT max(number) FROM decisions WHERE id = ? AND undone_at IS NULL)""",
            (reviewer, now(), item),
        )
        covered = _values(self._connection, f"{NOT_UNDONE} AND id = ? ORDER BY number", item)
        return covered[-1] if covered else None

    def id_given_to(self, item: str) -> str | None:
        query = "SELECT term FROM ids WHERE item = ? ORDER BY rowid DESC"
        return next((term for (term,) in self._connection.execute(query, (item,))), None)

    def give_id(self, item: str, term: str) -> bool:
        """Claim a term id for an item; False if it was ever given before."""
        query = "INSERT OR IGNORE INTO ids VALUES (?, ?)"
        return bool(self._connection.execute(query, (term, item)).rowcount)

    def rename_terms(self, new_ids: dict[str, str]) -> None:
        """Change term ids in covered decisions too, since an undo may bring those back."""
        self.has_renamed = True
        rows = self._connection.execute("SELECT number, decision FROM decisions").fetchall()
        for number, text in rows:
            decision = json.loads(text)
            if new_ids.keys() & {decision["term"], *decision["parents"]}:
                decision["term"] = new_ids.get(decision["term"], decision["term"])
                decision["parents"] = [new_ids.get(term, term) for term in decision["parents"]]
                self._connection.execute(
                    "UPDATE decisions SET decision = ? WHERE number = ?",
                    (json.dumps(decision), number),
                )

    def erase_definitions(self, definitions: Collection[str]) -> None:
        """Take these definitions out of every decision, also the covered and the undone."""
        self._connection.executemany(
            """UPDATE decisions SET decision = json_set(decision, '$.definition', NULL)
            WHERE json_extract(decision, '$.definition') = ?""",
            [(definition,) for definition in definitions],
        )

    def setting(self, name: str, default: Any) -> Any:
        return next(iter(_values(self._connection, SETTING, name)), default)

    def set(self, name: str, value: Any) -> None:
        self._connection.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))


class DecisionStore:
    """The decisions of the knowledge base in `root`. Reading creates no file."""

    def __init__(self, root: Path) -> None:
        self.path = root.absolute() / FILE

    def decisions(self) -> list[Decision]:
        """The decision that holds for each item, oldest first."""
        return self._read(STANDING)

    def standing(self) -> pl.DataFrame:
        """The same decisions as a DECISIONS table."""
        return pl.DataFrame(self.decisions(), schema=DECISIONS.columns)

    def history(self, item: str | None = None) -> pl.DataFrame:
        """Every decision ever made, oldest first, with who undid it and when."""
        columns = DECISIONS.columns | {"undone_by": pl.String, "undone_at": pl.String}
        return pl.DataFrame(self._read(HISTORY, item), schema=columns)

    def setting(self, name: str, default: Any) -> Any:
        return next(iter(self._read(SETTING, name)), default)

    def revision(self) -> int:
        """A number that grows with each change; 0 before the first."""
        return int(self.setting("revision", 0))

    @contextmanager
    def editing(self) -> Iterator[Ledger]:
        """Be the one editor. When the block ends, all of its changes are on disk, or none is."""
        with self._connected("rwc") as connection, connection:
            # EXTRA also flushes the folder once the journal is deleted, which is the commit.
            connection.execute("PRAGMA synchronous = EXTRA")
            connection.execute("PRAGMA secure_delete = ON")  # or free pages keep erased text
            connection.execute("BEGIN IMMEDIATE")
            for statement in TABLES:
                connection.execute(statement)
            ledger = Ledger(connection)
            yield ledger
            if connection.total_changes:
                ledger.revision += 1
                ledger.set("revision", ledger.revision)

    def copy_to(self, root: Path) -> None:
        """Copy a consistent state into another folder, in place of the decisions there."""
        if self.path.exists():
            with self._connected("rw") as source, DecisionStore(root)._connected("rwc") as target:
                source.backup(target)

    def _read(self, query: str, *parameters: object) -> list[Any]:
        if not self.path.exists():
            return []
        # Not read-only: after a crash, the first reader has a journal to roll back.
        with self._connected("rw") as connection:
            if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                return []  # the first decision was refused, or is being written
            return _values(connection, query, *parameters)

    @contextmanager
    def _connected(self, mode: str) -> Iterator[sqlite3.Connection]:
        address = f"{self.path.as_uri()}?mode={mode}"
        try:
            connection = sqlite3.connect(address, WAIT_SECONDS, isolation_level=None, uri=True)
            with closing(connection):
                yield connection
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise BusyError(f"Another program is holding {self.path}. Try again.") from error
            raise InputError(self.path, str(error)) from error


def _values(connection: sqlite3.Connection, query: str, *parameters: object) -> list[Any]:
    return [json.loads(text) for (text,) in connection.execute(query, parameters)]
