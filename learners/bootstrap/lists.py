"""Lists: what stands between the same characters as several seeds, in the same document."""

from itertools import pairwise

import numpy as np
import polars as pl

from kb.corpus import Shard
from learners.bootstrap.lessons import Items, Lesson, Scores
from learners.matrices import Matrix, matrix, shares

# What parts the members of an enumeration, after an optional gloss in brackets.
SEPARATOR = r"^\s*(?:[(\[][^()\[\]]*[)\]])?\s*(?:[,;]|[,;]?\s*(?:and|or|and/or|&)\s)\s*$"
WRAPPER_LENGTH = 6
# The chance that the walk goes from a wrapper by way of its document to another one there.
DETOUR = 0.25
# A search asks for any two neighbours among this many seeds, to stay below its limit on length.
QUERY_SEEDS, LONGEST_QUERY_SEED = 16, 30


class Lists:
    """The extractor: a random walk from the seeds, over wrappers and documents, to other items."""

    def __init__(self, listed: pl.DataFrame, size: int) -> None:
        wrapper = listed["wrapper"].rank("dense") - 1
        self.members = matrix(listed["phrase"], wrapper, (size, wrapper.n_unique())).sign()
        self._items_of = shares(Matrix(self.members.T))
        self._documents = np.zeros(self.members.shape[1], np.int64)
        self._documents[wrapper.to_numpy()] = listed["document"]
        self.ids = listed["wrapper"].unique().sort()

    def learned(self, seeds: Items) -> tuple[Items, Items]:
        """The wrappers that bracket several seeds, and how many."""
        found, counts = np.unique(self.members[seeds].indices, return_counts=True)
        return found[counts > 1], counts[counts > 1]

    def __call__(self, lesson: Lesson) -> Scores:
        mixed, _ = self.learned(lesson.negatives)
        visits = [self._visits(seeds, mixed) for seeds in lesson.seeds_by_vote()]
        return np.log1p(np.column_stack(visits))

    def _visits(self, seeds: Items, mixed: Items) -> Scores:
        found, walkers = self.learned(seeds)
        is_clean = ~np.isin(found, mixed)
        found, walkers = found[is_clean], walkers[is_clean]
        _, document = np.unique(self._documents[found], return_inverse=True)
        by_document = np.bincount(document, walkers) / np.bincount(document)
        arriving = (1 - DETOUR) * walkers + DETOUR * by_document[document]
        return np.asarray(self._items_of[found].T @ arriving, np.float32)


def wrappers(shard: Shard, found: pl.DataFrame) -> pl.Series:
    """For each occurrence, in the order of the text, the id of the wrapper around it, or null.

    In prose, a wrapper is one run of phrases between separators. In a document's list items and
    table cells, it is the characters on both sides, with all digits taken as one.
    """
    whole = found.with_row_index("row").filter("whole")
    sentences = shard.sentences[whole["sentence"]]
    whole = whole.select(
        "row",
        "sentence",
        *sentences.select("document", "kind", "section", "text"),
        start=shard.tokens["start"].gather(whole["first"]).cast(pl.Int64),
        end=shard.tokens["end"].gather(whole["last"]).cast(pl.Int64),
    )
    text, start, end = pl.col("text"), pl.col("start"), pl.col("end")
    between = text.str.slice(end.shift(), (start - end.shift()).clip(0))
    continues = (pl.col("sentence") == pl.col("sentence").shift()) & between.str.contains(SEPARATOR)
    whole = whole.with_columns(wrapper=(~continues.fill_null(False)).cum_sum().cast(pl.UInt64))

    left, right = text.str.head(start).str.tail(WRAPPER_LENGTH), text.str.slice(end, 1)
    around = pl.concat_str(left, right, separator="\0").str.replace_all(r"\d+", "0")
    is_laid_out = pl.col("kind").is_in(["item", "cell"]) & pl.col("wrapper").is_unique()
    laid_out = whole.filter(is_laid_out).select(
        "row", wrapper=pl.struct("document", "kind", "section", around.alias("around")).hash()
    )
    members = pl.concat([whole.select("row", "wrapper"), laid_out])
    members = members.filter(pl.col("wrapper").is_duplicated())
    ids = members.select(shard.sentence_id(pl.col("wrapper").rank("dense")))
    nulls = pl.repeat(None, found.height, dtype=pl.UInt64, eager=True)
    return nulls.scatter(members["row"], ids.to_series())


def search_queries(seeds: pl.DataFrame, started: pl.DataFrame) -> list[str]:
    """For each category, a search for articles that name two seeds, and so may list more.

    Seeds that `started` the category before come first. No learned name is ever in a query.
    """
    name = pl.col("name")
    usable = seeds.filter(name.str.len_chars() <= LONGEST_QUERY_SEED, ~name.str.contains(r'["\\]'))
    usable = usable.join(started["category", "key", "confidence"], ["category", "key"], "left")
    usable = usable.sort("category", -pl.col("confidence"), "name", nulls_last=True)
    usable = usable.unique(["category", "key"], keep="first", maintain_order=True)
    chosen = usable.group_by("category", maintain_order=True).agg(name.head(QUERY_SEEDS))
    return [
        " OR ".join(f'("{one}" AND "{other}")' for one, other in pairwise(names)) or f'"{names[0]}"'
        for names in chosen["name"].to_list()
    ]
