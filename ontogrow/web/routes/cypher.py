"""The Cypher console."""

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from cypher import named_queries
from kb.errors import OntogrowError
from ontogrow.web.routes import Knowledge

router = APIRouter(tags=["Cypher"])

MAX_ROWS = 10_000
MAX_SECONDS = 30


class Question(BaseModel, extra="forbid"):
    query: str | None = Field(None, description="Read-only Cypher.")
    name: str | None = Field(None, description="Or a named query; it takes labels for ids.")
    parameters: dict[str, Any] = {}
    max_rows: int = Field(1000, ge=1, le=MAX_ROWS)


@dataclass
class Rows:
    """A node has `_id` and `_label`, and a relationship `_type`, `_from` and `_to`."""

    columns: list[str]
    rows: list[list[Any]]
    truncated: bool


@dataclass
class SavedQuery:
    """Each parameter comes with an example."""

    name: str
    purpose: str
    parameters: dict[str, str]
    query: str


@router.get("/queries")
def queries(knowledge: Knowledge) -> list[SavedQuery]:
    """The named queries, as the store in use spells them."""
    engine = knowledge.graph_reader().engine
    return [
        SavedQuery(query.name, query.purpose, query.parameters, query.text(engine))
        for query in named_queries().values()
    ]


@router.post("/query")
def query(knowledge: Knowledge, question: Question) -> Rows:
    """Run one query for at most 30 seconds. It cannot write, or touch a file or an address."""
    if (question.query is None) == (question.name is None):
        raise OntogrowError("Give either a query or the name of one.")
    reader = knowledge.graph_reader()
    ask, text = (reader.named, question.name) if question.name else (reader.query, question.query)
    answer = ask(text or "", question.parameters, max_rows=question.max_rows, seconds=MAX_SECONDS)
    return Rows(list(answer.columns), answer.rows, answer.truncated)
