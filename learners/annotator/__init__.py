"""The annotator: finding the names of terms in text."""

from learners.annotator.documents import find_in_documents
from learners.annotator.index import INDEX_VERSION, Index, build_index

__all__ = ["INDEX_VERSION", "Index", "build_index", "find_in_documents"]
