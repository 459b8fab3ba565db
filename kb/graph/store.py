"""What an engine must do to hold the graph, and the form in which both engines answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from cypher import Engine
from kb.errors import OntogrowError
from kb.folder import Snapshot

# The folder, inside a knowledge base's own, for what the engines keep. All of it can be redrawn.
FOLDER = "graph"


class QueryError(OntogrowError):
    """A query that is refused, is wrong or takes too long."""


class OutdatedError(Exception):
    """The graph does not show the state that was asked for."""


@dataclass
class Answer:
    """Rows of values that JSON can hold; see `node`, `relationship` and `path`."""

    columns: list[str]
    rows: list[list[Any]]
    truncated: bool = False

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


@dataclass(frozen=True)
class Question:
    cypher: str
    parameters: Mapping[str, Any]
    max_rows: int | None
    seconds: float

    def answer(self, columns: list[str], rows: list[list[Any]]) -> Answer:
        """`rows` may hold one row over the limit, to show that there are more."""
        is_over = self.max_rows is not None and len(rows) > self.max_rows
        return Answer(columns, rows[: self.max_rows], is_over)

    def too_slow(self) -> QueryError:
        return QueryError(f"The query was stopped at its time limit of {self.seconds:g} s.")


class Store(Protocol):
    engine: Engine

    def check(self) -> None:
        """Raise now if the engine is out of reach, rather than after a long job."""

    def shows(self, state: str) -> bool:
        """Whether the graph of that state is whole and ready."""

    def draw(self, snapshot: Snapshot, state: str) -> None:
        """Draw that state's graph. The caller holds the graph's lock."""

    def files(self, snapshot: Snapshot, state: str) -> set[str]:
        """The files in FOLDER that are still needed once that state is drawn."""

    def ask(self, question: Question, state: str) -> Answer:
        """Answer from that state's graph, or raise OutdatedError. Any thread may call."""

    def close(self) -> None: ...


def node_id(label: str, properties: Mapping[str, Any]) -> str:
    return f"{label}:{properties.get('key' if label == 'Name' else 'id')}"


def node(label: str, properties: Mapping[str, Any]) -> dict[str, Any]:
    return {"_id": node_id(label, properties), "_label": label, **_present(properties)}


def relationship(kind: str, start: str, end: str, properties: Mapping[str, Any]) -> dict[str, Any]:
    return {"_type": kind, "_from": start, "_to": end, **_present(properties)}


def path(nodes: list[Any], relationships: list[Any]) -> dict[str, Any]:
    return {"nodes": nodes, "relationships": relationships}


def _present(properties: Mapping[str, Any]) -> dict[str, Any]:
    # Neo4j stores no nulls, and keeps properties in no order.
    return {name: value for name, value in sorted(properties.items()) if value is not None}
