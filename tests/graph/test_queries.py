import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from cypher import named_queries
from kb.graph import QueryError
from tests.graph.samples import ask

LUNG = {"id": "DIS:2"}
CATEGORY = {"category": "lung disease"}
# For each named query: parameters, and the first columns of all its rows.
ANSWERS = {
    "ancestors": (
        {"id": "DIS:90"},
        [["DIS:2", "lung disease", 1], ["DIS:1", "disease", 2], ["ontogrow:root", "root", 3]],
    ),
    "category-tree": (
        {},
        [
            ["DIS", "DIS:1", "disease", None],
            ["DIS", "DIS:2", "lung disease", "DIS:1"],
            ["ORG", "ORG:1", "organ", None],
            ["user:drug", "user:drug", "drug", None],
            ["user:drug", "user:salve", "salve", "user:drug"],
        ],
    ),
    "children": (LUNG, [["DIS:3"], ["DIS:4"]]),
    "common-ancestor": ({"id": "DIS:3", "other": "rash"}, [["DIS:1", "disease", 3]]),
    "descendants": ({"id": "DIS:1"}, [["DIS:2"], ["DIS:5"], ["DIS:3"], ["DIS:4"]]),
    "fact-relations": ({}, [["white", "treats", "orrin fever", 0.8]]),
    "facts": (CATEGORY, [["orrin fever", 0.9, 1], ["white", 0.6, 2]]),
    "gaps": (
        {},
        [["DIS:2", "lung disease", 2], ["DIS:4", "tessin cough", 1], ["DIS:5", "rash", 1]],
    ),
    "lookup": ({"name": "Velmar Lungs"}, [["DIS:3", "velmar lung", "velmar lung", "label"]]),
    "name-clashes": ({}, [["skin", "ORG:3", "DIS:5", "rash"]]),
    "names": ({"id": "DIS:3"}, [["VL", "exact", "DIS"], ["velmar lung", "label", "DIS"]]),
    "ontologies": ({}, [["DIS", "1", 5], ["ORG", "1", 4]]),
    "parts": ({"id": "ORG:2"}, [["ORG:4", "lobe", 1]]),
    "patterns": (CATEGORY, [["had _", 0.75, 1]]),
    "potential-seeds": (CATEGORY, [["VL"], ["velmar lung"], ["tessin cough"]]),
    "relations": (LUNG, [["is_a", "DIS:1"], ["located_in", "ORG:2"]]),
    "replacements": ({}, [["DIS:90", None, "DIS:3"]]),
    "rivals": (CATEGORY, [["ORG:1"], ["user:drug"]]),
    "runs": ({}, [[1, "load"], [2, "learn"]]),
    "seeds": (CATEGORY, [["velmar lung", 0]]),
    "senses": ({}, [["white", "lung disease", "drug"]]),
    "suggestions-for": (
        LUNG,
        [["s1", "term", "orrin fever", "parent"], ["s3", "edge", "rash", "object"]],
    ),
    "term": (
        {"id": "DIS:1"},
        [["DIS:1", "disease", "DIS", None, None, False, "A disorder.", ["UMLS:C1"]]],
    ),
    "why": (
        {"name": "Orrin fever"},
        [["lung disease", 0.9, 1, "pattern", "had _", "d1", "She had orrin fever."]],
    ),
}


@pytest.mark.parametrize("name", named_queries())
def test_named_query(filled, name):
    parameters, expected = ANSWERS[name]
    rows = filled.graph_reader().named(name, parameters).rows
    assert [row[: len(expected[0])] for row in rows] == expected


@pytest.mark.parametrize("other", ["DIS:2", "DIS:3"])
def test_the_common_ancestor_may_be_one_of_the_two(filled, other):
    assert filled.named_query("common-ancestor", id="DIS:2", other=other)["id"][0] == "DIS:2"


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("parents", {}, "No query is named parents. There are: ancestors"),
        ("ancestors", {}, "takes parameters such as id=GO:0005634"),
        ("runs", LUNG, "takes no parameters"),
        ("ancestors", {"id": "DIS:77"}, "No term has the id or the label 'DIS:77'"),
    ],
)
def test_a_wrong_named_query_is_explained(filled, name, parameters, message):
    with pytest.raises(QueryError, match=message):
        filled.named_query(name, **parameters)


def test_nodes_relationships_and_paths_have_one_form(filled):
    cypher = "MATCH p = (t:Term {id: 'DIS:4'})-[r:HAS_NAME]->(n) RETURN n, r, p, {k: [n]}, sum(2)"
    ((name, link, path, nested, total),) = ask(filled, cypher)
    assert name == {"_id": "Name:tessin cough", "_label": "Name", "key": "tessin cough"}
    assert link == {
        "_type": "HAS_NAME",
        "_from": "Term:DIS:4",
        "_to": "Name:tessin cough",
        "ontology": "DIS",
        "scope": "label",
        "text": "tessin cough",
    }
    assert [node["_id"] for node in path["nodes"]] == ["Term:DIS:4", "Name:tessin cough"]
    assert (path["relationships"], nested, total) == ([link], {"k": [name]}, 2)
    ((links,),) = ask(filled, "MATCH (:Term {id: 'DIS:4'})-[r:IS_A*2..2]->() RETURN r")
    assert [link["_to"] for link in links] == ["Term:DIS:2", "Term:DIS:1"]


def test_an_optional_path_that_is_not_there_is_null(filled):
    cypher = "MATCH (t:Term {id: 'DIS:4'}) OPTIONAL MATCH p = (t)-[:PART_OF]->() RETURN p"
    assert ask(filled, cypher) == [[None]]


def test_flags_and_evidence(filled):
    assert ask(filled, "MATCH (t:Term) WHERE t.is_seed RETURN t.id") == [["DIS:3"]]
    assert ask(filled, "MATCH (t:Term) WHERE t.is_category RETURN count(t)") == [[5]]
    cypher = """MATCH (:Suggestion)-[:SUPPORTED_BY]->(e:Evidence)-[:IN_DOCUMENT]->(d:Document)
        RETURN e.sentence, d.title"""
    assert ask(filled, cypher) == [['It\'s "orrin fever"\\n, α.', "A case"]]


def test_a_limit_on_rows_is_reported(filled):
    reader, cypher = filled.graph_reader(), "UNWIND range(1, 3) AS n RETURN n"
    cut, whole = reader.query(cypher, max_rows=2), reader.query(cypher, max_rows=3)
    assert (cut.rows, cut.truncated, whole.truncated) == ([[1], [2]], True, False)


def test_threads_share_a_reader(filled):
    with ThreadPoolExecutor(6) as threads:
        answers = threads.map(lambda n: ask(filled, "RETURN $n AS n", n=n), range(30))
    assert list(answers) == [[[n]] for n in range(30)]


def test_the_command(filled, cli):
    def query(*arguments, **options):
        return cli("--kb", filled.folder.root, "query", *arguments, **options)

    many = query("UNWIND range(1, $last) AS n RETURN n", "-p", "last=3000", "--format", "jsonl")
    assert [json.loads(line)["n"] for line in many.stdout.splitlines()] == list(range(1, 3001))
    named = query("--name", "children", "-p", "id=lung disease", "--format", "tsv")
    assert named.stdout == "id\tname\nDIS:3\tvelmar lung\nDIS:4\ttessin cough\n"
    assert "The query failed" in query("MATCH (t RETURN t", succeeds=False).stderr


def test_the_list_needs_no_knowledge_base(cli):
    listed = cli("query", "--list", "--format", "jsonl").stdout.splitlines()
    assert [json.loads(line)["name"] for line in listed] == list(ANSWERS)
