"""Each formula on a corpus small enough to work out by hand."""

from math import log, log2

import polars as pl
import pytest

from kb.corpus import Corpus
from kb.errors import OntogrowError
from learners.enrich import lin as lin_module
from learners.enrich.church import church
from learners.enrich.lin import lin
from ontogrow.api import KnowledgeBase


@pytest.fixture
def stored(tmp_path):
    def store(name, content):
        (tmp_path / name).write_text(content)
        knowledge = KnowledgeBase(tmp_path / "knowledge")
        knowledge.read(tmp_path / name)
        return Corpus(knowledge.folder.read())

    return store


def scores(pairs):
    return {(key, other): score for key, other, score in pairs.iter_rows()}


def test_church(stored):
    corpus = stored(
        "a.csv",
        "text\n"
        "The fever with the rash from the virus.\n"
        "The rash after the fever.\n"
        "The cough with the virus in the lung.\n",
    )
    # N = 8: fever 2, rash 2, virus 2, cough 1, lung 1. No window reaches into the next document.
    anchors = pl.Series(["fever"])
    assert scores(church(corpus, anchors, window=2, threshold=0, min_count=1)) == pytest.approx(
        {("rash", "fever"): log2((2 / 8) / (2 / 8 * 2 / 8))}
    )
    assert scores(church(corpus, anchors, window=3, threshold=0, min_count=1)) == pytest.approx(
        {("rash", "fever"): 2, ("virus", "fever"): 1}
    )
    assert church(corpus, anchors, threshold=1.5, min_count=1)["key"].to_list() == ["rash"]
    assert church(corpus, anchors, threshold=0, min_count=2)["key"].to_list() == ["rash"]
    assert church(corpus, anchors).is_empty()
    with pytest.raises(OntogrowError, match="from 2 to 50"):
        church(corpus, anchors, window=1)


OBJECTS = [
    *[("treated", "fever")] * 2,
    ("reduced", "fever"),
    ("treated", "rash"),
    ("photographed", "rash"),
    *[("biopsied", "lung")] * 4,
    ("treated", "lung"),
]
# Of the 10 objects, "treated" has 4, "reduced" 1 and "photographed" 1; fever is 3, and rash 2.
FEVER_TREATED, FEVER_REDUCED = log(2 * 10 / (3 * 4)), log(1 * 10 / (3 * 1))
RASH_TREATED, RASH_PHOTOGRAPHED = log(1 * 10 / (2 * 4)), log(1 * 10 / (2 * 1))
# For lung and "treated" it is log(1 * 10 / (5 * 4)) < 0, so lung shares nothing.
SIMILARITY = (FEVER_TREATED + RASH_TREATED) / (
    FEVER_TREATED + FEVER_REDUCED + RASH_TREATED + RASH_PHOTOGRAPHED
)


def conllu(relation):
    return "".join(
        f"1 {verb} _ VERB _ _ 0 root _ _\n2 {noun} _ NOUN _ _ 1 {relation} _ _\n\n"
        for verb, noun in OBJECTS
    ).replace(" ", "\t")


@pytest.mark.parametrize(
    ("name", "content", "relations"),
    [
        ("a.txt", " ".join(f"We {verb} the {noun}." for verb, noun in OBJECTS), "obj"),
        ("a.conllu", conllu("dobj"), "obj+mod"),
        ("a.conllu", conllu("iobj"), "iobj"),
        ("a.conllu", conllu("iobj"), "all"),
    ],
    ids=["built-in", "full parse", "its own relation", "all"],
)
def test_lin(stored, monkeypatch, name, content, relations):
    monkeypatch.setattr(lin_module, "MIN_CONTEXTS", 1)
    corpus, anchors = stored(name, content), pl.Series(["fever"])
    assert scores(lin(corpus, anchors, relations=relations, min_count=1)) == pytest.approx(
        {("rash", "fever"): SIMILARITY}
    )
    assert lin(corpus, anchors, relations=relations, min_count=1, threshold=0.5).is_empty()
    assert lin(corpus, anchors, relations="conj", min_count=1).is_empty()
    with pytest.raises(OntogrowError, match="The relations are all, top10, or"):
        lin(corpus, anchors, relations="object")


def test_lin_does_not_liken_a_phrase_to_its_own_ending(stored, monkeypatch):
    monkeypatch.setattr(lin_module, "MIN_CONTEXTS", 1)
    text = "We treated the yellow fever. We treated the fever. We biopsied the lung."
    assert lin(stored("a.txt", text), pl.Series(["fever"]), min_count=1).is_empty()
