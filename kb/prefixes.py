"""Between the IRIs of OWL and the CURIEs of the graph, a column at a time."""

import re
from collections.abc import Mapping
from itertools import count

import polars as pl

OBO = "http://purl.obolibrary.org/obo/"
STANDARD = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "oboInOwl": "http://www.geneontology.org/formats/oboInOwl#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
RADLEX = "http://www.radlex.org/RID/"
# Ontologies that have moved or are published under several IRIs keep one prefix.
ALIASES = {
    "RADLEX": r"(?i)https?://.*radlex.*",
    "NCIT": r"https?://ncicb\.nci\.nih\.gov/xml/owl/EVS/Thesaurus\.owl#",
    "NCBITaxon": r"https?://purl\.bioontology\.org/ontology/NCBITAXON/",
}
IRI = r"^(?i:[a-z][a-z0-9+.-]*://|urn:)"
# An IRI is a namespace and a local id. The first of these that fits gives the namespace.
NAMESPACE_PATTERNS = (
    rf"^({re.escape(OBO)}[A-Za-z][A-Za-z_]*_)\d+$",
    rf"^({re.escape(OBO)}[A-Za-z][A-Za-z0-9.-]*_)[^/#]+$",
    r"^(.*[/#](?:[A-Z]{2,}|Orphanet)_)[A-Z]*\d+$",
    r"^(.*#).",
    r"^(.*/)[^/]",
    r"^(.*:).",
)


def prefix_of(ids: pl.Expr) -> pl.Expr:
    return ids.str.extract(r"^([^:]*):")


class Prefixes:
    """Gives each namespace one prefix, and never one prefix to two namespaces.

    >>> prefixes = Prefixes()
    >>> iris = [OBO + "GO_0005634", "http://a.example/ducts#Velmar", "http://b.example/ducts#Velmar"]
    >>> prefixes.compress(pl.Series(iris)).to_list()
    ['GO:0005634', 'ducts:Velmar', 'ducts2:Velmar']
    """

    def __init__(self, known: Mapping[str, str] | None = None) -> None:
        self._known = STANDARD | dict(known or {})
        self.used: dict[str, str] = {}  # those that are not OBO Foundry's

    def compress(self, ids: pl.Series, declared: Mapping[str, str] | None = None) -> pl.Series:
        """CURIEs for the IRIs among `ids`, with the prefixes that a file `declared` if possible."""
        iris = ids.filter(ids.str.contains(IRI)).unique().to_frame("iri")
        if iris.is_empty():
            return ids
        iri = pl.col("iri")
        iris = iris.with_columns(
            namespace=pl.coalesce(iri.str.extract(pattern) for pattern in NAMESPACE_PATTERNS)
        ).drop_nulls()
        wishes = {namespace: prefix for prefix, namespace in sorted((declared or {}).items())}
        # The largest namespace chooses first.
        sizes = iris.group_by("namespace").len().sort("len", "namespace", descending=[True, False])
        chosen = {space: self._choose(space, wishes.get(space)) for space in sizes["namespace"]}
        curies = iris.select(
            pl.col("namespace").replace(chosen) + ":" + iri.str.strip_prefix(pl.col("namespace"))
        )
        return ids.replace(iris["iri"], curies.to_series())

    def _choose(self, namespace: str, wish: str | None) -> str:
        if foundry := re.fullmatch(rf"{re.escape(OBO)}([^/#]+)_", namespace):
            return foundry[1]
        for prefix, pattern in ALIASES.items():
            if re.fullmatch(pattern, namespace):
                self.used.setdefault(prefix, namespace)
                return prefix
        prefix = next((key for key, value in self._known.items() if value == namespace), "")
        if not prefix:
            stem = wish or short_name(namespace)
            candidates = (stem if number == 1 else f"{stem}{number}" for number in count(1))
            prefix = next(name for name in candidates if name not in self._known)
        self._known[prefix] = self.used[prefix] = namespace
        return prefix


def short_name(iri: str) -> str:
    """The most telling word of an IRI.

    >>> short_name("http://example.org/2020/ducts.owl#"), short_name("https://www.velmar.org/terms/")
    ('ducts', 'velmar')
    """
    generic = r"(?i)https?|urn|www|org|com|net|edu|owl|obo|rdf|ttl|xml|ofn|owx|json|"
    generic += (
        r"ontology|ontologies|terms?|class|concepts?|resource|schema|purl|vocab|id|ns|v?[\d_-]*"
    )
    words = [word for word in re.split(r"[^\w-]+", iri) if not re.fullmatch(generic, word)]
    return words[-1].strip("_-") if words else "ns"


def expand(ids: pl.Expr, prefixes: Mapping[str, str], *, base: str) -> pl.Expr:
    """IRIs for CURIEs. An unknown prefix is OBO Foundry's, and a bare id belongs to `base`."""
    prefix = prefix_of(ids)
    namespace = prefix.replace_strict(STANDARD | dict(prefixes), default=OBO + prefix + "_")
    local = ids.str.replace(r"^[^:]*:", "")
    iri = pl.when(ids.str.contains(IRI)).then(ids).otherwise(namespace.fill_null(base) + local)
    return iri.str.replace_many({mark: f"%{ord(mark):02X}" for mark in ' \t\n\r<>"{}|\\^`'})
