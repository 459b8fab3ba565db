"""Adding and removing documents."""

from ontogrow.api.base import Base


class Reading(Base):
    pass
