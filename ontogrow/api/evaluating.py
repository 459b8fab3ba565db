"""Measuring the methods that suggest."""

from ontogrow.api.base import Base


class Evaluating(Base):
    pass
