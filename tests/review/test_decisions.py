import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from kb.decisions import DecisionStore, unreleased, with_status
from kb.schema.suggestions import SUGGESTIONS
from ontogrow import KnowledgeBase, OntogrowError
from tests.review import clinic
from tests.review.clinic import BRONCHITIS, DISEASE, LUNG, OBSOLETE, PNEUMONIA, SKIN, TUMOUR

NEW = "EX:NEW0000001"


def standing(knowledge, *columns):
    rows = DecisionStore(knowledge.folder.root).standing()
    return {item: tuple(rest) for item, *rest in rows.select("id", *columns).rows()}


def statuses(knowledge):
    snapshot = knowledge.folder.read()
    return dict(with_status(snapshot.table(SUGGESTIONS), snapshot).select("id", "status").rows())


def to_export(knowledge):
    return unreleased(knowledge.folder.read(), warn=True).select("id", "term", "parents").rows()


def test_reading_creates_no_file(knowledge):
    assert knowledge.decisions().empty
    assert knowledge.decision_history().empty
    assert set(statuses(knowledge).values()) == {"pending"}
    assert not list(knowledge.folder.root.glob("decisions*"))


def test_each_kind_is_accepted_as_suggested(knowledge):
    knowledge.accept(["velmar", "fever", "link", "cough"])
    assert standing(knowledge, "kind", "term", "parents", "scope", "reviewer", "documents") == {
        "velmar": ("term", NEW, [LUNG], None, "first", ["PMID:7"]),
        "fever": ("synonym", PNEUMONIA, [], "exact", "first", ["PMID:7"]),
        "link": ("edge", BRONCHITIS, [LUNG], None, "first", ["PMID:7"]),
        "cough": ("fact", LUNG, [], None, "first", ["PMID:7"]),
    }
    assert [item for item, *_ in to_export(knowledge)] == ["velmar", "fever", "link"]


def test_edits_add_up_and_keep_the_id(knowledge):
    knowledge.accept("velmar", name=" Velmar's\nlung ", definition="A stiff lung.")
    knowledge.accept("velmar", parents=["Skin diseases", PNEUMONIA], relation="Part of")
    assert standing(knowledge, "name", "definition", "term", "relation", "parents") == {
        "velmar": ("Velmar's lung", "A stiff lung.", NEW, "part_of", [SKIN, PNEUMONIA])
    }


def test_a_term_becomes_a_synonym_and_a_synonym_a_term(knowledge):
    knowledge.accept("velmar", relation="synonym", parents=TUMOUR, scope="Narrow")
    knowledge.accept("fever", relation="is_a")
    assert standing(knowledge, "kind", "term", "parents", "scope") == {
        "velmar": ("synonym", TUMOUR, [], "narrow"),
        "fever": ("term", NEW, [PNEUMONIA], None),
    }


@pytest.mark.parametrize("reference", [NEW, "velmar", "Velmar lungs"])
def test_a_term_just_accepted_can_be_a_parent(knowledge, reference):
    knowledge.accept("velmar")
    knowledge.accept("acute", parents=reference)
    assert standing(knowledge, "parents")["acute"] == ([NEW],)


@pytest.mark.parametrize(
    ("item", "edits", "message"),
    [
        ("nothing", {}, "No suggestion or fact has the id 'nothing'"),
        ("velmar", {"parents": "EX:9"}, "No loaded or accepted term"),
        ("velmar", {"parents": "ontogrow:root"}, "No loaded or accepted term"),
        ("velmar", {"parents": OBSOLETE}, f"is obsolete. Use {PNEUMONIA}"),
        ("velmar", {"parents": []}, "at least one parent"),
        ("velmar", {"name": "Pulmonary diseases"}, f"already a name of {LUNG}"),
        ("velmar", {"name": " ? "}, "needs a letter"),
        ("velmar", {"name": "a\x00b"}, "control character"),
        ("velmar", {"definition": "a" * 10_001}, "longer than"),
        ("velmar", {"relation": "near to"}, "is not is_a"),
        ("velmar", {"scope": "exact"}, "Only a synonym"),
        ("velmar", {"orcid": "0000-0002-1825-0098"}, "not an ORCID"),
        ("fever", {"scope": "wide"}, "is not one of"),
        ("fever", {"parents": [LUNG, SKIN]}, "one term"),
        ("fever", {"name": "pneumonias"}, "already a name"),
        ("fever", {"definition": "Hot."}, "Only a new term"),
        ("link", {"parents": BRONCHITIS}, "cycle"),
        ("link", {"parents": DISEASE}, "already has that link"),
        ("link", {"relation": "synonym"}, "two known terms"),
        ("cough", {"name": "cough"}, "takes no edits"),
    ],
)
def test_an_unsound_decision_is_refused(knowledge, item, edits, message):
    with pytest.raises(OntogrowError, match=message):
        knowledge.accept(item, **edits)
    assert knowledge.decision_history().empty


