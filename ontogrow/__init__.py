"""Find the terms, synonyms and links that a biomedical ontology is missing."""

from typing import TYPE_CHECKING, Any

from kb.errors import BusyError, InputError, OntogrowError

if TYPE_CHECKING:
    from ontogrow.api import KnowledgeBase

__all__ = ["BusyError", "InputError", "KnowledgeBase", "OntogrowError"]


def __getattr__(name: str) -> Any:
    # On first use, so that `ontogrow --help` does not wait for the table libraries.
    if name == "KnowledgeBase":
        from ontogrow.api import KnowledgeBase

        return KnowledgeBase
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
