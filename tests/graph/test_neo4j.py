from contextlib import contextmanager

import pytest

from kb.graph import plan, statements
from kb.graph.neo4j import Neo4jStore
from kb.schema.corpus import DOCUMENTS
from kb.schema.facts import SEED_TERMS
from ontogrow import KnowledgeBase, OntogrowError
from tests.graph.samples import ORGANS, ask, everything, fill, rows, tree, write
from tests.neo4j_server import free_port


@pytest.fixture
def base(neo4j_server, tmp_path):
    return KnowledgeBase(tmp_path / "knowledge", neo4j=neo4j_server.address)


@pytest.fixture
def direct(neo4j_server):
    """Cypher straight to the server, as in Neo4j Browser."""
    with neo4j_server.driver() as driver:
        yield lambda cypher: [list(row) for row in driver.execute_query(cypher).records]


def test_other_data_in_the_database_is_left_alone(base, direct, tmp_path):
    direct("CREATE (:Term {id: 'DIS:1', by: 'them'})-[:IS_A]->(:Term {id: 'DIS:1', by: 'them'})")
    try:
        fill(base, tmp_path).remove("DIS", "ORG")
        KnowledgeBase(tmp_path / "other", neo4j=base.neo4j).load(tmp_path / "dis.obo")
        theirs = direct("MATCH (a {by: 'them'})-[r]-() RETURN properties(a), type(r)")
        assert theirs == [[{"id": "DIS:1", "by": "them"}, "IS_A"]] * 2
    finally:
        direct("MATCH (n {by: 'them'}) DETACH DELETE n")


def test_a_change_sends_only_the_difference_and_look_ups_have_indexes(base, direct, tmp_path):
    fill(base, tmp_path)
    direct("MATCH (n) WHERE n.ontogrow_id IS NOT NULL SET n.seen = true")
    base.load(write(tmp_path / "ex.obo", *tree("EX", "lung", 1)))
    assert sorted(direct("MATCH (n) WHERE n.seen IS NULL RETURN labels(n)[0]")) == [
        [label] for label in ("Name", "Ontogrow", "Ontology", "Run", "Term")
    ]
    assert [["Term"], ["id"]] in direct("SHOW INDEXES YIELD labelsOrTypes, properties")
    assert ["ontogrow_term"] in direct("SHOW CONSTRAINTS YIELD name")


@contextmanager
def interrupted_after(batches):
    write_batch, allowed = Neo4jStore._write, iter(range(batches))

    def interrupted(*arguments, **values):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        return write_batch(*arguments, **values)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(statements, "BATCH_ROWS", 10)
        patch.setattr(Neo4jStore, "_write", interrupted)
        yield


@pytest.mark.parametrize("batches", [1, 4, 9])
def test_an_interrupted_write_is_never_served(base, direct, tmp_path, batches):
    before = everything(fill(base, tmp_path))
    newer = write(tmp_path / "org.obo", *ORGANS[:2], *tree("ORG", "gland", 30)[5:])
    with interrupted_after(batches):
        base.load(newer)
    assert direct("MATCH (m:Ontogrow) RETURN m.state") == [[None]]
    assert everything(base) == before


@pytest.mark.parametrize("batches", [0, 2, 5])
def test_an_interrupted_write_of_decisions_is_repaired(base, tmp_path, batches):
    before = everything(fill(base, tmp_path))
    base.accept(["s1", "s2", "s3"], reviewer="test")
    with interrupted_after(batches):
        base.publish_decisions()
    base.undo(["s1", "s2", "s3"])
    assert everything(base) == before


def test_findings_change_without_drawing_the_ontologies_again(base, tmp_path, monkeypatch):
    fill(base, tmp_path)
    drawn, draw = [], plan.asserted_layer
    monkeypatch.setattr(plan, "asserted_layer", lambda *a: drawn.append(draw(*a)) or drawn[-1])
    with base._changing("learn", {}) as change:
        change.put(*rows(SEED_TERMS, {"term": "DIS:4", "category": "DIS:2"}))
        # Its id is also the key of a name, so the two nodes have one number.
        change.put(*rows(DOCUMENTS, {"id": "lobe", "background": False}))
    assert "ORG:1" not in drawn[0].nodes["Term"]["id"]
    assert ask(base, "MATCH (t:Term) WHERE t.is_seed RETURN t.id") == [["DIS:4"]]
    changed = everything(base)
    assert changed == everything(KnowledgeBase(base.folder.root, neo4j="off"))


def test_the_graph_comes_back_after_the_server_was_emptied_or_taken(base, direct, tmp_path):
    before = everything(fill(base, tmp_path))
    direct("MATCH (n) DETACH DELETE n")
    assert everything(base) == before
    KnowledgeBase(tmp_path / "other", neo4j=base.neo4j).load(tmp_path / "org.obo")
    assert everything(base) == before


def test_the_folder_remembers_the_address_and_never_the_password(base, neo4j_server, tmp_path):
    fill(base, tmp_path)
    assert KnowledgeBase(base.folder.root).graph_reader().engine == "neo4j"
    files = [file for file in base.folder.root.rglob("*") if file.is_file()]
    assert not any(neo4j_server.password.encode() in file.read_bytes() for file in files)
    assert ask(KnowledgeBase(base.folder.root, neo4j="off"), "RETURN 1") == [[1]]
    assert KnowledgeBase(base.folder.root).graph_reader().engine == "embedded"


def test_a_wrong_password_gets_a_plain_message(base, tmp_path, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not the password")
    with pytest.raises(OntogrowError, match="refused the user name or password"):
        fill(base, tmp_path)
    assert not base.folder.root.exists()


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("bolt://127.0.0.1:{}", "does not answer at bolt://127.0.0.1"),
        ("http://127.0.0.1:{}", "should look like bolt://"),
        ("bolt://neo4j:secret@127.0.0.1:{}", "Leave the user and password out"),
    ],
)
def test_a_stopped_server_or_a_bad_address_gets_a_plain_message(cli, tmp_path, address, message):
    source = write(tmp_path / "org.obo", *ORGANS)
    result = cli("--neo4j", address.format(free_port()), "load", source, succeeds=False)
    assert message in result.stderr
    assert "secret" not in result.stderr
