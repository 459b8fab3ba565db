"""OBO and OBO Graphs exports, as pronto and OWLAPI read them."""

import difflib
from pathlib import Path

import pronto
import pytest

from loaders.ontologies import read_ontology

SOURCE = Path(__file__).with_name("ex.obo").read_text()
TERM = {
    "id": "t",
    "kind": "term",
    "term": "EX:0000100",
    "name": "tuft cell",
    "parents": ["EX:0000002"],
}


def differences(before, after):
    lines = difflib.ndiff(before.splitlines(keepends=True), after.splitlines(keepends=True))
    return [line for line in lines if line[0] in "+-"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_one_accepted_term_is_the_only_difference(loaded, accept, tmp_path, newline):
    text = SOURCE.replace("\n", newline)
    kb = loaded({"ex.obo": text})
    assert kb.export(tmp_path / "same.obo")[0].read_bytes() == text.encode()
    after = accept(kb, TERM).export(tmp_path / "out.obo")[0].read_bytes().decode()
    start = after.index(f"[Term]{newline}id: EX:0000100")
    stop = after.index("[Typedef]")
    assert after[:start] + after[stop:] == text
    assert f"is_a: EX:0000002 ! velmar cell{newline}{newline}" in after[start:stop]


def test_a_synonym_and_an_edge_join_their_stanza_in_the_files_own_words(loaded, accept, tmp_path):
    text = SOURCE.replace("part_of", "inside")
    (path,) = accept(loaded({"ex.obo": text})).export(tmp_path / "out.obo")
    stanza = path.read_text().split("\n\n")[2]
    added = [
        line.split(" {")[0] for line in differences(text.split("\n\n")[2] + "\n", stanza + "\n")
    ]
    assert added == ['+ synonym: "brush cell" NARROW [PMID:1]', "+ relationship: inside EX:0000004"]
    assert path.read_text().count("[Typedef]") == 1


@pytest.mark.parametrize("content", ["ontology", "changes", "graph"])
@pytest.mark.parametrize("name", ["out.obo", "out.json"])
@pytest.mark.filterwarnings("ignore:.*instance")
def test_pronto_reads_the_changes(grown, tmp_path, name, content):
    ontology = pronto.Ontology(
        str(*grown.export(tmp_path / name, content=content)), encoding="utf-8"
    )
    term, parent = ontology["EX:NEW0000001"], ontology["EX:0000002"]
    assert (term.name, str(term.definition)) == (
        "velmar tuft cell",
        'A velmar cell with a "tuft" & a <tip>.',
    )
    assert parent in term.superclasses(1)
    assert ("brush cell", "NARROW") in {
        (found.description, found.scope) for found in parent.synonyms
    }


def test_owlapi_reads_the_changes(grown, robot, tmp_path):
    (path,) = grown.export(tmp_path / "out.obo", sentences=True)
    robot("convert", "--input", path, "--output", tmp_path / "back.ofn")
    back = read_ontology(tmp_path / "back.ofn")
    assert ("EX:NEW0000001", "is_a", "EX:0000002") in back.edges.rows()
    assert ("EX:0000002", "part_of", "EX:0000004") in back.edges.rows()


def test_several_ontologies_give_one_stanza_for_each_term(loaded, accept, tmp_path):
    other = "ontology: ot\n\n[Term]\nid: OT:1\nname: rash\n\n"
    other += "[Term]\nid: EX:0000002\nname: old name\nxref: OT:1\n"
    table = "id,name,parent\nTB:1,velmar rash,OT:1\nTB:2,mild velmar rash,TB:1\n"
    kb = accept(loaded({"a.obo": other, "ex.obo": SOURCE, "rashes.csv": table}))
    (path,) = kb.export(tmp_path / "out.obo")
    ontology = pronto.Ontology(str(path), encoding="utf-8")
    shared = ontology["EX:0000002"]
    assert (shared.name, shared.comment, shared.namespace) == (
        "velmar cell",
        "Seen once.",
        "velmar",
    )
    assert {xref.id for xref in shared.xrefs} == {"OT:1", "other.db:77"}
    assert ontology["OT:1"] in ontology["TB:2"].superclasses()
    assert path.read_text().count("id: EX:0000002\n") == 1


def test_another_format_reports_what_it_could_not_carry(grown, tmp_path, caplog):
    grown.export(tmp_path / "out.obo")
    assert "could not carry" not in caplog.text
    grown.export(tmp_path / "out.json")
    assert "could not carry" in caplog.text
    assert "disjoint_from (1)" in caplog.text and "comment (1)" in caplog.text
