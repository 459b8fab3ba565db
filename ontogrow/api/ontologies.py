"""Loading and removing ontologies."""

from ontogrow.api.base import Base


class Ontologies(Base):
    pass
