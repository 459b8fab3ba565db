"""Finding terms in documents."""

from ontogrow.api.base import Base


class Annotating(Base):
    pass
