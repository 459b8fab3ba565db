"""Cypher queries, dumps and restores."""

from ontogrow.api.base import Base


class Querying(Base):
    pass
