"""Documents from files, folders, archives and literature searches."""

from loaders.documents.sources import read_documents

__all__ = ["read_documents"]
