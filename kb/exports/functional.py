"""OWL functional syntax, in which the editors' files of many OBO Foundry ontologies are kept."""

import re

import pyhornedowl

from kb.exports import rdfxml
from kb.exports.output import Output
from kb.exports.owl import added_triples, all_triples
from kb.exports.selection import Selection

HEADER = '<owl:Ontology rdf:about="urn:additions"/>\n</rdf:RDF>'


def write(selection: Selection, output: Output) -> None:
    source = selection.only_file("functional")
    batches = added_triples(selection) if source else all_triples(selection, output.lost)
    xml = "".join(rdfxml.document(batches))
    if source:
        xml = xml.replace("</rdf:RDF>", HEADER)
    text = pyhornedowl.open_ontology_from_string(xml, "rdf").save_to_string("ofn")
    if source:
        axioms = text.partition("Ontology(<urn:additions>")[2].rpartition(")")[0].strip("\n")
        own = source.text()
        closing = re.search(r"\)\s*(?:^\s*#.*\s*)*\Z", own[-(2**16) :], flags=re.MULTILINE)
        place = len(own) - len(closing[0]) if closing else own.rindex(")")
        text = own[:place] + (f"\n{axioms}\n" if axioms.strip() else "") + own[place:]
    output.open().write(text)
