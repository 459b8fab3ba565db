import polars as pl
import pytest

from kb.schema.corpus import Document
from learners.annotator import find_in_documents
from learners.annotator.abbreviations import find_abbreviations


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("The velmar valve (VV) was thin.", "VV", "velmar valve"),
        ("We saw VV (velmar valve) there.", "VV", "velmar valve"),
        ("Two velmar valves (VVs; Fig. 1) closed.", "VVs", "velmar valves"),
        ("We gave 5-hydroxytryptamine (5-HT).", "5-HT", "5-hydroxytryptamine"),
        ("A rate of flow (RF) was set.", "RF", "rate of flow"),
        ("İt binds poly(ADP-ribose) polymerase (PARP).", "PARP", "poly(ADP-ribose) polymerase"),
    ],
)
def test_definitions(text, short, long):
    [row] = find_abbreviations(pl.Series([text])).to_dicts()
    assert (row["short"], row["long"]) == (short, long)
    assert text[row["start"] : row["end"]] == long
    assert text[row["short_start"] :].startswith(short)


@pytest.mark.parametrize(
    "text",
    ["A sample in glass medium (Sigma).", "It rose (P < 0.05).", "The valve (XY) closed.", None],
)
def test_brackets_that_define_nothing(text):
    assert find_abbreviations(pl.Series([text], dtype=pl.String)).is_empty()


def test_long_form_whose_first_letter_repeats(found):
    terms = {"EX:1": "velmar valve", "EX:2": "valve"}
    text = "The velmar valve (VV) was thin. Each VV was measured."
    assert found(terms, text) == [("velmar valve", "EX:1"), ("VV", "EX:1"), ("VV", "EX:1")]
    assert ("VV", "EX:2") not in found(terms, text, longest=False)


def test_plurals_and_compounds_of_a_short_form(found):
    text = "Velmar valves (VVs) leak. One VV and two VV-like folds, but no vv."
    assert [text for text, _ in found({"EX:1": "velmar valve"}, text)] == [
        "Velmar valves",
        "VVs",
        "VV",
        "VV",
    ]


def test_a_short_form_inside_a_longer_name(found):
    text = "We grew embryonic stem (ES) cells. The ES cells divided."
    assert found({"EX:1": "embryonic stem cell"}, text) == [
        ("embryonic stem (ES) cells", "EX:1"),
        ("ES cells", "EX:1"),
    ]


def test_the_documents_definition_overrules_a_synonym(found):
    terms = {"EX:1": ["endoplasmic reticulum", "ER"]}
    assert found(terms, "The estrogen receptor (ER) is common. ER binds.") == []
    assert found(terms, "The ER swelled.") == [("ER", "EX:1")]


def test_the_documents_definition_overrules_a_label_with_another_meaning(found):
    terms = {"EX:1": "CAT", "EX:2": "computed axial tomography"}
    text = "She had computed axial tomography (CAT). The CAT was clear."
    assert {term for _, term in found(terms, text)} == {"EX:2"}


def test_a_label_stands_where_its_long_form_is_no_term(found):
    text = "Velmar lipase 1 (VL1) is common. VL1 binds."
    assert found({"EX:1": "VL1"}, text) == [("VL1", "EX:1")] * 2


def test_a_short_form_defined_anew(found):
    terms = {"EX:1": "velmar valve", "EX:2": "velmar vein"}
    text = "A velmar valve (VV) shut. The VV held. A velmar vein (VV) bled. The VV healed."
    assert [term for text, term in found(terms, text) if text == "VV"] == [
        *["EX:1"] * 2,
        *["EX:2"] * 2,
    ]


def test_a_definition_holds_only_in_its_own_document(index_of):
    documents = [
        Document("a", "The VV in twins", "The velmar valve (VV) shut."),
        Document("b", "", "The VV held."),
    ]
    mentions = find_in_documents(index_of({"EX:1": "velmar valve"}), documents)
    assert mentions.select("document", "field", "text").rows() == [
        ("a", "title", "VV"),
        ("a", "text", "velmar valve"),
        ("a", "text", "VV"),
    ]
