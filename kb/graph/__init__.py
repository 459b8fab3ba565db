"""The Cypher graph, drawn from the stored tables."""

from collections.abc import Iterator
from contextlib import contextmanager

from kb.folder import Change


@contextmanager
def updating_graph(change: Change, *, neo4j: str | None) -> Iterator[None]:
    """Bring the graph up to date with whatever the block puts into `change`."""
    yield
