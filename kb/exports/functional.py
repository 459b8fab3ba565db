"""OWL functional syntax, in which the editors' files of many OBO Foundry ontologies are kept."""

import re

import pyhornedowl

from kb.axioms import sharing_restrictions
from kb.errors import OntogrowError
from kb.exports import rdfxml
from kb.exports.output import Output
from kb.exports.owl import added_triples
from kb.exports.selection import TAIL, Selection


def write(selection: Selection, output: Output) -> None:
    source = selection.only_file("functional")
    if selection.ontologies and not source:
        # horned-owl drops, without a word, the triples of a foreign file that it cannot place.
        raise OntogrowError(
            "Functional syntax is written for one ontology that was loaded in it, or with "
            "--content changes. Export .owl, which every OWL editor opens."
        )
    header = f'<owl:Ontology rdf:about="{selection.iri}"/>\n</rdf:RDF>'
    batches = map(sharing_restrictions, added_triples(selection))
    xml = "".join(rdfxml.document(batches)).replace("</rdf:RDF>", header)
    text = pyhornedowl.open_ontology_from_string(xml, "rdf").save_to_string("ofn")
    if source:
        axioms = text.partition(f"Ontology(<{selection.iri}>")[2].rpartition(")")[0].strip("\n")
        own = source.text()
        closing = re.search(r"\)\s*(?:^#.*\s*)*\Z", own[-TAIL:], flags=re.MULTILINE)
        place = len(own) - len(closing[0]) if closing else own.rindex(")")
        text = own[:place] + (f"\n{axioms}\n" if axioms.strip() else "") + own[place:]
    output.open().write(text)
