"""Terms and categories."""

from dataclasses import dataclass

from fastapi import APIRouter

from kb.browsing.pages import Category, Lessons, Links, Node, Overview, Term
from kb.schema.ontology import ROOT
from ontogrow.web.routes import Knowledge, Limit, Offset, Text, records

router = APIRouter(tags=["Explore"])


@dataclass(kw_only=True)
class Hit(Node):
    """A term, and the name by which it was found."""

    match: str | None


@router.get("/overview")
def overview(knowledge: Knowledge) -> Overview:
    """The loaded ontologies, and how much there is of everything else."""
    return knowledge.overview()


@router.get("/search")
def search(knowledge: Knowledge, text: Text = "", limit: Limit = 20) -> list[Hit]:
    """Loaded and accepted terms and your categories, by id or by the starts of a name's words."""
    return [Hit(**row) for row in records(knowledge.search(text, limit=limit))]


@router.get("/term")
def term(knowledge: Knowledge, id: str = ROOT) -> Term:
    """A term with its names, lineage, links and excluded categories."""
    return knowledge.term(id)


@router.get("/children")
def children(
    knowledge: Knowledge, id: str = ROOT, text: Text = "", offset: Offset = 0, limit: Limit = 100
) -> Links:
    """What is a kind or a part of a term, by name. `text` keeps the names that contain it."""
    return knowledge.children(id, text=text, offset=offset, limit=limit)


@router.get("/instances")
def instances(knowledge: Knowledge, id: str, offset: Offset = 0, limit: Limit = 100) -> Links:
    """A category's learned facts, best first, without those struck out."""
    return knowledge.instances(id, offset=offset, limit=limit)


@router.get("/categories")
def categories(knowledge: Knowledge) -> list[Category]:
    """Every category, with its numbers of seeds and facts."""
    return knowledge.category_counts()


@router.get("/category")
def category(knowledge: Knowledge, id: str) -> Lessons:
    """A category's seeds, patterns and learning curve."""
    return knowledge.lessons(id)
