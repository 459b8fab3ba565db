"""The graph schema and the named queries, as .cypher files."""
