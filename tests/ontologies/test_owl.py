import json

import pyhornedowl
import pyoxigraph as ox
import pytest

from kb.errors import InputError
from kb.prefixes import OBO
from kb.rdf import NAMESPACES

PREFIXES = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in NAMESPACES.items())
SPACES = " ".join(f'xmlns:{name}="{iri}"' for name, iri in NAMESPACES.items())
DUCT = f"""{PREFIXES}
obo:ex.owl a owl:Ontology .
obo:BFO_0000050 a owl:ObjectProperty .
obo:EX_2 a owl:Class ; rdfs:label "organ" .
obo:EX_1 a owl:Class ; rdfs:label "velmar duct" ; obo:IAO_0000115 "A duct." ;
  oboInOwl:hasExactSynonym "velmar canal" , "velmar tube" , "ductus velmaris" ;
  oboInOwl:hasAlternativeId "EX:9" ;
  rdfs:subClassOf obo:EX_2 ,
    [ a owl:Restriction ; owl:onProperty obo:BFO_0000050 ; owl:someValuesFrom obo:EX_2 ] .
"""


def written_as(syntax):
    forms = {"turtle": ox.RdfFormat.TURTLE, "ntriples": ox.RdfFormat.N_TRIPLES}
    triples = ox.parse(DUCT, ox.RdfFormat.TURTLE)
    text = ox.serialize(triples, format=forms.get(syntax, ox.RdfFormat.RDF_XML)).decode()
    if short := {"functional": "ofn", "owlxml": "owx", "manchester": "omn"}.get(syntax):
        return pyhornedowl.open_ontology_from_string(text, "rdf").save_to_string(short)
    return text


SYNTAXES = ["turtle", "ntriples", "rdfxml", "functional", "owlxml", "manchester"]


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_every_syntax_is_known_by_its_content_and_gives_one_graph(read, syntax):
    ontology = read(written_as(syntax), "ex.owl")
    assert (ontology.id, ontology.warnings) == ("EX", [])
    assert set(ontology.names.filter(scope="exact")["text"]) == {
        "velmar canal",
        "velmar tube",
        "ductus velmaris",
    }
    assert ontology.terms.select("id", "name", "definition", "obsolete").rows() == [
        ("EX:1", "velmar duct", "A duct.", False),
        ("EX:2", "organ", None, False),
        ("EX:9", None, None, True),
    ]
    assert ontology.edges.rows() == [
        ("EX:1", "is_a", "EX:2"),
        ("EX:1", "part_of", "EX:2"),
        ("EX:9", "replaced_by", "EX:1"),
    ]


@pytest.mark.parametrize("syntax", SYNTAXES[:-1])
def test_a_cut_file_is_refused(read, syntax):
    text = written_as(syntax)
    with pytest.raises(InputError, match="cut short"):
        read(text[: text.index("velmar tube") + 3], "ex.owl")


def test_owl_xml_with_abbreviated_iris(read):
    text = f"""<Ontology xmlns="{NAMESPACES["owl"]}"><Prefix name="obo" IRI="{OBO}"/>
      <Declaration><Class abbreviatedIRI="obo:EX_1"/></Declaration>
      <AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/>
        <AbbreviatedIRI>obo:EX_1</AbbreviatedIRI><Literal>velmar assay</Literal>
      </AnnotationAssertion></Ontology>"""
    assert read(text, "ex.owl").names.rows() == [("EX:1", "velmar assay", "label")]


@pytest.mark.parametrize("order", [1, -1])
def test_the_english_label_wins(read, order):
    labels = " , ".join(['"Velmardrüse"@de', '"velmar gland"@en', '"glande de Velmar"@fr'][::order])
    ontology = read(f"{PREFIXES} obo:EX_1 a owl:Class ; rdfs:label {labels} .")
    assert ontology.names.rows() == [("EX:1", "velmar gland", "label")]


def test_an_import_that_cannot_be_found_is_named(read):
    ontology = read(DUCT + "obo:ex.owl owl:imports <urn:example:extra> .")
    assert "velmar duct" in ontology.terms["name"]
    assert ["urn:example:extra" in warning for warning in ontology.warnings] == [True]


def test_imports_come_from_a_catalog_or_a_neighbour_and_may_loop(read, tmp_path):
    read("import: ex\n[Term]\nid: A:1\nname: near\n", "near.obo")
    read("[Term]\nid: B:1\nname: listed\n", "parts/b.obo")
    (tmp_path / "catalog-v001.xml").write_text(
        '<catalog><uri name="urn:b" uri="parts/b.obo"/></catalog>'
    )
    ontology = read(DUCT + "obo:ex.owl owl:imports <urn:b> , obo:near.owl .", "ex.ttl")
    assert (ontology.id, ontology.warnings) == ("EX", [])
    assert {"near", "listed"} < set(ontology.terms["name"])


