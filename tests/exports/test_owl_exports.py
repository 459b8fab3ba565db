"""OWL exports, as rdflib, owlready2, pronto and OWLAPI read them."""

from pathlib import Path

import owlready2
import pronto
import pytest
import rdflib
from rdflib import DCTERMS, OWL, RDF, RDFS, SKOS, Literal, URIRef
from rdflib.compare import isomorphic

from kb.errors import OntogrowError
from loaders.ontologies import read_ontology

SOURCE = Path(__file__).with_name("ex.obo")
OBO = rdflib.Namespace("http://purl.obolibrary.org/obo/")
OIO = rdflib.Namespace("http://www.geneontology.org/formats/oboInOwl#")
NEW = OBO.EX_NEW0000001
PREFIXES = f"""@prefix owl: <{OWL}> . @prefix rdfs: <{RDFS}> . @prefix obo: <{OBO}> .
@prefix skos: <{SKOS}> . @prefix : <http://example.org/ducts#> .
"""
TANGLED = f"""{PREFIXES}
obo:ex.owl a owl:Ontology .
obo:EX_0000002 a owl:Class ; rdfs:label "velmar cell"@en , "Velmarzelle"@de ;
    rdfs:comment "two\\r\\nlines & <more>" ; :count 3 ; rdfs:subClassOf _:shared ;
    owl:equivalentClass [ owl:unionOf ( obo:EX_0000004 [ owl:complementOf :Other ] _:shared ) ] .
_:shared a owl:Restriction ; owl:onProperty :near ; owl:allValuesFrom obo:EX_0000004 .
obo:EX_0000004 a owl:Class ; :sizes ( 1 2 ) ; :empty [] .
_:a :near _:b . _:b :near _:a .
"""


def parsed(path):
    return rdflib.Graph().parse(path, format="turtle" if path.suffix == ".ttl" else "xml")


@pytest.mark.parametrize("name", ["out.owl", "out.ttl"])
def test_rdflib_finds_each_change_with_its_credit(grown, tmp_path, name):
    graph = parsed(*grown.export(tmp_path / name))
    assert graph.value(NEW, RDFS.label) == Literal("velmar tuft cell")
    assert graph.value(NEW, OBO.IAO_0000115) == Literal('A velmar cell with a "tuft" & a <tip>.')
    assert graph.value(NEW, RDFS.subClassOf) == OBO.EX_0000002
    assert graph.value(NEW, DCTERMS.contributor) == URIRef("https://orcid.org/0000-0000-0000-0000")
    assert graph.value(NEW, DCTERMS.date).datatype == rdflib.XSD.dateTime
    assert Literal("PMID:1") in set(graph.objects(NEW, DCTERMS.source))
    assert (OBO.EX_0000002, OIO.hasNarrowSynonym, Literal("brush cell")) in graph
    assert OBO.EX_0000004 in set(
        graph.objects(OBO.EX_0000002, RDFS.subClassOf / OWL.someValuesFrom)
    )


def test_owlready2_and_pronto_read_rdfxml(grown, tmp_path):
    (path,) = grown.export(tmp_path / "out.owl")
    world = owlready2.World()
    world.get_ontology(path.as_uri()).load()
    assert world[str(OBO.EX_0000001)] in world[str(NEW)].ancestors()
    term = pronto.Ontology(str(path), encoding="utf-8")["EX:NEW0000001"]
    assert {above.id for above in term.superclasses()} == {term.id, "EX:0000002", "EX:0000001"}


def test_owlapi_finds_every_axiom_of_the_obo_source(grown, robot, tmp_path):
    (path,) = grown.export(tmp_path / "out.owl")
    report = robot("diff", "--left", SOURCE, "--right", path).splitlines()
    # OWLAPI also labels its own annotation properties, and words the header otherwise.
    lost = [line for line in report if line.startswith("- ") and "obo/EX_" in line]
    assert lost == []
    added = [line for line in report if line.startswith("+ SubClassOf")]
    assert len(added) == 2


@pytest.mark.parametrize("name", ["out.owl", "out.ttl"])
def test_the_whole_graph_is_owl_dl_for_owlapi(grown, robot, tmp_path, name):
    (path,) = grown.export(tmp_path / name, content="graph")
    assert "in profile" in robot("validate-profile", "--profile", "DL", "--input", path)


