"""ROBOT templates, KGCL, KGX, SSSOM and lexicons, read by their own tools."""

import csv
import subprocess
import sys
from pathlib import Path

import yaml
from kgcl_schema.grammar.parser import parse
from kgcl_schema.utils import from_yaml

from loaders.ontologies import read_ontology

SOURCE = Path(__file__).with_name("ex.obo").read_text()
PREFIX = "EX: http://purl.obolibrary.org/obo/EX_"


def table(path, **options):
    lines = (line for line in path.read_text().splitlines() if not line.startswith("#"))
    return list(csv.DictReader(lines, delimiter="\t", **options))


def built(robot, template):
    result = template.with_name("built.owl")
    robot("template", "--prefix", PREFIX, "--template", template, "--output", result)
    return result


def test_robot_builds_the_template(grown, robot, tmp_path):
    result = built(robot, *grown.export(tmp_path / "new.robot.tsv", sentences=True))
    changes = read_ontology(result)
    assert set(changes.names.rows()) == {
        ("EX:NEW0000001", "velmar tuft cell", "label"),
        ("EX:0000002", "brush cell", "narrow"),
    }
    assert set(changes.edges.rows()) == {
        ("EX:NEW0000001", "is_a", "EX:0000002"),
        ("EX:0000002", "part_of", "EX:0000004"),
    }
    assert 'A velmar cell with a "tuft" & a <tip>.' in changes.terms["definition"]
    assert result.read_text().count('contributor rdf:resource="https://orcid.org/') == 3


def test_a_parent_with_quotes_in_its_name_is_given_by_id(loaded, accept, robot, tmp_path):
    kb = loaded({"ex.obo": "[Term]\nid: EX:1\nname: Velmaria sp. 'pond B'\n"})
    name = "Velmaria sp. 'pond B' strain 4"
    accept(kb, {"id": "t", "kind": "term", "term": "EX:2", "name": name, "parents": ["EX:1"]})
    (path,) = kb.export(tmp_path / "new.tsv", format="robot")
    assert table(path)[1]["Parent"] == "EX:1"
    assert read_ontology(built(robot, path)).names.rows() == [("EX:2", name, "label")]


def test_kgcl_commands_parse(grown, tmp_path):
    (path,) = grown.export(tmp_path / "new.kgcl")
    node, synonym, part, definition, parent = parse(path.read_text())
    assert (node.about_node, node.name) == ("EX:NEW0000001", "velmar tuft cell")
    assert (synonym.new_value, synonym.qualifier) == ("brush cell", "narrow")
    assert (part.subject, part.predicate, part.object) == (
        "EX:0000002",
        "BFO:0000050",
        "EX:0000004",
    )
    assert definition.new_value == 'A velmar cell with a "tuft" & a <tip>.'
    assert (parent.predicate, parent.object) == ("rdfs:subClassOf", "EX:0000002")


def test_an_apostrophe_goes_out_as_kgcl_yaml_with_what_depends_on_it(
    loaded, accept, tmp_path, caplog
):
    synonym = {"kind": "synonym", "term": "EX:0000001", "scope": "exact", "relation": "synonym"}
    kb = accept(
        loaded(),
        synonym | {"id": "a", "name": "net mender's rash"},
        synonym | {"id": "b", "name": "plain rash"},
        {
            "id": "c",
            "kind": "term",
            "term": "EX:7",
            "name": "mender's cell",
            "parents": ["EX:0000001"],
        },
    )
    text, rest = kb.export(tmp_path / "new.kgcl")
    assert [change.new_value for change in parse(text.read_text())] == ["plain rash"]
    node, gained, edge = from_yaml(str(rest)).change_set
    assert (node.name, gained.new_value, edge.subject) == (
        "mender's cell",
        "net mender's rash",
        "EX:7",
    )
    assert f"went to {rest.name}" in caplog.text


def test_kgx_tells_synonym_scopes_apart_and_has_a_node_for_each_end(grown, tmp_path):
    nodes, edges = (
        table(path, quoting=csv.QUOTE_NONE) for path in grown.export(tmp_path / "all.kgx.tsv")
    )
    node = next(row for row in nodes if row["id"] == "EX:0000002")
    assert (node["exact_synonym"], node["broad_synonym"]) == ("VC", "lining cell")
    assert set(node["synonym"].split("|")) == {"VC", "lining cell", "brush cell"}
    assert {edge[end] for edge in edges for end in ("subject", "object")} <= {
        row["id"] for row in nodes
    }
    assert {(edge["predicate"], edge["agent_type"]) for edge in edges} >= {
        ("biolink:subclass_of", "manual_agent"),
        ("biolink:part_of", "manual_validation_of_automated_agent"),
        ("biolink:member_of", "text_mining_agent"),
    }


def test_a_link_that_is_carried_is_not_reported_lost(loaded, tmp_path, caplog):
    source = """@prefix : <http://radlex.org/RID/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
    :RID1 a owl:Class ; :Preferred_name "organ" ; :FMAID "7" .
    :RID2 a owl:Class ; :Preferred_name "lobe" ; :Part_Of :RID1 ."""
    (path,) = loaded({"radlex.ttl": source}).export(tmp_path / "out.obo")
    assert "part_of RADLEX:RID1" in path.read_text(encoding="utf-8")
    assert "OBO could not carry: FMAID (1)." in caplog.text


def test_kgx_disarms_formulas_and_leaves_signed_names(loaded, tmp_path):
    formulas, names = ["=1+1", "+SUM(A1)", "-1+cmd|x!A0"], ["-1 frameshift", "+ strand (RNA)"]
    stanzas = [f"[Term]\nid: OT:{n}\nname: {name}\n" for n, name in enumerate(formulas + names)]
    nodes, _ = loaded({"ot.obo": "\n".join(stanzas)}).export(tmp_path / "all.kgx.tsv")
    written = {row["name"] for row in table(nodes, quoting=csv.QUOTE_NONE)}
    assert written >= {*names, *(f"'{formula}" for formula in formulas)}


def test_sssom_declares_every_prefix_and_validates(loaded, tmp_path):
    other = '[Term]\nid: OT:1\nname: Velmar ducts\nsynonym: "VC" EXACT []\nxref: OLD CATALOGUE:4\n'
    (path,) = loaded({"ex.obo": SOURCE, "ot.obo": other}).export(tmp_path / "m.sssom.tsv")
    assert [(row["subject_id"], row["predicate_id"], row["object_id"]) for row in table(path)] == [
        ("EX:0000002", "oboInOwl:hasDbXref", "other.db:77"),
        ("EX:0000004", "skos:exactMatch", "OT:1"),
    ]
    header = "\n".join(line[1:] for line in path.read_text().splitlines() if line[0] == "#")
    assert set(yaml.safe_load(header)["curie_map"]) == {"EX", "OT", "oboInOwl", "other.db"}
    command = [sys.executable, "-c", "from sssom.cli import main; main()", "validate", path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_a_lexicon_keeps_formulas_as_text(grown, tmp_path):
    rows = table(*grown.export(tmp_path / "lexicon.tsv"))
    assert [(row["category"], row["name"]) for row in rows] == [
        ("velmar cell", "club cell"),
        ("velmar cell", "'=2+2"),
    ]
    names = table(*grown.export(tmp_path / "lexicon.tsv", content="ontology"))
    assert {"id": "EX:0000002", "name": "brush cell", "scope": "narrow"} in names
