"""Morphology: a classifier on a name's affixes, words, shape and tags."""

from functools import partial

import numpy as np
import polars as pl
from scipy import sparse

from learners.bootstrap.lessons import Extractor, classify
from learners.matrices import Matrix, bags, rarity, scaled, unit


def morphology(phrases: pl.DataFrame) -> Extractor:
    text, key = pl.col("text"), pl.col("key")
    marked = "<" + text.str.to_lowercase() + ">"
    shape = text
    for letters, stand_in in ((r"\p{Lu}", "A"), (r"\p{Ll}", "a"), (r"\d+", "0")):
        shape = shape.str.replace_all(letters, stand_in)
    groups = phrases.select(
        affixes=pl.concat_list(
            *(marked.str.head(length) for length in range(3, 6)),
            *(marked.str.tail(length) for length in range(3, 8)),
            key.str.extract(r"(\S+)$"),
        ),
        words=key.str.split(" "),
        form=pl.concat_list(
            shape.str.replace_all("(aaa)a+|(AAAA)A+", "$1$2"),
            pl.format("{} {}", "tag", text.str.count_matches(" ")),
        ),
    )
    affixes, words, form = (_shared(bags(group)) for group in groups)
    # Affixes are many to a name, and carry as much as its words and its form together.
    blocks = [2 * _weighted(affixes), _weighted(words), unit(form)]
    return partial(classify, Matrix(sparse.hstack(blocks, format="csr")) / 2)


def _shared(features: Matrix) -> Matrix:
    """A feature of one name alone says nothing about another."""
    return features[:, np.flatnonzero(np.bincount(features.indices) > 1)]


def _weighted(features: Matrix) -> Matrix:
    return unit(scaled(features, columns=rarity(features)))
