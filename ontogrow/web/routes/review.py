"""The queue and the decisions."""

from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from kb.browsing.pages import Entry, Item, Kind, Queue, Status
from kb.decisions.session import UnknownItemError
from ontogrow.web.routes import MAX_PAGE, Knowledge, Limit, Offset, Text, records

router = APIRouter(tags=["Review"])


class Action(BaseModel, extra="forbid"):
    ids: list[str] = Field(min_length=1, max_length=MAX_PAGE, description="All or none change.")
    reviewer: str | None = Field(None, description="By default, whoever started the server.")
    overrule: bool = Field(False, description="Without it, a standing decision gives a 409.")


class Acceptance(Action):
    name: str | None = None
    definition: str | None = None
    parents: list[str] | None = Field(None, description="Ids or names; for a synonym, its term.")
    relation: str | None = Field(None, description="is_a, part_of, synonym, other, or an id.")
    scope: str | None = Field(None, description="exact, narrow, broad or related.")
    orcid: str | None = Field(None, description="Remembered for the reviewer.")


class Rejection(Action):
    reason: str | None = None


class IdRange(BaseModel, extra="forbid"):
    first: str = Field(description="Such as CL:4100000.")
    last: str


class MethodRate(BaseModel):
    method: str
    accepted: int
    rejected: int
    rate: float | None


@router.get("/queue")
def queue(
    knowledge: Knowledge,
    status: Status | Literal["any"] = "pending",
    kind: Annotated[Kind | None, Query(description="By default, all but facts.")] = None,
    ontology: str | None = None,
    method: str | None = None,
    branch: Annotated[str | None, Query(description="Only items at or below this term.")] = None,
    text: Text = "",
    offset: Offset = 0,
    limit: Limit = 100,
) -> Queue:
    """Suggestions or learned facts, best first."""
    return knowledge.queue(
        status=None if status == "any" else status,
        kind=kind,
        ontology=ontology,
        method=method,
        branch=branch,
        text=text,
        offset=offset,
        limit=limit,
    )


@router.get("/item")
def item(knowledge: Knowledge, id: str) -> Item:
    """A suggestion or a fact with its sentences, its place in the ontology and its decision."""
    return knowledge.item(id)


@router.post("/accept")
def accept(knowledge: Knowledge, action: Acceptance) -> list[Entry]:
    """Accept suggestions, with any edits, or confirm facts. The reply comes once it is on disk."""
    knowledge.accept(**action.model_dump())
    return knowledge.entries(action.ids)


@router.post("/reject")
def reject(knowledge: Knowledge, action: Rejection) -> list[Entry]:
    """Reject suggestions, or strike out facts."""
    knowledge.reject(**action.model_dump())
    return knowledge.entries(action.ids)


@router.post("/undo")
def undo(knowledge: Knowledge, action: Action) -> list[Entry]:
    """Take back the last decision on each item. Another reviewer's needs `overrule`.

    The reply leaves out an item that only its decision had kept in the queue.
    """
    knowledge.undo(**action.model_dump())
    entries = []
    for item in action.ids:
        with suppress(UnknownItemError):
            entries += knowledge.entries([item])
    return entries


@router.get("/acceptance")
def acceptance(knowledge: Knowledge) -> list[MethodRate]:
    """How many of each method's suggestions were accepted and rejected."""
    return [MethodRate(**row) for row in records(knowledge.acceptance())]


@router.post("/id-range", status_code=204)
def set_id_range(knowledge: Knowledge, ids: IdRange) -> None:
    """Set the range of ids for new terms. It replaces their provisional ids."""
    knowledge.set_id_range(ids.first, ids.last)
