"""Finding terms by the starts of their words, fast enough for every keystroke."""

import re

import numpy as np
import polars as pl

from kb.names import name_keys

# Sorts after every word.
LAST_LETTER = "\U0010ffff"
NAMES_PER_HIT = 8  # several names that match may belong to one term


class NameSearch:
    """An inverted index over a table of term, text, scope and key.

    >>> texts = pl.Series(["lung tumour", "tumour", "lunge"])
    >>> names = pl.DataFrame({"term": list("abc"), "text": texts, "scope": "label"})
    >>> NameSearch(names.with_columns(name_keys(texts))).find("Tumors lu", 5).rows()
    [('a', 'lung tumour')]
    """

    def __init__(self, names: pl.DataFrame) -> None:
        # Shortest first and labels before synonyms, so that a row's number is also its rank.
        self._names = names.select("term", "text", "key", "scope").sort(
            pl.col("key").str.len_bytes() * 2 + (pl.col("scope") != "label"), maintain_order=True
        )
        postings = (
            self._names.select(word=pl.col("key").str.split(" "))
            .with_row_index("row")
            .explode("word")
            .group_by("word")
            .agg("row")
            .drop_nulls("word")
            .sort("word")
        )
        self._words = postings["word"].rechunk()
        self._starts = np.concatenate([[0], postings["row"].list.len().cum_sum()]).astype(np.int64)
        self._rows = postings["row"].explode().drop_nulls().to_numpy()

    def find(self, text: str, limit: int) -> pl.DataFrame:
        """Rows of term and matching text: whole names first, then starts, then the shortest."""
        # A half-typed word, such as "tumou" or "arterie", may start no key, though it did a
        # letter or two ago.
        cuts = range(3 if re.search(r"[^\W\d]{5}$", text) else 1)
        for key in name_keys(pl.Series([text[: len(text) - cut] for cut in cuts])):
            matches = np.full(self._names.height, bool(key))
            for word in set(key.split()):
                matches &= self._holding(word)
            if matches.any():
                break
        rows = np.flatnonzero(matches)[: limit * NAMES_PER_HIT]
        hits = self._names[rows].sort(
            pl.col("key") != key,
            ~pl.col("key").str.starts_with(key),
            pl.col("text").str.to_lowercase() != text.strip().lower(),
            maintain_order=True,
        )
        return hits.unique("term", keep="first", maintain_order=True).select("term", "text")[:limit]

    def _holding(self, start: str) -> np.ndarray:
        first, last = self._words.search_sorted(pl.Series([start, start + LAST_LETTER]), "left")
        holds = np.zeros(self._names.height, bool)
        holds[self._rows[self._starts[first] : self._starts[last]]] = True
        return holds
