import pytest

from kb.graph import QueryError
from kb.graph.guard import guarded
from kb.graph.store import Question
from kb.graph.upkeep import catch_up
from tests.graph.samples import ask

REFUSED = [
    "CREATE (:Term {id: 'x'})",
    "MATCH (t:Term) SET t.name = 'x'",
    "MATCH (t:Term) detach delete t",
    "WITH 1 AS a MERGE (:Term {id: 'x'})",
    "MATCH (t) CALL { WITH t DELETE t } RETURN 1",
    "DROP TABLE Term",
    "COPY (MATCH (t:Term) RETURN t.id) TO 'out.csv'",
    "EXPORT DATABASE 'out'",
    "ATTACH 'other' AS other (dbtype lbug)",
    "INSTALL fts",
    "LOAD FROM 'in.csv' RETURN *",
    "WITH 1 AS a LOAD CSV FROM 'file:///in.csv' AS row RETURN row",
    "WITH 1 AS as LOAD FROM 'in.csv' RETURN *",
    "UNWIND [1] AS a WITH a LIMIT 1LOAD FROM 'in.csv' RETURN *",
    "UNWIND [1] AS a WITH a WHERE a = 1e0LOAD FROM 'in.csv' RETURN *",
    "WITH 1 AS a\u180eLOAD/**/FROM 'in.csv' RETURN *",
    "WITH 1 AS a // '\nLOAD FROM 'in.csv' RETURN * // '",
    "WITH 1 AS `'` LOAD FROM 'in.csv' RETURN 1 AS `'`",
    "WITH 'a\\u0027 AS a LOAD CSV FROM \"file:///in.csv\" AS r RETURN r //' AS a RETURN a",
    "WITH 1 AS a \\u004cOAD CSV FROM 'file:///in.csv' AS row RETURN row",
    "WITH {é: true} AS m WHERE m.é LOAD FROM 'in.csv' RETURN *",
    "WITH 1 AS a$ LOAD FROM 'in.csv' RETURN *",
    "CALL timeout=0",
    "CALL read_csv_serial('in.csv') RETURN *",
    "WITH 1 AS a CALL `read_parquet`('in.parquet') RETURN *",
    "CALL dbms.listConfig()",
    "RETURN apoc.cypher.runFirstColumnSingle('RETURN 1', {})",
    "RETURN `apoc` . `util.md5`(['x'])",
    "RETURN 1; RETURN 2",
    "USE system SHOW USERS",
    "RETURN 'unfinished",
    " // nothing",
    "RETURN " + "1 + " * 30_000 + "1",
]


@pytest.mark.parametrize("cypher", REFUSED, ids=lambda cypher: cypher[:40])
def test_refused(cypher):
    with pytest.raises(QueryError):
        guarded(cypher)


@pytest.mark.parametrize(
    ("cypher", "value"),
    [
        ("RETURN 'LOAD FROM x; DELETE // all' AS a;", "LOAD FROM x; DELETE // all"),
        ('RETURN "it\'s a \\"CALL\\"" AS `set`', 'it\'s a "CALL"'),
        ("/* CREATE; */ RETURN 1.5e1 // don't DROP", 15),
        ("WITH 3 AS größe\u00a0RETURN größe", 3),
        ("WITH {load: 2} AS m RETURN m.load", 2),
        ("MATCH (t:Term) WHERE t.name CONTAINS 'copy to' RETURN count(t) AS created", 0),
        ("MATCH (t:Term {id: 'DIS:3'})-[:IS_A*1..2]->(p) RETURN count(p)", 2),
        ("MATCH (t:Term {id: 'DIS:3'}) WHERE t.is_seed AND (t.id <> '') RETURN 'β'", "β"),
    ],
)
def test_an_honest_query_runs(filled, cypher, value):
    assert ask(filled, cypher) == [[value]]


def test_the_engine_refuses_a_write_even_without_the_guard(filled):
    store = filled.graph_reader()._store()
    question = Question("MATCH (t:Term) SET t.name = 'x'", {}, None, 30)
    with pytest.raises(QueryError, match=r"(?i)read"):
        store.ask(question, catch_up(store, filled.folder))


def test_a_slow_query_is_stopped_and_the_next_one_runs(filled):
    endless = "UNWIND range(1, 999999) AS a UNWIND range(1, 999999) AS b RETURN max(a + b)"
    with pytest.raises(QueryError, match=r"time limit of 0\.3 s"):
        filled.query(endless, seconds=0.3)
    assert ask(filled, "RETURN 1") == [[1]]
