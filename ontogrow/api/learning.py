"""Learning the instances of categories."""

from ontogrow.api.base import Base


class Learning(Base):
    pass
