"""The few operations on columns of text that polars lacks."""

from typing import TypeVar

import polars as pl

Text = TypeVar("Text", pl.Expr, pl.Series)


def copied(text: Text) -> Text:
    """The text in buffers of its own. A few rows of a large table keep all of it in memory."""
    return text + ""


def row_numbers(keys: pl.Series, vocabulary: pl.Series) -> pl.Series:
    """The row of each key in `vocabulary`, or null.

    >>> row_numbers(pl.Series(["b", "z"]), pl.Series(["a", "b"])).to_list()
    [1, None]
    """
    numbered = vocabulary.to_frame("key").with_row_index("number")
    return keys.to_frame("key").join(numbered, "key", how="left", maintain_order="left")["number"]


def hashing() -> list[int]:
    """A sample of polars' hashes, which may differ in another release or on another processor."""
    return pl.Series(["word", "a word too long to be held inline"]).hash().to_list()
