"""Only parse, with a peer: parse_ontology.py obonet|pronto|rdflib FILE..."""

import sys
from importlib import import_module


def main(peer: str, *paths: str) -> None:
    library = import_module(peer)
    for path in paths:
        if peer == "obonet":
            parsed = library.read_obo(path)
        elif peer == "pronto":
            parsed = library.Ontology(path, import_depth=0)
        else:
            parsed = library.Graph().parse(path)
        print(path, len(parsed))


if __name__ == "__main__":
    main(*sys.argv[1:])
