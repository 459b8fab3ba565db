"""The way out: ontologies, accepted changes and facts as files for other tools.

A `Selection` turns the tables into rows of axioms, and a writer for each format turns those into
text. An ontology's own file is the starting point wherever the format allows, so nothing is lost.
"""
