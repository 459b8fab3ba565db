"""Read-only Cypher on whichever engine holds the graph."""

import threading
import weakref
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from cypher import Engine, named_queries
from kb.errors import BusyError
from kb.folder import Folder
from kb.graph.drawing import MAX_INDEXED_LENGTH
from kb.graph.guard import guarded
from kb.graph.store import Answer, OutdatedError, QueryError, Question, Store
from kb.graph.upkeep import address_in, catch_up, open_store, remember
from kb.names import name_key

SECONDS = 30.0
MAX_SECONDS = 24 * 3600
ATTEMPTS = 3
# The parameters of named queries that stand for a term.
TERM_PARAMETERS = ("id", "other", "category")
BY_ID = "MATCH (t:Term {id: $id}) RETURN coalesce(t.current_id, t.id)"
BY_LABEL = """MATCH (:Name {key: $key})<-[n:HAS_NAME]-(t:Term)
    WHERE n.scope = 'label' AND NOT t.obsolete
    RETURN DISTINCT t.id AS id, t.is_category ORDER BY id"""


class GraphReader:
    """Stays open between queries, follows every change, and may be shared by threads."""

    def __init__(self, folder: Folder, neo4j: str | None) -> None:
        self._folder, self._neo4j = folder, neo4j
        self._stores: dict[str | None, Store] = {}
        self._lock = threading.Lock()
        weakref.finalize(self, _close, self._stores)

    @property
    def engine(self) -> Engine:
        return self._store().engine

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        max_rows: int | None = None,
        seconds: float = SECONDS,
    ) -> Answer:
        """Answer a query that the guard lets through, within `seconds`."""
        if not 0 < seconds <= MAX_SECONDS:
            raise QueryError(f"The time limit must be above 0 and at most {MAX_SECONDS} seconds.")
        question = Question(guarded(cypher), dict(parameters or {}), max_rows, seconds)
        store = self._store()
        for _ in range(ATTEMPTS):
            with suppress(OutdatedError):
                return store.ask(question, catch_up(store, self._folder))
        raise BusyError("The graph keeps changing, or cannot be opened. Try again.")

    def named(
        self,
        name: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        max_rows: int | None = None,
        seconds: float = SECONDS,
    ) -> Answer:
        """Answer a named query. A term may be given by its id, an old id or its label."""
        queries, values = named_queries(), dict(parameters or {})
        if name not in queries:
            raise QueryError(f"No query is named {name}. There are: {', '.join(queries)}.")
        query = queries[name]
        if values.keys() != query.parameters.keys():
            example = " and ".join(f"{key}={value}" for key, value in query.parameters.items())
            wanted = f"parameters such as {example}" if example else "no parameters"
            raise QueryError(f"The query {name} takes {wanted}.")
        for key, value in values.items():
            if key in TERM_PARAMETERS:
                values[key] = self._term(str(value), is_category=key == "category")
            elif key == "name":
                values[key] = name_key(str(value))[:MAX_INDEXED_LENGTH]
        return self.query(query.text(self.engine), values, max_rows=max_rows, seconds=seconds)

    def catch_up(self) -> None:
        """Draw the latest tables and decisions now, as the next query would."""
        catch_up(self._store(), self._folder)

    def close(self) -> None:
        with self._lock:
            _close(self._stores)

    def _term(self, given: str, *, is_category: bool) -> str:
        found = self.query(BY_ID, {"id": given}).rows
        found = found or self.query(BY_LABEL, {"key": name_key(given)}).rows
        if len(found) > 1 and is_category:
            found = [row for row in found if row[1]] or found
        if not found:
            raise QueryError(f"No term has the id or the label {given!r}.")
        if len(found) > 1:
            ids = ", ".join(row[0] for row in found[:10])
            raise QueryError(f"Several terms have the label {given!r}. Give one id: {ids}.")
        return str(found[0][0])

    def _store(self) -> Store:
        snapshot = self._folder.read()
        address = address_in(snapshot, self._neo4j)
        with self._lock:
            if address not in self._stores:
                store = open_store(self._folder.root, address)
                if address != address_in(snapshot, None):
                    store.check()
                    with suppress(BusyError), self._folder.write(wait=0) as change:
                        remember(change, address)
                self._stores[address] = store
            return self._stores[address]


def _close(stores: dict[str | None, Store]) -> None:
    while stores:
        stores.popitem()[1].close()
