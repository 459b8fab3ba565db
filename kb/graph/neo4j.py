"""The graph in a Neo4j server, which may hold other people's data too.

Our nodes are those with an `ontogrow_id`. One (:Ontogrow) node names the state that they show,
or none during a write, and the files in the folder that are their inventory.
"""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions, graph

from cypher import Engine, schema
from kb.errors import BusyError, OntogrowError
from kb.folder import Snapshot
from kb.graph.plan import Plan, plan
from kb.graph.statements import Batch, batches, wipe
from kb.graph.store import (
    FOLDER,
    Answer,
    OutdatedError,
    QueryError,
    Question,
    node,
    node_id,
    path,
    relationship,
)
from kb.progress import log, track

CONNECT_SECONDS = 10
SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")

READ_MARK = "MATCH (m:Ontogrow {id: 'graph'}) RETURN m.state, m.inventory"
BEGIN = "MERGE (m:Ontogrow {id: 'graph'}) SET m.state = null, m.inventory = $inventory"
# Locks the mark until the batch ends, and finds none if another folder has begun a write.
HOLD = """MATCH (m:Ontogrow {id: 'graph'}) SET m.id = m.id
    WITH m WHERE m.inventory = $inventory RETURN m.id"""
FINISH = "MATCH (m:Ontogrow {id: 'graph'}) SET m.state = $state, m.inventory = $inventory"


