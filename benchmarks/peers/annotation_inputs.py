"""What the annotation peers read: JSON Lines documents, and names from OBO files or a taxdump.

The readers are bare line scanners, so that a peer's time is the peer's own.
"""

import gzip
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

SYNONYM = re.compile(r'synonym: "((?:[^"\\]|\\.)*)"')
# The classes of names.dmp that the NCBITaxon ontology leaves out.
NOT_NAMES = {"authority", "includes", "type material"}


def lines(path: Path) -> Iterator[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        yield from file


def documents(path: str) -> Iterator[dict[str, str]]:
    return map(json.loads, lines(Path(path)))


def names(paths: Iterable[str]) -> Iterator[tuple[str, str, bool]]:
    """Each name of each live term: the term's id, the name, and whether it is the label."""
    for path in map(Path, paths):
        yield from taxon_names(path / "names.dmp") if path.is_dir() else obo_names(path)


def taxon_names(path: Path) -> Iterator[tuple[str, str, bool]]:
    for line in lines(path):
        taxon, name, _, kind = line.removesuffix("\t|\n").split("\t|\t")
        if kind not in NOT_NAMES:
            yield f"NCBITaxon:{taxon}", name, kind == "scientific name"


def obo_names(path: Path) -> Iterator[tuple[str, str, bool]]:
    term, is_live = "", False
    found: list[tuple[str, str, bool]] = []
    for line in lines(path):
        if line.startswith("["):
            yield from found if is_live else ()
            found, is_live = [], line.startswith("[Term]")
        elif line.startswith("id: "):
            term = line[4:].strip()
        elif line.startswith("name: "):
            found.append((term, line[6:].strip(), True))
        elif line.startswith("synonym: ") and (synonym := SYNONYM.match(line)):
            found.append((term, synonym[1], False))
        elif line.startswith("is_obsolete: true"):
            is_live = False
    yield from found if is_live else ()
