"""The Python API: one class, with a module for each stage."""

from ontogrow.api.annotating import Annotating
from ontogrow.api.evaluating import Evaluating
from ontogrow.api.exploring import Exploring
from ontogrow.api.exporting import Exporting
from ontogrow.api.learning import Learning
from ontogrow.api.ontologies import Ontologies
from ontogrow.api.querying import Querying
from ontogrow.api.reading import Reading
from ontogrow.api.suggesting import Suggesting


class KnowledgeBase(
    Evaluating,
    Exporting,
    Exploring,
    Suggesting,
    Learning,
    Annotating,
    Reading,
    Querying,
    Ontologies,
):
    """Ontologies, documents, and all that is learned and decided about them."""
