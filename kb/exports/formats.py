"""The formats that can be written. Light to import, for the command line's help."""

import re
from dataclasses import dataclass
from pathlib import Path

from kb.errors import OntogrowError

CONTENTS = ("ontology", "changes", "graph")


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str  # the usual one
    pattern: str  # of the file names that ask for it
    contents: tuple[str, ...] = CONTENTS  # the first is the default


# Each name is also a module of this package, with a function `write`.
FORMATS = {
    "rdfxml": Format("OWL as RDF/XML", ".owl", r"\.(owl|rdf|xml)$"),
    "turtle": Format("OWL as Turtle", ".ttl", r"\.ttl$"),
    "functional": Format("OWL functional syntax", ".ofn", r"\.ofn$"),
    "obo": Format("OBO", ".obo", r"\.obo$"),
    "obographs": Format("OBO Graphs JSON", ".json", r"\.json$"),
    "kgcl": Format("KGCL", ".kgcl", r"\.(kgcl|ya?ml)$", ("changes",)),
    "sssom": Format("SSSOM mappings", ".sssom.tsv", r"sssom(\.tsv)?$", ("ontology",)),
    "robot": Format("ROBOT template", ".robot.tsv", r"(robot|template).*\.[tc]sv$", ("changes",)),
    "kgx": Format(
        "KGX", ".kgx.tsv", r"(kgx.*|nodes|edges)\.tsv$|\.kgx$", ("graph", "ontology", "changes")
    ),
    "lexicon": Format("Lexicon", ".lexicon.tsv", r"lexicon.*\.[tc]sv$", ("graph", "ontology")),
}
OTHER_NAMES = {"owl": "rdfxml", "rdf": "rdfxml", "ttl": "turtle", "ofn": "functional"}
OTHER_NAMES |= {"json": "obographs", "template": "robot"}


def format_for(path: Path, name: str | None) -> str:
    """
    >>> format_for(Path("go.OBO.gz"), None), format_for(Path("new.tsv"), "ROBOT")
    ('obo', 'robot')
    """
    if name:
        key = re.sub(r"\W", "", name.lower())
        if (key := OTHER_NAMES.get(key, key)) not in FORMATS:
            raise OntogrowError(f"There is no format {name!r}. Choose from {', '.join(FORMATS)}.")
        return key
    for key, form in FORMATS.items():
        if re.search(form.pattern, path.name.lower().removesuffix(".gz")):
            return key
    suffixes = ", ".join(form.suffix for form in FORMATS.values())
    raise OntogrowError(
        f"The name {path.name} does not tell the format. End it in {suffixes}, "
        f"or choose a --format from {', '.join(FORMATS)}."
    )
