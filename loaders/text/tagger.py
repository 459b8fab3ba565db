"""The part-of-speech tagger: a linear model, which `loaders.text.training` makes."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from loaders.text.features import WINDOW, Features
from loaders.text.words import Mask, Words

WEIGHTS = Path(__file__).with_name("tagger.npz")
# Universal tags, and one more for a verb inside a noun phrase: "activated T cells".
CLASSES = ("NOUN PROPN ADJ PARTICIPLE VERB AUX ADV ADP DET PRON NUM CCONJ PART SYM PUNCT X").split()
# Scores of this many tokens fit in the processor's cache.
BATCH = 8192

Classes = NDArray[np.uint8]


def among(classes: Classes, names: str) -> Mask:
    """Which tokens are of one of the classes named."""
    return np.isin(CLASSES, names.split()).take(classes)


def universal_tags(classes: Classes) -> pl.Series:
    return pl.Series("tag", CLASSES).replace("PARTICIPLE", "VERB").gather(classes)


@cache
def shipped_weights() -> NDArray[np.int16]:
    with np.load(WEIGHTS) as model:
        return model["weights"].astype(np.int16)


def classify(tokens: pl.DataFrame, words: Words, weights: NDArray[np.int16]) -> Classes:
    """Each token's row in CLASSES."""
    features = Features.of(tokens, words)
    # What a word says about each neighbour is summed once for all its occurrences.
    votes = {
        distance: sum(weights.take(buckets, axis=0) for buckets in features.singles(distance))
        for distance in WINDOW
    }
    classes = np.empty(tokens.height, np.uint8)
    for start in range(0, tokens.height, BATCH):
        batch = slice(start, start + BATCH)
        window = features.window(batch)
        scores = sum(np.take(votes[distance], window[distance], axis=0) for distance in WINDOW)
        for buckets in features.combinations(window):
            scores += weights.take(buckets, axis=0)
        classes[batch] = np.argmax(scores, axis=1)
    return classes
