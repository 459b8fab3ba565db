"""The annotator: the one matcher of names in text."""

from learners.annotator.documents import find_in_documents
from learners.annotator.index import INDEX_VERSION, Index, build_index
from learners.annotator.mentions import find_in_shard

__all__ = ["INDEX_VERSION", "Index", "build_index", "find_in_documents", "find_in_shard"]
