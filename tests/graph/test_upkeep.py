"""The graph follows the tables and the decisions, on both engines."""

import shutil

import pytest

from kb.schema.facts import FACTS
from ontogrow import BusyError, InputError, KnowledgeBase
from tests.graph.samples import DISEASES, ask, everything, fill, term, write

STATUS = "MATCH (s:Suggestion) RETURN s.status ORDER BY s.id"
INSTANCES = "MATCH (i:Instance) RETURN count(i)"


def test_decisions_reach_the_graph_before_a_query_and_can_be_undone(base, tmp_path):
    fill(base, tmp_path)
    before = everything(base)
    base.accept(["s1", "s2", "s3"], reviewer="test")
    base.reject(["f2"], reason="a colour", reviewer="test")
    assert ask(base, STATUS) == [["accepted"]] * 3
    children = base.named_query("children", id="DIS:2")["name"]
    assert set(children) == {"velmar lung", "tessin cough", "rash", "orrin fever"}
    assert base.named_query("lookup", name="hack")["id"].tolist() == ["DIS:4"]
    assert base.named_query("facts", category="DIS:2")["name"].tolist() == ["orrin fever"]
    base.undo(["s1", "s2", "s3", "f2"])
    assert everything(base) == before


def test_a_changed_graph_equals_one_drawn_afresh(base, tmp_path):
    fill(base, tmp_path)
    base.accept(["s1", "s2"], reviewer="test")
    everything(base)
    newer = [
        *DISEASES[:3],
        term("DIS:5", "red rash", "DIS:2"),
        term("DIS:6", "orrin fever", "DIS:1"),
    ]
    base.load(write(tmp_path / "dis.obo", *newer, version="2"))
    base.remove("ORG")
    assert ask(base, STATUS)[0] == ["released"]
    shutil.copytree(base.folder.root, tmp_path / "copy", ignore=shutil.ignore_patterns("graph"))
    assert everything(base) == everything(KnowledgeBase(tmp_path / "copy", neo4j="off"))


def test_queries_run_beside_a_writer_and_see_its_checkpoints(base, tmp_path):
    fill(base, tmp_path)
    with pytest.raises(KeyboardInterrupt), base._changing("learn", {}) as change:
        change.put(FACTS, change.table(FACTS).head(3))
        assert ask(base, INSTANCES) == [[4]]
        change.commit()
        base.reject(["s1"], reason="no", reviewer="test")
        assert ask(base, INSTANCES) == [[3]]
        assert ask(base, STATUS)[0] == ["rejected"]
        with pytest.raises(BusyError), base.folder.write(wait=0):
            pass
        change.put(FACTS, FACTS.empty())
        raise KeyboardInterrupt
    assert ask(base, INSTANCES) == [[3]]


def test_paths_go_deeper_than_thirty_steps_and_survive_cycles(base, tmp_path):
    chain = [term(f"EX:{n}", f"level {n}", f"EX:{(n + 1) % 60}") for n in range(60)]
    base.load(write(tmp_path / "ex.obo", *chain))
    assert len(base.named_query("descendants", id="EX:0")) == 59
    assert ask(
        base, "MATCH (:Term {id: 'EX:1'})-[:IS_A*]->(t:Term {id: 'EX:50'}) RETURN DISTINCT t.id"
    )


def test_a_merged_taxon_answers_for_the_current_one(base, tmp_path):
    files = {
        "nodes": [(1, 1, "no rank"), (9900002, 1, "species")],
        "names": [(1, "root", "", "scientific name"), (9900002, "Velmaria", "", "scientific name")],
        "merged": [(9900001, 9900002)],
    }
    (tmp_path / "taxdump").mkdir()
    for name, rows in files.items():
        lines = ["\t|\t".join(map(str, row)) + "\t|\n" for row in rows]
        (tmp_path / "taxdump" / f"{name}.dmp").write_text("".join(lines))
    base.load(tmp_path / "taxdump")
    (found,) = base.named_query("term", id="NCBITaxon:9900001").to_dict("records")
    assert (found["id"], found["name"], found["rank"]) == (
        "NCBITaxon:9900002",
        "Velmaria",
        "species",
    )
    assert base.named_query("ancestors", id="NCBITaxon:9900001")["id"][0] == "NCBITaxon:1"
    assert ask(base, "MATCH (t:Term {rank: 'species'}) RETURN count(t)") == [[1]]


def test_a_dump_moves_everything_to_either_engine_and_back(base, tmp_path):
    first = fill(KnowledgeBase(tmp_path / "first"), tmp_path)
    first.accept(["s1"], reviewer="test")
    first.dump(tmp_path / "dump")
    base.restore(tmp_path / "dump")
    assert everything(base) == everything(first)
    base.dump(tmp_path / "again")
    last = KnowledgeBase(tmp_path / "last")
    last.restore(tmp_path / "again")
    assert last.graph_reader().engine == "embedded"
    assert last.decision_history().equals(first.decision_history())
    old, new = first.folder.read(), last.folder.read()
    assert old.files.keys() == new.files.keys()
    for entry in old.files:
        assert new.path(entry).read_bytes() == old.path(entry).read_bytes()
        assert new.path(entry).suffixes[1:] == old.path(entry).suffixes[1:]


def test_dump_and_restore_overwrite_nothing_and_refuse_damage(tmp_path):
    base = fill(KnowledgeBase(tmp_path / "first"), tmp_path)
    base.dump(tmp_path / "dump")
    with pytest.raises(InputError, match="already exists"):
        base.dump(tmp_path / "dump")
    with pytest.raises(InputError, match="not empty"):
        base.restore(tmp_path / "dump")
    new = KnowledgeBase(tmp_path / "new")
    with pytest.raises(InputError, match="not a dump"):
        new.restore(tmp_path)
    next((tmp_path / "dump").glob("terms.*")).write_bytes(b"PAR1")
    with pytest.raises(InputError, match="missing or damaged"):
        new.restore(tmp_path / "dump")
    assert not new.folder.root.exists()


@pytest.mark.parametrize("name", ["(?)", "velmar-β" * 40_000], ids=["no letters", "very long"])
def test_an_odd_name_is_found_and_kept_whole(base, tmp_path, name):
    base.load(write(tmp_path / "ex.obo", term("EX:1", name)))
    assert base.named_query("lookup", name=name)["matched"].tolist() == [name]
