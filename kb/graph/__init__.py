"""The Cypher graph, drawn from the stored tables and the decisions, embedded or in Neo4j."""

from kb.graph.reader import GraphReader
from kb.graph.store import Answer, QueryError
from kb.graph.upkeep import updating_graph

__all__ = ["Answer", "GraphReader", "QueryError", "updating_graph"]
