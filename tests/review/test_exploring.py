from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from kb.schema.facts import USER_CATEGORIES
from ontogrow import KnowledgeBase
from tests.review import clinic
from tests.review.clinic import DISEASE, LUNG, OBSOLETE, PNEUMONIA, SKIN, TUMOUR


def names(page):
    return [link.node.name for link in page.links]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("disease", [DISEASE, LUNG, SKIN]),
        ("dis lu", [LUNG]),
        ("Pulmonary diseases", [LUNG]),
        ("lung tumou", [TUMOUR]),
        ("tumors", [TUMOUR]),
        ("ex:0000003", [PNEUMONIA]),
        ("http://purl.obolibrary.org/obo/EX_0000006", [OBSOLETE]),
        ("ung", []),
        ("(*", []),
        ("", []),
    ],
)
def test_search(knowledge, text, expected):
    assert knowledge.search(text)["id"].tolist() == expected


def test_search_finds_the_users_categories(knowledge):
    category = {"id": "category:lung_drug", "name": "lung drug"}
    with knowledge._changing("learn", {}) as change:
        change.put(USER_CATEGORIES, pl.DataFrame([category], schema=USER_CATEGORIES.columns))
    for text in ("Lung drugs", "dru", "category:lung_drug"):
        assert knowledge.search(text)["id"].tolist() == [category["id"]]
    assert {LUNG, category["id"]} <= set(knowledge.search("lung")["id"])


def test_a_curator_can_work_while_the_search_index_is_built(knowledge, monkeypatch):
    def meanwhile(names):
        with ThreadPoolExecutor(1) as curator:
            curator.submit(knowledge.accept, "velmar").result(timeout=60)

    monkeypatch.setattr("kb.browsing.catalogue.NameSearch", meanwhile)
    knowledge.build_indexes()
    assert knowledge.item("velmar").entry.status == "accepted"


def test_another_curators_decisions_show_at_once(knowledge):
    assert knowledge.search("velmar").empty
    KnowledgeBase(knowledge.folder.root).accept(["velmar", "fever", "link"])
    assert knowledge.search("velmar")["origin"].tolist() == ["accepted"]
    assert [(link.node.name, link.origin) for link in knowledge.children(LUNG).links] == [
        ("bronchitis", "accepted"),
        ("lung tumour", "asserted"),
        ("pneumonia", "asserted"),
        ("velmar lung", "accepted"),
    ]
    term = knowledge.term(PNEUMONIA)
    assert [(name.text, name.origin) for name in term.names] == [("lung fever", "accepted")]
    assert [node.id for node in term.lineage] == [DISEASE, LUNG]


def test_many_children_come_a_page_at_a_time_and_follow_a_new_release(knowledge):
    assert knowledge.children(LUNG).total == 2
    more = (f"\n[Term]\nid: EX:1{n:06}\nname: w{n:03} lung\nis_a: {LUNG}\n" for n in range(300))
    clinic.load(knowledge, clinic.ONTOLOGY + "".join(more))
    page = knowledge.children(LUNG, offset=2, limit=2)
    assert (page.total, names(page)) == (302, ["w000 lung", "w001 lung"])
    assert names(knowledge.children(LUNG, text="W299")) == ["w299 lung"]
    assert names(knowledge.item("velmar").siblings)[:3] == ["lung tumour", "pneumonia", "w000 lung"]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, ["acute", "rash", "fever", "link", "odd"]),
        ({"status": None, "branch": LUNG}, ["acute", "fever"]),
        ({"status": "accepted", "branch": SKIN}, ["velmar"]),
        ({"kind": "edge"}, ["link"]),
        ({"kind": "fact"}, ["cough", "patient"]),
        ({"method": "head"}, ["rash"]),
        ({"ontology": "CL"}, []),
        ({"text": "LUNG", "offset": 1}, ["fever"]),
    ],
)
def test_the_queue_is_filtered_as_it_stands(knowledge, filters, expected):
    knowledge.accept("velmar", parents=SKIN)
    assert [entry.id for entry in knowledge.queue(**filters).entries] == expected


def test_a_struck_fact_leaves_its_category(knowledge):
    knowledge.reject("patient")
    assert names(knowledge.instances(LUNG)) == ["orrin cough"]
    lessons = knowledge.lessons(LUNG)
    assert ([seed.name for seed in lessons.seeds], len(lessons.curve)) == (["pneumonia"], 2)


def test_a_knowledge_base_without_an_ontology_can_be_browsed(tmp_path):
    (tmp_path / "a.txt").write_text("Orrin cough is rare.")
    knowledge = KnowledgeBase(tmp_path / "knowledge")
    knowledge.read(str(tmp_path / "a.txt"))
    assert knowledge.overview().documents == 1
    assert knowledge.search("cough").empty
    assert knowledge.queue(branch=LUNG).total == knowledge.children().total == 0
    assert knowledge.category_counts() == []
