"""Many ontologies become one hierarchy under one root, with categories that exclude each other."""
