"""Pages of the knowledge base for a person to look at, from indexes in memory."""
