"""The curator's decisions."""

from ontogrow.api.base import Base


class Reviewing(Base):
    pass