def test_a_cycle_through_accepted_changes_is_refused(knowledge):
    knowledge.accept("velmar", parents=BRONCHITIS)
    knowledge.accept("acute", parents="velmar", relation="part_of")
    for item in ("velmar", "link"):
        with pytest.raises(OntogrowError, match="cycle"):
            knowledge.accept(item, parents="acute")
    assert standing(knowledge, "parents")["velmar"] == ([BRONCHITIS],)


def test_several_are_stored_together_or_not_at_all(knowledge):
    with pytest.raises(OntogrowError, match="Nothing was stored"):
        knowledge.accept(["velmar", "nothing"])
    assert knowledge.item("velmar").entry.status == "pending"
    assert knowledge.accept("rash")["term"][0] == NEW


def test_undo_steps_back_and_history_keeps_everything(knowledge):
    knowledge.accept("velmar", definition="A stiff lung.")
    knowledge.accept("velmar")  # the same again is not a new decision
    knowledge.reject("velmar", reason="out of scope", reviewer="second")
    assert knowledge.undo("velmar")[["status", "term"]].values.tolist() == [["accepted", NEW]]
    assert knowledge.undo("velmar")["status"][0] == "pending"
    history = knowledge.decision_history("velmar")[["status", "reviewer", "undone_by"]]
    assert history.values.tolist() == [
        ["accepted", "first", "first"],
        ["rejected", "second", "first"],
    ]
    with pytest.raises(OntogrowError, match="no decision to undo"):
        knowledge.undo("velmar")


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda knowledge: knowledge.undo("velmar"),
        lambda knowledge: knowledge.reject("velmar"),
        lambda knowledge: knowledge.accept("velmar", relation="synonym"),
    ],
)
def test_an_accepted_child_is_never_orphaned(knowledge, withdraw):
    knowledge.accept("velmar")
    knowledge.accept("acute", parents="velmar")
    with pytest.raises(OntogrowError, match="hang from 'velmar lung': 'acute velmar lung'"):
        withdraw(knowledge)
    assert len(to_export(knowledge)) == 2
    knowledge.undo(["velmar", "acute"])
    assert to_export(knowledge) == []


def test_undo_does_not_bring_back_a_child_whose_parent_is_gone(knowledge):
    knowledge.accept("velmar")
    knowledge.accept("acute", parents="velmar")
    knowledge.reject(["acute", "velmar"])
    with pytest.raises(OntogrowError, match="cannot return"):
        knowledge.undo("acute")
    knowledge.undo(["acute", "velmar"])
    assert len(to_export(knowledge)) == 2


def test_an_id_goes_to_no_other_term_after_an_undo(knowledge):
    knowledge.accept("velmar")
    knowledge.undo("velmar")
    assert knowledge.accept(["rash", "velmar"])["term"].tolist() == ["EX:NEW0000002", NEW]


def test_a_range_replaces_provisional_ids_and_skips_those_in_use(knowledge):
    knowledge.accept("velmar")
    knowledge.accept("acute", parents="velmar")
    knowledge.set_id_range(OBSOLETE, "EX:0000010")
    assert to_export(knowledge) == [
        ("velmar", "EX:0000008", [LUNG]),
        ("acute", "EX:0000009", ["EX:0000008"]),
    ]
    assert knowledge.term("EX:0000009").lineage[-1].name == "velmar lung"
    assert knowledge.accept("rash")["term"][0] == "EX:0000010"
    with pytest.raises(OntogrowError, match="No EX id is free from 6 to 10"):
        knowledge.accept("odd")


@pytest.mark.parametrize("ends", [("EX:9", "EX:1"), ("EX:1", "CL:9"), ("1", "9"), ("CL:1", "CL:9")])
def test_a_wrong_range_is_refused(knowledge, ends):
    with pytest.raises(OntogrowError, match=r"first and the last|prefix CL"):
        knowledge.set_id_range(*ends)


def test_an_orcid_is_remembered_for_its_reviewer(knowledge):
    knowledge.accept("velmar", orcid="https://orcid.org/0000-0002-1825-0097")
    knowledge.accept("rash")
    knowledge.accept("fever", reviewer="second")
    orcid = ("https://orcid.org/0000-0002-1825-0097",)
    assert standing(knowledge, "contributor") == {"velmar": orcid, "rash": orcid, "fever": (None,)}


