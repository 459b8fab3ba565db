"""The ways in which the embedded engine can go wrong."""

import itertools
import random
import shutil

import pytest

from kb.graph import QueryError
from kb.schema.facts import FACTS
from ontogrow import KnowledgeBase
from tests.graph.samples import add_findings, ask, everything, fill, term, write


@pytest.fixture
def base(tmp_path):
    return fill(KnowledgeBase(tmp_path / "knowledge"), tmp_path)


def graph_files(base):
    return {file: file.read_bytes() for file in base.folder.root.glob("graph/*.lbug")}


def test_a_later_command_keeps_the_ontologies_file_and_writes_to_no_live_file(base):
    before = graph_files(base)
    add_findings(base)
    after = graph_files(base)
    (kept,) = before.keys() & after.keys()
    assert (len(after), after[kept]) == (2, before[kept])


def test_a_failed_copy_leaves_the_graph_as_it_was(base):
    before = everything(base)
    for _ in range(2):
        with pytest.raises(ValueError, match="duplicated"), base._changing("learn", {}) as change:
            change.put(FACTS, change.table(FACTS)[[0, 0]])
    assert everything(base) == before


def test_a_moved_folder_works_whatever_its_name(base, tmp_path):
    before = everything(base)
    base.graph_reader().close()
    moved = KnowledgeBase(shutil.move(base.folder.root, tmp_path / "Zoë's [new] base"))
    add_findings(moved)
    assert everything(moved) == before


def test_damaged_graph_files_are_drawn_again(base):
    for file, content in graph_files(base).items():
        file.write_bytes(content[:100])
    assert ask(base, "MATCH (i:Instance) RETURN count(i)") == [[4]]


@pytest.mark.parametrize(
    "cypher", ["RETURN range(1, 9000000000)", "RETURN levenshtein($a, $a + 'b')"]
)
def test_a_query_that_the_engine_cannot_interrupt_harms_nothing(base, cypher):
    with pytest.raises(QueryError):
        base.query(cypher, {"a": "ab" * 10**5} if "$" in cypher else {}, seconds=0.2)
    assert ask(base, "RETURN 1") == [[1]]


def test_filters_hold_along_paths(tmp_path):
    """Releases 0.21 and 0.22 of the engine drop a filter on a relationship before another hop."""
    draw = random.Random(1)
    links = {(draw.randrange(30), draw.choice("xyz"), draw.randrange(30)) for _ in range(90)}

    def stanza(n):
        lines = [f"relationship: {kind} EX:{end}" for start, kind, end in links if start == n]
        return term(f"EX:{n}", "even" if n % 2 == 0 else "odd", more="\n".join(lines))

    base = KnowledgeBase(tmp_path / "knowledge")
    base.load(write(tmp_path / "ex.obo", *map(stanza, range(30))))
    cypher = """MATCH (a:Term)-[r:RELATED_TO]->(:Term)-[:RELATED_TO]->(:Term)
        WHERE a.name = 'even' AND r.relation = 'x' RETURN count(*)"""
    pairs = itertools.product(links, repeat=2)
    expected = sum(a % 2 == 0 and kind == "x" and b == c for (a, kind, b), (c, _, _) in pairs)
    assert ask(base, cypher) == [[expected]]
