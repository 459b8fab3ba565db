import pytest

from kb.schema.corpus import Document
from learners.enrich.patterns import FURTHER, LIU, spans
from learners.phrases import span_keys
from loaders.text import parse


def found(text, patterns):
    shard = parse([Document("1", "", text)])
    rows, keys = spans(shard, patterns), shard.tokens["key"]
    ends = (span_keys(keys, rows[f"{side}first"], rows[f"{side}last"]) for side in ("", "other_"))
    return sorted(zip(*ends, strict=True))


CASES = {
    "such as": (
        "We saw tumors such as glioma, renal carcinoma and lymphoma.",
        [("glioma", "tumor"), ("lymphoma", "tumor"), ("renal carcinoma", "tumor")],
    ),
    "such NP as": (
        "We saw such tumors as glioma or lymphoma.",
        [("glioma", "tumor"), ("lymphoma", "tumor")],
    ),
    "and other": (
        "We saw glioma, lymphoma, and other solid tumors.",
        [("glioma", "solid tumor"), ("lymphoma", "solid tumor")],
    ),
    "or other": ("We saw no glioma or other tumors.", [("glioma", "tumor")]),
    "including": (
        "We saw many tumors, including a glioma (GL) and carcinoma of the lung.",
        [("carcinoma of the lung", "tumor"), ("glioma", "tumor")],
    ),
    "especially": ("We saw tumors, especially glioma.", [("glioma", "tumor")]),
    "also known as": (
        "Wilms tumor (WT), also known as nephroblastoma, is rare.",
        [("nephroblastoma", "wilm tumor")],
    ),
    "aka": ("We saw varicella (aka chickenpox).", [("chickenpox", "varicella")]),
    "also called": (
        "Pertussis, which is also called croup or bronchitis, is rare.",
        [("bronchitis", "pertussis"), ("croup", "pertussis")],
    ),
    "so called": ("We saw a nodule, the so-called coin lesion.", [("coin lesion", "nodule")]),
    "in the": ("There is a nodule in the upper lobe.", [("nodule", "upper lobe")]),
    "of the": (
        "We cut the wall of the duct of the gland.",
        [("duct", "gland"), ("wall", "duct")],
    ),
    "in a": ("There is a stone in a duct.", [("stone", "duct")]),
    "of a": ("We cut the wall of an artery.", [("wall", "artery")]),
    "plural in plural": ("We saw stones in ducts, and blood in ducts.", [("stone", "duct")]),
    "plural of plural": ("We cut the walls of arteries.", [("wall", "artery")]),
    "is a": ("Thalassemia is a rare form of anemia.", [("thalassemia", "anemia")]),
    "apposition": ("We saw glioma, a brain tumor.", [("glioma", "brain tumor")]),
    "called": ("It causes a tumor called glioma.", [("glioma", "tumor")]),
    "formerly called": (
        "We saw tuberculosis, previously known as phthisis.",
        [("phthisis", "tuberculosis")],
    ),
    "brackets": ("We saw hypertension (high pressure).", [("high pressure", "hypertension")]),
    ", or": ("Varicella, or chickenpox, is common.", [("chickenpox", "varicella")]),
    "coordination": (
        "We saw asthma, eczema and rhinitis.",
        [("asthma", "eczema"), ("asthma", "rhinitis"), ("eczema", "rhinitis")],
    ),
}


@pytest.mark.parametrize("pattern", LIU + FURTHER, ids=lambda pattern: pattern.name)
def test_each_pattern_finds_its_pairs(pattern):
    text, expected = CASES[pattern.name]
    assert found(text, [pattern]) == expected


def test_a_pattern_does_not_cross_sentences():
    assert found("We saw tumors\n\nSuch as glioma is, it is rare.", LIU) == []


def test_text_without_a_phrase_has_no_pairs():
    assert found("And so?", LIU + FURTHER) == []