@pytest.mark.parametrize("name", ["out.owl", "out.obo", "out.json"])
@pytest.mark.parametrize("first", ["in.owl", "in.ttl", "in.obo", "in.json"])
def test_any_syntax_exports_to_any_other(loaded, accept, tmp_path, first, name):
    kb = loaded()
    kb.load(*kb.export(tmp_path / first))
    before = read_ontology(SOURCE)
    after = read_ontology(*accept(kb).export(tmp_path / name))
    assert after.id == "EX"
    assert set(after.names.rows()) - set(before.names.rows()) == {
        ("EX:NEW0000001", "velmar tuft cell", "label"),
        ("EX:0000002", "brush cell", "narrow"),
    }
    assert set(after.edges.rows()) ^ set(before.edges.rows()) == {
        ("EX:NEW0000001", "is_a", "EX:0000002"),
        ("EX:0000002", "part_of", "EX:0000004"),
    }
    assert after.terms.filter(after.terms["id"] != "EX:NEW0000001").equals(before.terms)


def test_rdf_keeps_every_triple_in_either_syntax(loaded, tmp_path):
    kb = loaded({"ex.ttl": TANGLED})
    original = parsed(tmp_path / "ex.ttl")
    (xml,) = kb.export(tmp_path / "out.owl")
    assert isomorphic(parsed(xml), original)
    kb.load(xml)
    assert isomorphic(parsed(*kb.export(tmp_path / "out.ttl")), original)


def test_a_file_in_its_own_syntax_only_gains_lines(loaded, accept, tmp_path):
    kb = loaded()
    sources = [kb.export(tmp_path / f"in.{suffix}")[0] for suffix in ("owl", "ttl")]
    accept(kb)
    for source in sources:
        kb.load(source)
        (path,) = kb.export(source.with_stem("out"))
        lines = iter(path.read_text().splitlines())
        assert all(line in lines for line in source.read_text().splitlines())
        assert "velmar tuft cell" in path.read_text()


def test_an_editors_file_in_functional_syntax_gains_axioms(loaded, accept, robot, tmp_path):
    source = tmp_path / "ex-edit.ofn"
    robot("convert", "--input", SOURCE, "--output", source)
    kb = accept(loaded({source.name: source.read_text()}))
    report = robot("diff", "--left", source, "--right", *kb.export(tmp_path / "out.ofn"))
    assert "0 axioms in left ontology but not in right" in report
    assert report.count("+ SubClassOf") == 2
    assert report.count("orcid.org") == 3


def test_a_skos_scheme_gains_concepts_not_classes(loaded, accept, tmp_path):
    kb = loaded({"ducts.ttl": f'{PREFIXES} :duct a skos:Concept ; skos:prefLabel "a duct" .'})
    change = {"id": "t", "kind": "term", "term": "ducts:NEW1", "name": "velmar duct"}
    accept(kb, change | {"ontology": "ducts", "parents": ["ducts:duct"]})
    graph, new = parsed(*kb.export(tmp_path / "out.ttl")), URIRef("http://example.org/ducts#NEW1")
    assert list(graph.objects(new, RDF.type)) == [SKOS.Concept]
    assert graph.value(new, SKOS.prefLabel) == Literal("velmar duct")
    assert graph.value(new, SKOS.broader) == URIRef("http://example.org/ducts#duct")


def test_several_ontologies_share_one_header(loaded):
    table = "id,name,parent\nTB:1,velmar rash,\nTB:2,mild velmar rash,TB:1\n"
    kb = loaded({"ex.obo": SOURCE.read_text(), "rashes.csv": table})
    graph = kb.to_rdflib()
    assert len(list(graph.subjects(RDF.type, OWL.Ontology))) == 1
    assert (OBO.TB_2, RDFS.subClassOf, OBO.TB_1) in graph
    assert (OBO.EX_0000001, OWL.disjointWith, OBO.EX_0000003) in graph
    assert (OBO.TB_2, None, None) not in kb.to_rdflib(ontology="ex")


def test_facts_are_individuals_of_their_category(grown):
    graph = grown.to_rdflib(content="graph")
    fact = graph.value(predicate=RDFS.label, object=Literal("club cell"))
    assert set(graph.objects(fact, RDF.type)) == {OWL.NamedIndividual, OBO.EX_0000002}
    assert (fact, None, None) not in grown.to_rdflib()


def test_the_check_names_only_the_change_at_fault(loaded, accept, robot, tmp_path):
    clash = {"id": "x1", "kind": "edge", "term": "EX:0000002", "parents": ["EX:0000004"]}
    kb = accept(loaded())
    assert kb.check_changes().empty
    accept(kb, clash)
    with pytest.raises(
        OntogrowError, match=r"x1: the edge .* EX:0000002, EX:NEW0000001"
    ) as refusal:
        kb.export(tmp_path / "out.owl", check=True)
    assert "t1" not in str(refusal.value) and "e1" not in str(refusal.value)
    assert not (tmp_path / "out.owl").exists()
