"""Check that every ontology under a folder loads, and that its syntaxes give the same graph.

    python benchmarks/ontology_formats.py DATA

DATA holds ontologies/ and formats/ontology/. Files of one folder whose names agree up to the
first dot are taken for one ontology in several syntaxes.
"""

import argparse
from collections import defaultdict
from pathlib import Path

from kb.errors import InputError
from kb.schema.ontology import Ontology
from loaders.ontologies import read_ontology


def content(ontology: Ontology) -> set[tuple[object, ...]]:
    terms = ontology.terms.with_columns(ontology.terms["xrefs"].list.join("|"))
    return {("id", ontology.id), *terms.rows(), *ontology.names.rows(), *ontology.edges.rows()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    paths = sorted([*data.glob("ontologies/*"), *data.glob("formats/ontology/**/*.*")])
    paths = [path for path in paths if path.is_file() and not path.name.startswith("catalog")]
    groups: dict[Path, dict[str, set[tuple[object, ...]]]] = defaultdict(dict)
    for path in paths:
        try:
            found = content(read_ontology(path))
        except InputError as error:
            print(f"refused: {error}")
        else:
            groups[path.with_name(path.name.split(".")[0])][path.name] = found

    several = {group: files for group, files in groups.items() if len(files) > 1}
    agreeing = set()
    for group, files in several.items():
        shared = set.intersection(*files.values())
        if all(found == shared for found in files.values()):
            agreeing.add(group)
            continue
        print(f"differs: {group.relative_to(data)}")
        for name, found in files.items():
            extra = sorted(found - shared, key=str)
            print(f"  {name}: {len(extra)} rows of its own {extra[:3]!s:.300}")
    cases = {group for group in groups if "obo-compliance" in group.parts} & several.keys()
    print(f"{sum(map(len, groups.values()))} of {len(paths)} files load")
    print(f"{len(cases & agreeing)} of {len(cases)} compliance cases agree across syntaxes")
    print(f"{len(agreeing - cases)} of {len(several.keys() - cases)} other ontologies agree")


if __name__ == "__main__":
    main()
