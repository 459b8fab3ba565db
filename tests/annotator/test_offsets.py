from functools import partial
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.schema.corpus import Document
from learners.annotator import find_in_documents
from loaders.text.batches import in_parts

TERMS = {
    "EX:1": "velmar rash",
    "EX:2": "rash",
    "EX:3": "velmarin beta",
    "EX:4": "Ca(2+)",
    "EX:5": "rash of the duct",
}
# Letters that change length when folded, marks, characters past the BMP, and every line end.
AWKWARD = [
    *"İßﬁ½㎎™😀𝛂\u0301\u00ad\u200b\u00a0\u2028\x0c\t()[]-.,'",
    "\r\n",
    "\n",
    " ",
    " ",
    "\n\n",
]
WORDS = "velmar rash Velmar rashes velmarin β Ca(2+) of the duct VR (VR)".split()
noise = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=12).map("".join)
texts = st.lists(st.sampled_from(WORDS).map(" {}".format) | noise, max_size=25).map("".join)


@pytest.fixture(scope="module")
def index(index_of):
    return index_of(TERMS)


@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=12))
def test_offsets_slice_out_the_mention_and_longest_ones_never_overlap(index, pairs):
    documents = [Document(str(row), title, text) for row, (title, text) in enumerate(pairs)]
    mentions = find_in_documents(index, documents).to_dicts()
    for found in mentions:
        field = getattr(documents[found["row"]], found["field"])
        assert field[found["start"] : found["end"]] == found["text"] != ""
    for one, other in pairwise(mentions):
        if (one["row"], one["field"]) == (other["row"], other["field"]):
            assert one["end"] <= other["start"]


@given(st.lists(noise, min_size=1, max_size=12))
def test_a_name_is_found_at_its_place_after_any_text(index, befores):
    documents = [Document("d", "", f"{before}. We saw velmar rash.") for before in befores]
    mentions = find_in_documents(index, documents).filter(term="EX:1")
    assert mentions["start"].to_list() == [len(f"{before}. We saw ") for before in befores]


def test_offsets_in_a_document_that_is_worked_on_in_parts(index, monkeypatch):
    monkeypatch.setattr("learners.annotator.documents.in_parts", partial(in_parts, characters=40))
    documents = [Document("a", "A rash", "We saw a velmar rash. " * 5), Document("b", "", "Rash.")]
    assert find_in_documents(index, documents).select("document", "start").rows() == [
        ("a", 2),
        *(("a", 9 + 22 * sentence) for sentence in range(5)),
        ("b", 0),
    ]


def test_no_documents(index):
    assert find_in_documents(index, []).is_empty()
