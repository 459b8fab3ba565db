"""Train the tagger on the CRAFT treebank, and write its weights and lexicon beside this file.

python -m loaders.text.training craft-train.conllu.gz /usr/share/wordnet
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from kb.schema.corpus import Document
from loaders.documents import read_documents
from loaders.text.blocks import find_blocks
from loaders.text.features import BUCKET_BITS, WINDOW, Features
from loaders.text.full_parses import full_parses, project
from loaders.text.lexicon import LEXICON, build_lexicon
from loaders.text.sentences import split_sentences
from loaders.text.tagger import WEIGHTS
from loaders.text.words import Words

# PubMed ids of the articles that are neither CC BY nor in the public domain.
UNLICENSED = (
    "11532192 11597317 11897010 12079497 12546709 12585968 12925238 14609438 14611657 14723793 "
    "15005800 15040800 15061865 15207008 15917436 16221973 16870721"
).split()
# The cost of a training error against that of large weights.
COST = 0.05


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
    starts = np.arange(0, buckets.size + 1, buckets.shape[1])
    shape = (len(buckets), 2**BUCKET_BITS)
    examples = csr_matrix((np.ones(buckets.size), buckets.ravel(), starts), shape=shape)
    examples.sum_duplicates()
    model = LinearSVC(C=COST, dual=True, tol=0.1, fit_intercept=False, random_state=0)
    weights = model.fit(examples, labels["class"].to_numpy()).coef_.T
    return np.rint(weights * 127 / np.abs(weights).max()).astype(np.int8, order="C")


if __name__ == "__main__":
    treebank_file, wordnet_folder = sys.argv[1:]
    build_lexicon(Path(wordnet_folder)).write_parquet(LEXICON, compression_level=19)
    articles = [one for one in read_documents([treebank_file]) if one.id not in UNLICENSED]
    print(f"Training on {len(articles)} articles.")
    np.savez_compressed(WEIGHTS, weights=train(articles))
