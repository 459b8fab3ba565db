"""Comparing phrases with the ontology's names, word by word.

Which words may be swapped ("renal", "kidney") or dropped ("disease") without a change of meaning
is learned from the ontology's own synonyms.
"""

import numpy as np
import polars as pl

from learners.enrich.known import PRIVATIVE, Known, words_of
from learners.enrich.wording import CORE, HEAD, KEY
from learners.matrices import (
    HASHED,
    Matrix,
    cells,
    matrix,
    nearest,
    paired,
    rarity,
    scaled,
    unit,
)

LINKING_WORDS = ["and", "in", "of", "or", "the"]
CONTENT = KEY.str.split(" ").list.set_difference(LINKING_WORDS)
# However an ontology lumps its synonyms, "type 2" and "hepatitis B" say more than the bare name.
NUMBERING = r"^(\d+|[ivx]+|.)$"
GRAM = 4
NEIGHBOURS = 30
LONGEST_PART = 6


def likeness(keys: pl.Series, known: Known) -> pl.DataFrame:
    """Rows of `row` (in `keys`), `term` and measures from 0 to 1, for the terms with a like name.

    A name that equals the phrase is passed over, so a known name is compared like a new one.
    """
    phrases, names = keys.to_frame("key"), known.names
    # Words are numbered, not hashed: two that shared a column would look like synonyms.
    vocabulary = words_of(pl.concat([keys, names["key"]])).sort()
    numbers = CONTENT.cast(pl.List(pl.Enum(vocabulary))).to_physical().cast(pl.List(pl.UInt32))
    our_list, their_list = (
        side.select(word=numbers).with_row_index("name").explode("word").drop_nulls()
        for side in (phrases, names)
    )
    ours = matrix(our_list["name"], our_list["word"], (len(keys), len(vocabulary)))
    theirs = matrix(their_list["name"], their_list["word"], (names.height, len(vocabulary)))
    weight = rarity(theirs)
    swaps, droppable = _equivalents(
        their_list.with_columns(term=names["term"].gather(their_list["name"])), len(vocabulary)
    )
    droppable[vocabulary.str.contains(NUMBERING).to_numpy()] = 0
    grams = _grams(vocabulary)
    gram_weight = rarity(theirs @ grams)
    our_grams, their_grams = (unit(scaled(s @ grams, columns=gram_weight)) for s in (ours, theirs))
    our_words, their_words = (unit(scaled(side, columns=weight)) for side in (ours, theirs))
    close = nearest(our_words + our_words @ swaps, their_words, NEIGHBOURS)
    close += nearest(our_grams, their_grams, NEIGHBOURS // 2, breadth=50)
    pairs = pl.concat([cells(close, "row", "name").drop("value"), _parts(phrases, names)]).unique(
        maintain_order=True
    )
    pairs = pairs.filter(keys.gather(pairs["row"]) != names["key"].gather(pairs["name"]))
    row, name = pairs["row"].to_numpy(), pairs["name"].to_numpy()

    left, right = ours[row], theirs[name]
    shared = left * right
    added, missing = left - shared, right - shared
    odd_added, odd_missing = (
        _unexplained(one, other, swaps, droppable)
        for one, other in ((added, missing), (missing, added))
    )
    phrase_covered = 1 - (odd_added @ weight) / np.maximum(left @ weight, 1e-9)
    name_covered = 1 - (odd_missing @ weight) / np.maximum(right @ weight, 1e-9)
    is_same_head, is_tail = _endings(phrases, row, names, name)
    may_head = ~known.is_false_head[names["term"].to_numpy()[name]]
    match = phrase_covered * name_covered
    measures = pl.DataFrame(
        {
            "match": match,
            "label_match": match * (names["scope"] == "label").to_numpy()[name],
            "words": paired(our_words, row, their_words, name),
            "grams": paired(our_grams, row, their_grams, name),
            "same": np.exp(-odd_added.sum(axis=1) - odd_missing.sum(axis=1)),
            "reordered": (added.sum(axis=1) + missing.sum(axis=1)) == 0,
            "narrower": may_head * phrase_covered * np.exp(-3 * odd_missing.sum(axis=1)),
            "broader": name_covered * np.exp(-3 * odd_added.sum(axis=1)),
            "contains": may_head * phrase_covered * (missing.sum(axis=1) == 0),
            "tail": may_head * phrase_covered * is_tail,
            "same_head": match * is_same_head,
        }
    ).cast(pl.Float32)
    return (
        measures.with_columns(row=pairs["row"], term=names["term"].gather(name))
        .group_by("row", "term", maintain_order=True)
        .max()
    )


def _endings(
    phrases: pl.DataFrame, row: np.ndarray, names: pl.DataFrame, name: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each pair: whether the heads agree, and whether the name is the phrase's tail."""
    ours = phrases.select(key=" " + KEY, core=" " + CORE, head=HEAD).with_columns(
        pl.col("key", "core").str.replace(PRIVATIVE, "${1}_")
    )
    pairs = ours[row].hstack(names.select(name=" " + KEY, name_head=HEAD)[name])
    is_same_head, other = pl.col("head") == pl.col("name_head"), pl.col("name")
    # "Diagnosis of asthma" ends in "asthma", but its core does not.
    same, tail = pairs.select(
        same=is_same_head,
        tail=pl.col("core").str.ends_with(other) | (KEY.str.ends_with(other) & is_same_head),
    )
    return same.to_numpy(), tail.to_numpy()


def _unexplained(words: Matrix, others: Matrix, swaps: Matrix, droppable: np.ndarray) -> Matrix:
    """For each word on one side only, the chance that it changes the meaning."""
    return words - scaled(words, columns=droppable).maximum((words * (others @ swaps)).minimum(1))


def _equivalents(words: pl.DataFrame, size: int) -> tuple[Matrix, np.ndarray]:
    """How often names that differ by one swapped, or one dropped, word name the same term."""
    # A sum of hashes stands for a set of words, whatever their order.
    mark = pl.col("word").hash() // 2**16
    words = (
        words.with_columns(whole=mark.sum().over("name"))
        .with_columns(rest=pl.col("whole") - mark)
        .unique(["term", "word", "rest"])
    )
    others = words.select("rest", other="word", other_term="term")
    seen = words.join(others, left_on=["rest", "term"], right_on=["rest", "other_term"])
    seen = seen.filter(pl.col("word") != pl.col("other"))
    seen = seen.group_by("word", "other").agg(pl.col("term").n_unique()).filter(pl.col("term") > 1)
    swapped = words.join(seen.drop("term"), on="word").join(others, on=["rest", "other"])
    swaps = _agreement(swapped, "word", "other")
    wholes = words.select(rest="whole", other_term="term").unique()
    drops = _agreement(words.join(wholes, on="rest"), "word")
    droppable = np.zeros(size, np.float32)
    droppable[drops["word"].to_numpy()] = drops["chance"].to_numpy()
    return matrix(swaps["word"], swaps["other"], (size, size), swaps["chance"]), droppable


def _agreement(pairs: pl.DataFrame, *by: str) -> pl.DataFrame:
    # One term is left out of the count: it may be the very one that is being judged.
    same = pl.col("term").filter(pl.col("term") == pl.col("other_term")).n_unique().cast(pl.Int64)
    return pairs.group_by(by).agg(chance=(same - 1).clip(0) / pl.col("term").n_unique())


def _grams(vocabulary: pl.Series) -> Matrix:
    """Word by hashed run of letters."""
    words = vocabulary.to_frame("word").with_row_index("row")
    padded = " " + pl.col("word") + " "
    starts = pl.int_ranges((padded.str.len_chars().cast(pl.Int64) - GRAM + 1).clip(1))
    grams = words.with_columns(start=starts).explode("start")
    word, gram = grams.select("row", gram=padded.str.slice("start", GRAM).hash() % HASHED)
    return matrix(word, gram, (len(vocabulary), HASHED))


def _parts(phrases: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """Rows of `row` and `name`, where the name is a run of the phrase's words."""
    words = pl.col("words")
    runs = (
        phrases.select(words=KEY.str.split(" "))
        .with_row_index("row")
        .with_columns(start=pl.int_ranges(words.list.len()))
        .explode("start")
        .with_columns(
            length=pl.int_ranges(1, (words.list.len() - pl.col("start")).clip(1, LONGEST_PART) + 1)
        )
        .explode("length")
        .select("row", key=words.list.slice("start", "length").list.join(" "))
    )
    numbered = names.select("key").with_row_index("name")
    return runs.join(numbered, on="key", maintain_order="left_right").select("row", "name")
