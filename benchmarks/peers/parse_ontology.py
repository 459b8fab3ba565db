"""Only parse: parse_ontology.py obonet|pronto|rdflib|ontogrow FILE..."""

import sys
from importlib import import_module
from pathlib import Path


def main(peer: str, *paths: str) -> None:
    library = import_module("loaders.ontologies" if peer == "ontogrow" else peer)
    for path in paths:
        if peer == "ontogrow":
            parsed = library.read_ontology(Path(path)).terms
        elif peer == "obonet":
            parsed = library.read_obo(path)
        elif peer == "pronto":
            parsed = library.Ontology(path, import_depth=0)
        else:
            parsed = library.Graph().parse(path)
        print(path, len(parsed))


if __name__ == "__main__":
    main(*sys.argv[1:])
