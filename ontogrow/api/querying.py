"""Cypher queries, dumps and restores."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontogrow.api.base import Base, Source

if TYPE_CHECKING:
    import pandas as pd

    from kb.graph import Answer, GraphReader


class Querying(Base):
    _reader: "GraphReader | None" = None

    def query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, *, seconds: float = 30
    ) -> "pd.DataFrame":
        """Run Cypher that only reads the graph. Nodes, relationships and paths come as dicts."""
        return _frame(self.graph_reader().query(cypher, parameters, seconds=seconds))

    def named_query(
        self, query: str, /, *, seconds: float = 30, **parameters: Any
    ) -> "pd.DataFrame":
        """Run one of the `named_queries`. A term may be given by id, old id or label."""
        return _frame(self.graph_reader().named(query, parameters, seconds=seconds))

    def named_queries(self) -> "pd.DataFrame":
        """The named queries: each one's purpose, and an example of its parameters."""
        import pandas as pd

        from cypher import named_queries

        return pd.DataFrame(
            {
                "name": query.name,
                "parameters": [f"{name}={value}" for name, value in query.parameters.items()],
                "purpose": query.purpose,
            }
            for query in named_queries().values()
        )

    def graph_reader(self) -> "GraphReader":
        """The connection behind the queries, for answers as plain rows with a limit on them."""
        from kb.graph import GraphReader

        self._stored()
        if self._reader is None:
            self._reader = GraphReader(self.folder, self.neo4j)
        return self._reader

    def dump(self, folder: Source) -> None:
        """Write the whole knowledge base to a new folder: tables, source files and decisions."""
        from kb.dumps import dump

        dump(self._stored(), Path(folder).expanduser())

    def restore(self, folder: Source) -> None:
        """Fill this knowledge base, which must be empty, from a dump made on either engine."""
        from kb.dumps import restore
        from kb.graph import updating_graph

        # Not `_changing`: the restored runs are to be the dumped ones and no more.
        with self.folder.write() as change, updating_graph(change, neo4j=self.neo4j):
            restore(change, Path(folder).expanduser())


def _frame(answer: "Answer") -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(answer.rows, columns=answer.columns)
