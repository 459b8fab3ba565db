"""Train the tagger on the CRAFT treebank, and write its weights beside this file.

python -m loaders.text.training craft-train.conllu
"""

import sys
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, vstack
from sklearn.svm import LinearSVC

from kb.schema.corpus import Document
from loaders.documents import read_documents
from loaders.text.blocks import find_blocks
from loaders.text.features import BUCKET_BITS, COMBINATIONS, SINGLES, WINDOW, Features
from loaders.text.full_parses import full_parses, project
from loaders.text.sentences import split_sentences
from loaders.text.tagger import WEIGHTS
from loaders.text.words import Rows, Words

# PubMed ids of the articles that are neither CC BY nor in the public domain.
UNLICENSED = (
    "11532192 11597317 11897010 12079497 12546709 12585968 12925238 14609438 14611657 14723793 "
    "15005800 15040800 15061865 15207008 15917436 16221973 16870721"
).split()
# The cost of a training error against that of large weights.
COST = 0.05
RARE = 10
GIVEAWAYS = {(trait, 0) for trait in ("word", "last part", "suffix 5", "prefix 4", "prefix 2")}


def labelled_tokens(treebank: Sequence[Document]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Our tokens of a treebank's sentences, and what the treebank says of them."""
    sentences, tokens = split_sentences(find_blocks(treebank))
    return tokens, project(full_parses(treebank, sentences, None), tokens).drop_nulls("class")


def train(treebank: Sequence[Document]) -> NDArray[np.int8]:
    tokens, labels = labelled_tokens(treebank)
    features = Features.of(tokens, Words(tokens["word"]))
    window = features.window(slice(None))
    singles = [buckets[window[at]] for at in WINDOW for buckets in features.singles(at)]
    buckets = np.column_stack(singles + features.combinations(window))[labels["token"].to_numpy()]
    classes = labels["class"].to_numpy()
    # Most errors are on new words. So rare words come again, without what gives them away.
    is_rare = np.bincount(window[0])[window[0]][labels["token"].to_numpy()] <= RARE
    traits = [[(trait, at)] for at in WINDOW for trait in SINGLES[at]] + list(COMBINATIONS)
    is_general = np.array([GIVEAWAYS.isdisjoint(feature) for feature in traits])
    examples = vstack([_matrix(buckets), _matrix(buckets[is_rare][:, is_general])])
    classes = np.concatenate([classes, classes[is_rare]])

    model = LinearSVC(C=COST, dual=True, tol=0.1, fit_intercept=False, random_state=0)
    weights = model.fit(examples, classes).coef_.T
    return np.rint(weights * 127 / np.abs(weights).max()).astype(np.int8, order="C")


def _matrix(buckets: Rows) -> csr_matrix:
    starts = np.arange(0, buckets.size + 1, buckets.shape[1])
    shape = (len(buckets), 2**BUCKET_BITS)
    matrix = csr_matrix((np.ones(buckets.size), buckets.ravel(), starts), shape=shape)
    matrix.sum_duplicates()
    return matrix


if __name__ == "__main__":
    articles = [d for d in read_documents(sys.argv[1:]) if not d.id.endswith(tuple(UNLICENSED))]
    print(f"Training on {len(articles)} documents.")
    np.savez_compressed(WEIGHTS, weights=train(articles))
