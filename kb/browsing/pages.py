"""What the pages hold. The web API documents its replies from these classes."""

from dataclasses import dataclass
from typing import Literal

Origin = Literal["asserted", "accepted", "learned"]
Status = Literal["pending", "accepted", "rejected", "released"]
Kind = Literal["term", "synonym", "edge", "fact"]


@dataclass(kw_only=True)
class Node:
    """A term, a user's category or a learned fact."""

    id: str
    name: str | None
    origin: Origin = "asserted"
    ontology: str | None = None
    obsolete: bool = False
    children: int = 0
    facts: int = 0
    is_category: bool = False
    is_seed: bool = False
    mutex_group: str | None = None


@dataclass
class Link:
    """An edge, and the node at its other end."""

    relation: str
    origin: Origin
    node: Node


@dataclass
class Links:
    """A stretch of a longer list of links."""

    total: int
    offset: int
    links: list[Link]


@dataclass
class Name:
    text: str
    scope: str
    origin: Origin


@dataclass(kw_only=True)
class Term:
    """`lineage` is one way down from the top; `rivals` are the categories that it excludes."""

    node: Node
    definition: str | None
    namespace: str | None
    rank: str | None
    xrefs: list[str]
    names: list[Name]
    lineage: list[Node]
    links: list[Link]
    rivals: list[Node]
    suggestion: str | None  # that an accepted term came from


@dataclass(kw_only=True)
class Entry:
    """A suggestion or a fact, as edited if it has been decided.

    `targets` are the parents, the term that gains the synonym, or the fact's category.
    """

    id: str
    kind: Kind
    status: Status
    name: str
    ontology: str | None
    relation: str
    targets: list[Node]
    score: float | None
    reviewer: str | None


@dataclass
class Queue:
    """`counts` has the matches of each status; `total` is that of the status asked for."""

    total: int
    counts: dict[str, int]
    entries: list[Entry]


@dataclass(kw_only=True)
class Evidence:
    """`start` and `end` count code points within `sentence`."""

    method: str
    pattern: str | None
    document: str
    title: str | None
    url: str | None
    sentence: str
    start: int | None
    end: int | None


@dataclass(kw_only=True)
class Item:
    """An entry with all that helps to decide on it. `place` is its first target."""

    entry: Entry
    term: str | None  # the new term's id, or the term that gains something
    scope: str | None
    definition: str | None
    defining_sentence: str | None
    mentions: int | None
    documents: int | None
    methods: list[str]
    known_parents: list[Node]  # of the term that gains an edge
    alternatives: list[Node]
    elsewhere: list[Node]
    obsolete: list[Node]
    evidence: list[Evidence]
    place: Term | None
    siblings: Links
    reason: str | None
    decided_at: str | None


@dataclass
class Category:
    node: Node
    parent: str | None
    seeds: int


@dataclass
class Seed:
    id: str
    name: str
    status: Status


@dataclass
class Pattern:
    text: str
    precision: float | None
    iteration: int | None


@dataclass
class CurvePoint:
    iteration: int
    promoted: int
    retracted: int
    facts: int
    seeds: int


@dataclass
class Lessons:
    """How a category was learned."""

    term: Term
    seeds: list[Seed]
    patterns: list[Pattern]
    curve: list[CurvePoint]


@dataclass
class Source:
    id: str
    version: str | None
    terms: int


@dataclass(kw_only=True)
class Overview:
    folder: str
    ontologies: list[Source]
    suggested_for: list[str]
    methods: list[str]
    documents: int
    suggestions: int
    facts: int
    reviewer: str
