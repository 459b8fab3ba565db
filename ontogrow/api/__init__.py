"""The Python API: one class, with a module for each stage."""

from ontogrow.api.annotating import Annotating
from ontogrow.api.evaluating import Evaluating
from ontogrow.api.exploring import Exploring
from ontogrow.api.exporting import Exporting
from ontogrow.api.lexicons import Lexicons
from ontogrow.api.querying import Querying
from ontogrow.api.running import Running


class KnowledgeBase(Evaluating, Exporting, Exploring, Running, Lexicons, Annotating, Querying):
    """Ontologies, documents, and all that is learned and decided about them."""
