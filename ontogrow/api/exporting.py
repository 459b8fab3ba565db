"""Exports for ontology editors and other tools."""

from ontogrow.api.base import Base


class Exporting(Base):
    pass