def test_decisions_outlive_a_new_run_and_a_move(knowledge, tmp_path):
    knowledge.accept("velmar")
    knowledge.reject("rash")
    clinic.suggest(knowledge, clinic.SUGGESTIONS[2:4])
    moved = KnowledgeBase(shutil.move(knowledge.folder.root, tmp_path / "else?where #1"))
    assert statuses(moved) == {"rash": "rejected", "fever": "pending"}
    assert [entry.name for entry in moved.queue(status="accepted").entries] == ["velmar lung"]
    moved.accept("velmar", parents=SKIN)
    assert to_export(moved) == [("velmar", NEW, [SKIN])]


def test_what_a_release_adopts_is_marked_and_not_exported_again(knowledge):
    knowledge.accept(["velmar", "fever", "link", "rash"])
    knowledge.accept("acute", parents="velmar")
    release = clinic.ONTOLOGY.replace(
        "name: pneumonia\n", 'name: pneumonia\nsynonym: "Lung fever" RELATED []\n'
    )
    release += f"is_a: {LUNG}\n\n[Term]\nid: EX:0000050\nname: Velmar lungs\nis_a: {LUNG}\n"
    clinic.load(knowledge, release)
    released = {item for item, status in statuses(knowledge).items() if status == "released"}
    assert released == {"velmar", "fever", "link"}
    assert to_export(knowledge) == [
        ("rash", "EX:NEW0000002", [SKIN]),
        ("acute", "EX:NEW0000003", ["EX:0000050"]),
    ]
    with pytest.raises(OntogrowError, match="in the loaded release"):
        knowledge.undo("velmar")


def test_a_parent_made_obsolete_is_replaced_or_reported(knowledge, caplog):
    knowledge.accept("velmar", parents=TUMOUR)
    knowledge.accept("rash", parents=[SKIN, DISEASE])
    release = clinic.ONTOLOGY.replace(
        f"lung tumour\nis_a: {LUNG}", f"lung tumour\nis_obsolete: true\nreplaced_by: {PNEUMONIA}"
    ).replace(f"skin disease\nis_a: {DISEASE}", "skin disease\nis_obsolete: true")
    clinic.load(knowledge, release)
    assert [parents for *_, parents in to_export(knowledge)] == [[PNEUMONIA], [DISEASE]]
    assert f"'tessel rash' refers to {SKIN}" in caplog.text


def test_a_release_that_gives_the_id_to_another_name_is_reported(knowledge, caplog):
    knowledge.set_id_range("EX:0000050", "EX:0000059")
    knowledge.accept("velmar")
    clinic.load(knowledge, f"{clinic.ONTOLOGY}\n[Term]\nid: EX:0000050\nname: gout\n")
    assert to_export(knowledge) == []
    assert "'velmar lung'" in caplog.text
    assert "'gout'" in caplog.text
    knowledge.undo("velmar")
    assert knowledge.accept("velmar")["term"][0] == "EX:0000051"


def test_curators_at_once_lose_nothing_even_beside_a_writer(knowledge):
    items = [f"item{n}" for n in range(24)]
    clinic.suggest(knowledge, [{"id": item, "name": item, "target": LUNG} for item in items])

    def curate(share):
        own = KnowledgeBase(knowledge.folder.root)
        for item in share:
            own.accept(item)

    with knowledge.folder.write(), ThreadPoolExecutor() as pool:
        list(pool.map(curate, [items[start::3] for start in range(3)]))
    assert knowledge.decisions()["term"].nunique() == len(items)
    assert DecisionStore(knowledge.folder.root).revision() == len(items)


def test_a_damaged_store_is_named_and_left_alone(knowledge):
    store = knowledge.folder.root / "decisions.sqlite"
    store.write_text("not a database, " * 20)
    with pytest.raises(OntogrowError, match=r"decisions\.sqlite: file is not a database"):
        knowledge.accept("velmar")
    assert store.read_text().startswith("not a database")


def test_the_shell(knowledge, cli):
    cli("review", "accept", "velmar", "--synonym-of", "pneumonia", "--scope", "related")
    cli("review", "reject", "rash", "patient", "--reason", "noise", "--reviewer", "second")
    cli("review", "undo", "rash")
    assert standing(knowledge, "status", "term", "reason") == {
        "velmar": ("accepted", PNEUMONIA, None),
        "patient": ("rejected", LUNG, "noise"),
    }
    assert cli("review", "list", "--format", "jsonl").stdout.count("\n") == 2
    assert "No suggestion" in cli("review", "accept", "nothing", succeeds=False).stderr
