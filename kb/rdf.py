"""RDF as a table, and the words of OWL and OBO that readers and writers share."""

import polars as pl
from pyoxigraph import RdfFormat

from kb.prefixes import OBO, STANDARD
from kb.schema.ontology import SCOPES

# A blank node starts with `_:`. The object is a literal if it has a datatype.
TRIPLE = dict.fromkeys(["subject", "predicate", "object", "datatype", "language"], pl.String)
subject, predicate, end = pl.col("subject"), pl.col("predicate"), pl.col("object")
FORMATS = {"rdfxml": RdfFormat.RDF_XML, "turtle": RdfFormat.TURTLE, "ntriples": RdfFormat.N_TRIPLES}

RDF, RDFS, OWL, XSD, SKOS, OIO, DCTERMS = (
    STANDARD[prefix] for prefix in ("rdf", "rdfs", "owl", "xsd", "skos", "oboInOwl", "dcterms")
)
NAMESPACES = STANDARD | {"obo": OBO}
TYPE = RDF + "type"
LABEL = RDFS + "label"
SUBCLASS = RDFS + "subClassOf"
STRING = XSD + "string"
DEFINITION = OBO + "IAO_0000115"
REPLACED_BY = OBO + "IAO_0100001"
DEPRECATED = OWL + "deprecated"
EXAMPLE = OBO + "IAO_0000112"
XREF = OIO + "hasDbXref"
NAMESPACE = OIO + "hasOBONamespace"
RANK = OBO + "ncbitaxon#has_rank"
PART_OF = "BFO:0000050"
SYNONYMS = {scope: f"{OIO}has{scope.title()}Synonym" for scope in SCOPES}
