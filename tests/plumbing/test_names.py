import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.names import name_key, name_keys

words = st.text("abcdeiorsuyAESβéﬁİ12+-'.", min_size=1, max_size=9)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("velmarin-γ", "Velmarin gamma"),
        ("IL2", "IL-2"),
        ("ﬁbrosis", "fibroses"),
        ("Sjögren's syndrome", "sjogren syndromes"),
        ("haemolytic anaemias", "hemolytic anemia"),
        ("oesophageal tumours", "esophageal tumor"),
        ("cell bodies", "cell body"),
        ("nuclei", "nucleus"),
        ("cortices", "cortex"),
        ("headaches", "headache"),
        ("hexoses", "hexose"),
        ("viruses", "virus"),
    ],
)
def test_variants_share_a_key(one, other):
    assert name_key(one) == name_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("CD4+ cell", "CD4 cell"), ("four", "for"), ("velmarin β", "velmarin γ"), ("Ras", "Ra")],
)
def test_different_names_stay_apart(one, other):
    assert name_key(one) != name_key(other)


@given(st.lists(words, min_size=1, max_size=4))
def test_a_phrase_has_the_keys_of_its_words(phrase):
    assert name_key(" ".join(phrase)) == " ".join(filter(None, name_keys(pl.Series(phrase))))


@given(words)
def test_case_never_matters(word):
    assert name_key(word.upper()) == name_key(word.lower())