class Neo4jStore:
    engine: Engine = "neo4j"

    def __init__(self, root: Path, address: str) -> None:
        if "@" in address:
            raise OntogrowError(
                "Leave the user and password out of the Neo4j address. "
                "Set NEO4J_USERNAME and NEO4J_PASSWORD instead."
            )
        self._folder, self._address = root / FOLDER, address
        self._database = os.environ.get("NEO4J_DATABASE") or "neo4j"
        user, password = os.environ.get("NEO4J_USERNAME"), os.environ.get("NEO4J_PASSWORD")
        try:
            if urlsplit(address).scheme not in SCHEMES:
                raise ValueError("it should look like bolt://localhost:7687")
            self._driver = neo4j.GraphDatabase.driver(
                address,
                auth=(user or "neo4j", password) if password else None,
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=2 * CONNECT_SECONDS,
                liveness_check_timeout=1,  # the server may have restarted since the last query
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (ValueError, exceptions.ConfigurationError) as error:
            raise OntogrowError(f"{address} is not a Neo4j address: {error}") from error

    def check(self) -> None:
        self._mark()

    def shows(self, state: str) -> bool:
        return self._mark()[0] == state

    def draw(self, snapshot: Snapshot, state: str) -> None:
        # The names come from the server, so they are only ever compared with the folder's files.
        named, own = self._inventory(), {file.name: file for file in self._folder.iterdir()}
        held = [own[name] for name in named] if own.keys() >= set(named) else []
        if named and not held:
            log.warning("Replacing the graph that another folder drew in %s.", self._address)
        change = plan(snapshot, held)
        meanwhile, finished = " ".join(change.meanwhile), " ".join(change.finished)
        with self._session() as session:
            if not held:
                self._start_afresh(session, change)
            session.run(BEGIN, inventory=meanwhile).consume()
            work = list(batches(change.shapes, change.difference))
            for batch in track(work, "Writing to Neo4j"):
                self._write(session, batch, meanwhile)
            if work:
                for statement in schema("neo4j-indexes"):
                    session.run(statement).consume()
            self._write(session, Batch(FINISH), meanwhile, state=state, inventory=finished)

    def files(self, snapshot: Snapshot, state: str) -> set[str]:
        return set(self._inventory())

    def ask(self, question: Question, state: str) -> Answer:
        with self._session(neo4j.READ_ACCESS) as session:
            # Never committed, whatever the query has done.
            transaction = session.begin_transaction(timeout=question.seconds)
            try:
                result = transaction.run(question.cypher, dict(question.parameters))
                limit = None if question.max_rows is None else question.max_rows + 1
                columns, records = list(result.keys()), list(islice(result, limit))
                result.consume()
                transaction.rollback()
            except exceptions.Neo4jError as error:
                if "TimedOut" in str(error.code) or "Terminated" in str(error.code):
                    raise question.too_slow() from error
                raise QueryError(f"The query failed: {error.message}") from error
            ends: list[tuple[dict[str, Any], str]] = []
            rows = [[_plain(value, ends) for value in record] for record in records]
            _name_ends(session, ends)
        if not self.shows(state):  # a write began while the query ran
            raise OutdatedError
        return question.answer(columns, rows)

    def close(self) -> None:
        self._driver.close()

    def _mark(self) -> tuple[str | None, str | None]:
        with self._session() as session:
            mark = session.run(READ_MARK).single()
        return (mark[0], mark[1]) if mark else (None, None)

    def _inventory(self) -> list[str]:
        return (self._mark()[1] or "").split()

    def _start_afresh(self, session: neo4j.Session, change: Plan) -> None:
        for statement in schema("neo4j-constraints"):
            session.run(statement).consume()
        # No file has this name, so the next run wipes too if this one is cut short.
        wiping = secrets.token_hex(8)
        session.run(BEGIN, inventory=wiping).consume()
        for batch in wipe(change.shapes):
            while self._write(session, batch, wiping):
                pass

    def _write(self, session: neo4j.Session, batch: Batch, claim: str, **values: str) -> int:
        """Send one batch in one transaction, and count the nodes that it deleted."""
        with session.begin_transaction() as transaction:
            if not transaction.run(HOLD, inventory=claim).single():
                raise BusyError(f"Another knowledge base is writing to {self._address}.")
            summary = transaction.run(batch.cypher, {"rows": batch.rows.rows(), **values}).consume()
        return summary.counters.nodes_deleted

    @contextmanager
    def _session(self, mode: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        try:
            with self._driver.session(database=self._database, default_access_mode=mode) as session:
                yield session
        except exceptions.AuthError as error:
            raise OntogrowError(
                f"Neo4j at {self._address} refused the user name or password. "
                "Set NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except exceptions.Neo4jError as error:
            raise OntogrowError(f"Neo4j at {self._address} says: {error.message}") from error
        except exceptions.DriverError as error:
            raise OntogrowError(
                f"Neo4j does not answer at {self._address}. Start it, or give `--neo4j off` "
                "to keep the graph in the knowledge base's folder."
            ) from error


def _label(entity: graph.Node) -> str:
    return ":".join(sorted(entity.labels))


def _plain(value: Any, ends: list[tuple[dict[str, Any], str]]) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, graph.Node):
        return node(_label(value), {**value, "ontogrow_id": None})
    if isinstance(value, graph.Relationship):
        start, end = (side.element_id for side in value.nodes if side is not None)
        link = relationship(value.type, start, end, dict(value))
        ends += [(link, "_from"), (link, "_to")]
        return link
    if isinstance(value, graph.Path):
        return path(_plain(value.nodes, ends), _plain(value.relationships, ends))
    if isinstance(value, dict):
        return {name: _plain(item, ends) for name, item in value.items()}
    if hasattr(value, "iso_format"):
        return value.iso_format()
    return [_plain(item, ends) for item in value] if isinstance(value, list | tuple) else str(value)


def _name_ends(session: neo4j.Session, ends: list[tuple[dict[str, Any], str]]) -> None:
    """The server gives a relationship's ends as ids of its own; put ours there."""
    if not ends:
        return
    found = session.run(
        "UNWIND $wanted AS id MATCH (n) WHERE elementId(n) = id RETURN n",
        wanted=list({link[end] for link, end in ends}),
    )
    ids = {side.element_id: node_id(_label(side), dict(side)) for (side,) in found}
    for link, end in ends:
        link[end] = ids.get(link[end])
