"""Finding an imported ontology on the disk. Nothing is downloaded unasked."""

from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from loaders.files import MARKS
from loaders.ontologies.archives import ONTOLOGY_SUFFIXES

CATALOG = "catalog-v001.xml"  # as Protégé and ROBOT write it


def find_import(iri: str, importer: Path, home: Path) -> Path | None:
    """The file that a catalog names for `iri`, or one named like it near the importing file."""
    folders = list(dict.fromkeys([home, importer.parent]))
    candidates = [path for folder in folders for path in _from_catalog(iri, folder)]
    steps = [step for step in unquote(iri).rstrip("#").split("/") if step.strip(".")][-3:]
    # .../cl/imports/go_import.owl lies at imports/go_import.owl in CL's own folder.
    tails = ["/".join(steps[start:]) for start in range(len(steps))]
    for tail in tails:
        stem = tail.rpartition(".")[0] if Path(tail).suffix in ONTOLOGY_SUFFIXES else tail
        names = [tail, *(stem + suffix for suffix in ONTOLOGY_SUFFIXES)]
        candidates += [
            folder / (name + packing)
            for folder in folders
            for name in names
            for packing in ["", *MARKS.values()]
        ]
    for path in candidates:
        with suppress(OSError, ValueError):  # an IRI need not make a possible file name
            if path.is_file() and not path.samefile(importer):
                return path
    return None


def _from_catalog(iri: str, folder: Path) -> list[Path]:
    try:
        data = (folder / CATALOG).read_bytes()
        catalog = etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True))
    except (OSError, etree.XMLSyntaxError):
        return []
    places = [entry.get("uri", "") for entry in catalog.iter("{*}uri") if entry.get("name") == iri]
    return [folder / unquote(place.removeprefix("file:")) for place in places]
