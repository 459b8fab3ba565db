"""Finding the terms, synonyms and edges that an ontology is missing."""