def test_radlex_has_metaclasses_and_its_own_words(read):
    ontology = read(f"""{PREFIXES} @prefix : <http://radlex.org/RID/> .
      :kind rdfs:subClassOf owl:Class . :organ_kind rdfs:subClassOf :kind .
      :RID1 a :kind ; rdfs:label "RID1"@en ; :Preferred_name "velmar organ" , "Velmarorgan"@de .
      :RID2 a :organ_kind ; rdfs:label "velmar lobe" ; :Synonym "lobus" ; :Part_Of :RID1 ;
        :Deprecated_RID "RID3" .""")
    assert ontology.id == "RADLEX"
    assert ontology.names["text"].to_list() == ["velmar organ", "velmar lobe", "lobus"]
    assert ontology.edges.rows() == [
        ("RADLEX:RID2", "part_of", "RADLEX:RID1"),
        ("RADLEX:RID3", "replaced_by", "RADLEX:RID2"),
    ]


def test_ncit_has_coded_properties_and_synonyms_on_nodes_of_their_own(read):
    ontology = read(
        f"""{PREFIXES} @prefix : <http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#> .
      :R82 a owl:ObjectProperty ; rdfs:label "Anatomic_Structure_Is_Physical_Part_Of" .
      :C1 a owl:Class ; rdfs:label "Velmar_Lobe" ; :P90 "Lobus" ; :P97 "A lobe." ;
        oboInOwl:hasRelatedSynonym [ rdfs:label "Velmar Part" ] ;
        owl:equivalentClass [ owl:intersectionOf ( :C2
          [ owl:onProperty :R82 ; owl:someValuesFrom :C3 ] ) ] .
      :C2 a owl:Class . :C3 a owl:Class ."""
    )
    assert ontology.names.rows() == [
        ("NCIT:C1", "Velmar Lobe", "label"),
        ("NCIT:C1", "Lobus", "exact"),
        ("NCIT:C1", "Velmar Part", "related"),
    ]
    assert ontology.edges.rows() == [
        ("NCIT:C1", "is_a", "NCIT:C2"),
        ("NCIT:C1", "part_of", "NCIT:C3"),
    ]


def test_skos_and_two_namespaces_with_one_name(read):
    def scheme(host):
        return f"""{PREFIXES} @prefix : <http://{host}.example/ducts#> .
          :a a skos:Concept ; skos:prefLabel "duct" ; skos:narrower :b .
          :b skos:altLabel "canal" ."""

    first = read(scheme("one"))
    assert first.edges.rows() == [("ducts:b", "is_a", "ducts:a")]
    assert ("ducts:b", "canal", "exact") in first.names.rows()
    assert read(scheme("two"), prefixes=first.prefixes).id == "ducts2"
    assert read(scheme("one"), prefixes=first.prefixes).id == "ducts"


def test_obographs_subsets_are_no_terms(read):
    synonyms = [{"pred": "hasBroadSynonym", "val": "tube"}]
    nodes = [
        {"id": OBO + "EX_1", "type": "CLASS", "lbl": "duct", "meta": {"synonyms": synonyms}},
        {"id": OBO + "ex#slim", "lbl": "slim"},
    ]
    edges = [{"sub": OBO + "EX_1", "pred": OBO + "BFO_0000050", "obj": OBO + "EX_2"}]
    ontology = read(json.dumps({"graphs": [{"nodes": nodes, "edges": edges}]}))
    assert ontology.names.rows() == [("EX:1", "duct", "label"), ("EX:1", "tube", "broad")]
    assert ontology.edges.rows() == [("EX:1", "part_of", "EX:2")]


def test_a_bad_turtle_line_costs_only_itself_or_the_file_is_refused(read):
    ontology = read(DUCT.replace('"EX:9"', "EX 9"))
    assert ontology.warnings == ["skipped a line with a syntax error: once (line 16)"]
    assert ontology.edges.height == 2
    with pytest.raises(InputError, match="line 14"):  # its properties would pass to another term
        read(DUCT.replace("obo:EX_1 a", "obo EX_1 a"))


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            f'<!DOCTYPE r [<!ENTITY e0 "ha">{BOMB}]><rdf:RDF {SPACES}>&e9;</rdf:RDF>',
            "entity is over",
        ),
        (
            f'<!DOCTYPE r [<!ENTITY e SYSTEM "secret.txt">]><rdf:RDF {SPACES}>&e;</rdf:RDF>',
            "external",
        ),
        ('<!DOCTYPE r [<!ENTITY e SYSTEM "secret.txt">]><Ontology>&e;</Ontology>', "external"),
        ("Ontology(SubClassOf(<urn:a> " + "ObjectComplementOf(" * 50_000, "nested"),
        ("<Ontology>" + "<a>" * 5000 + "</a>" * 5000 + "</Ontology>", "depth"),
        ('{"graphs": ' + "[" * 100_000, "nested"),
        ('{"name": "a package"}', "not OBO Graphs"),
        ("<!DOCTYPE html><html><body>Sign in</body></html>", "web page"),
        ("Dear colleague,\nhere it is.\n", "not OBO, OWL"),
        ("\n", "empty"),
    ],
    ids=range(10),
)
def test_what_is_no_ontology_or_past_a_limit_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "ex.owl")
