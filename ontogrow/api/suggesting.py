"""Suggesting terms, synonyms and edges."""

from ontogrow.api.base import Base


class Suggesting(Base):
    pass
