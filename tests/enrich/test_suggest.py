import json

import pytest

from kb.errors import OntogrowError
from ontogrow import KnowledgeBase


def by_name(rows):
    return {row.name.lower(): row for row in rows.itertuples() if row.kind != "edge"}


@pytest.fixture(scope="module")
def names(suggested):
    return by_name(suggested.suggestions())


def test_a_new_term_has_its_parent_counts_and_definition(names):
    row = names["dornic stenosis"]
    assert (row.kind, row.target, row.mentions, row.documents) == ("term", "EX:4", 3, 2)
    assert row.definition == "Dornic stenosis (DS) is a stenosis that narrows the dornic duct."
    assert {"patterns", "head", "abbreviations"} <= set(row.methods)
    assert len(row.alternatives) == 2


def test_the_text_places_a_name_that_has_no_known_head(names):
    assert (names["morrelosis"].kind, names["morrelosis"].target) == ("term", "EX:3")


@pytest.mark.parametrize(
    ("name", "target", "scope"),
    [
        ("copper palsy", "EX:10", "exact"),
        ("atrophy of the pallid gland", "EX:12", "exact"),
        ("ta", "EX:8", "related"),
    ],
)
def test_synonyms(names, name, target, scope):
    assert (names[name].kind, names[name].target, names[name].scope) == ("synonym", target, scope)


def test_a_stated_edge_is_suggested_and_a_known_one_is_not(suggested):
    edges = suggested.suggestions(kind="edge")
    assert edges[["target", "relation", "object"]].to_numpy().tolist() == [
        ["EX:11", "is_a", "EX:2"]
    ]


def test_descriptions_respellings_and_known_names_stay_out(names):
    unwanted = {"severe brennosis", "no orbic stenosis", "quillonadenitis", "brennosis", "ds"}
    assert not unwanted & set(names)


def test_spelling_variants_are_one_suggestion(names):
    assert len([name for name in names if name.startswith("salt")]) == 1


def test_an_obsolete_name_is_shown_as_such(names):
    assert (names["harnic adenitis"].obsolete, names["harnic adenitis"].score) == ("EX:99", 0)


def test_every_suggestion_quotes_the_text_and_marks_its_name(suggested, texts):
    for row in suggested.suggestions().itertuples():
        assert len(row.evidence)
        for quote in row.evidence:
            assert quote["sentence"] in texts[quote["document"]]
            assert (
                quote["sentence"][quote["start"] : quote["end"]][0].lower() == row.name[0].lower()
            )


def test_a_rerun_gives_the_same_list(kb):
    before = kb.suggestions().to_json()
    assert kb.suggest().to_json() == before


def test_decisions_stay_and_move_similar_suggestions(kb, names):
    kb.reject([names["dornic stenosis"].id])
    kb.accept([names["morrelosis"].id])
    after = by_name(kb.suggest())
    assert (after["dornic stenosis"].status, after["morrelosis"].status) == ("rejected", "accepted")
    assert after["fennic stenosis"].score < names["fennic stenosis"].score - 0.05


def test_one_method_replaces_only_the_pending_suggestions(kb, names):
    kb.accept([names["morrelosis"].id])
    rows = kb.suggest(method="head")
    assert all("head" in methods for methods in rows[rows.status == "pending"].methods)
    assert {"morrelosis", "dornic stenosis"} <= set(by_name(rows))
    assert len(by_name(rows)["morrelosis"].evidence)


@pytest.mark.parametrize("method", ["church", "lin"])
def test_a_threshold_that_nothing_passes_gives_an_empty_list(kb, method):
    assert kb.suggest(method=method, threshold=1000).empty


def test_another_ontology_with_the_name_is_named(kb, write_obo):
    kb.load(write_obo("1 | morrelosis | |", prefix="OT", alone=True))
    assert list(by_name(kb.suggest())["morrelosis"].elsewhere) == ["OT:1"]


def test_edges_stated_both_ways_make_no_cycle(kb, tmp_path):
    text = tmp_path / "loop.txt"
    loop = "Brennosis is a calvosis. Calvosis is an orbic stenosis. Orbic stenosis is a brennosis. "
    text.write_text(loop * 3)
    kb.read(text)
    kb.suggest()
    edges = set(kb.suggestions(kind="edge")[["target", "object"]].itertuples(index=False))
    assert len(edges & {("EX:10", "EX:11"), ("EX:11", "EX:6"), ("EX:6", "EX:10")}) == 2


@pytest.mark.parametrize("text", ["Nothing here is a name for any old thing.", "And so?"])
def test_text_with_nothing_to_offer_gives_an_empty_list(tmp_path, write_obo, text):
    (tmp_path / "a.txt").write_text(text)
    base = KnowledgeBase(tmp_path / "knowledge")
    base.load(write_obo())
    base.read(tmp_path / "a.txt")
    assert base.suggest().empty


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "magic"}, "no method 'magic'"),
        ({"window": 3}, "goes with the method church"),
        ({"ontology": "GO"}, "No ontology GO"),
    ],
)
def test_bad_options(suggested, options, message):
    with pytest.raises(OntogrowError, match=message):
        suggested.suggest(**options)


def test_history_counts_what_a_later_release_adopted(suggested, write_obo):
    later = write_obo("20 | dornic stenosis | 4 |\n21 | morrelosis | 7 |\n")
    rows = suggested.evaluate_history(write_obo(), later).set_index("measure")
    assert rows.loc["term adopted", "right"] == 2
    assert list(rows.loc["parent is the nearest", ["judged", "right"]]) == [2, 1]
    assert list(rows.loc["parent is an ancestor", ["judged", "right"]]) == [2, 2]


def test_the_listing_holds_the_contract(kb, cli):
    lines = cli("suggestions", "--format", "jsonl").stdout.splitlines()
    rows = [json.loads(line) for line in lines]
    assert {"id", "kind", "name", "target", "score", "status", "evidence"} <= set(rows[0])
    assert {"method", "document", "sentence"} <= set(rows[0]["evidence"][0])
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)


def test_part_of_is_suggested_only_for_the_kinds_of_term_that_have_it(tmp_path, write_obo):
    anatomy = write_obo(
        "1 | thing | |\n2 | organ | 1 |\n3 | piece | 1 |\n4 | lesion | 1 |\n5 | liver | 2 |\n"
        "6 | velmar lobe | 3 |\n7 | orbic lobe | 3 |\n8 | orbic cyst | 4 |",
        alone=True,
    )
    (tmp_path / "a.txt").write_text(
        "We cut the orbic lobe of the liver. We saw an orbic cyst of the liver."
    )
    base = KnowledgeBase(tmp_path / "knowledge")
    base.load(anatomy)
    base.read(tmp_path / "a.txt")
    assert "edge" not in set(base.suggest().kind)

    part = "name: velmar lobe\nrelationship: part_of EX:5\n"
    anatomy.write_text(anatomy.read_text().replace("name: velmar lobe\n", part))
    base.load(anatomy)
    edges = base.suggest().query("kind == 'edge'")[["target", "relation", "object"]]
    assert edges.to_numpy().tolist() == [["EX:7", "part_of", "EX:5"]]
