"""The choice among the terms of one ontology that share a name."""

import numpy as np
import polars as pl

from kb.hierarchy import Hierarchy
from kb.names import name_keys
from learners.annotator.english import FUNCTION_WORDS
from learners.annotator.hashes import word_hashes
from learners.annotator.key_words import KeyWords

# A name that more terms share, such as "environmental samples", names none of them.
MAX_HOMONYMS = 12
SPAN = ["sentence", "start", "end"]


def mark_homonyms(entries: pl.DataFrame, terms: pl.DataFrame, hierarchy: Hierarchy) -> pl.DataFrame:
    """Add `is_shared`, and `is_covered`: a term above this one has the name just as firmly.

    The term above is then the safe choice, because it is right whichever of the two is meant.
    `entries` are sorted by hash.
    """
    hashes = pl.col("hash")
    repeated = (hashes == hashes.shift(1)) | (hashes == hashes.shift(-1))
    name = ["hash", "branch", "match"]
    shared = (
        entries.with_row_index("row")
        .filter(repeated)
        .filter(pl.col("match") != "initial")
        .filter(pl.col("term").n_unique().over(name) > 1)
        .with_columns(is_vague=pl.col("term").n_unique().over(*name, "text") > MAX_HOMONYMS)
    )
    vague, shared = shared.filter("is_vague"), shared.filter(~pl.col("is_vague"))
    shared = shared.select(*name, "row", "scope", id=terms["id"].gather(shared["term"]))
    above = hierarchy.ancestors(shared["id"], among=shared["id"])
    covered = (
        shared.join(above, left_on="id", right_on="term")
        .join(shared, left_on=[*name, "ancestor"], right_on=[*name, "id"])
        .filter(pl.col("scope_right") <= pl.col("scope"))
    )

    def among(rows: pl.DataFrame) -> pl.Series:
        return pl.repeat(False, entries.height, eager=True).scatter(rows["row"], True)

    marked = entries.with_columns(is_shared=among(shared), is_covered=among(covered))
    return marked.filter(~among(vague))


def context_words(wanted: pl.Series, terms: pl.DataFrame, edges: pl.DataFrame) -> pl.DataFrame:
    """Rows of term and word: the hashes of the words that describe the `wanted` rows of `terms`."""
    wanted = wanted.unique().sort()
    own = terms[wanted].select("id", "name", "definition", term=wanted)
    linked = own.select("term", subject="id").join(edges, on="subject")
    relatives = linked.join(terms.select("name", object="id"), on="object")
    texts = pl.concat(
        [
            own.select("term", text="name"),
            own.select("term", text="definition"),
            relatives.select("term", text="name"),
        ]
    ).drop_nulls()
    words = texts.select("term", word=pl.col("text").str.extract_all(r"\p{L}{3,}"))
    words = words.explode("word").drop_nulls().unique()
    distinct = words["word"].unique()
    distinct = distinct.filter(~distinct.str.to_lowercase().is_in(FUNCTION_WORDS))
    hashes = pl.DataFrame({"word": distinct, "hash": word_hashes(name_keys(distinct))})
    return words.join(hashes, on="word").select("term", word="hash").unique().sort("term", "word")


def choose(
    found: pl.DataFrame, words: KeyWords, documents: pl.Series, contexts: pl.DataFrame
) -> pl.DataFrame:
    """Keep one term per span and ontology. `documents` holds the document of each sentence."""
    slot = [*SPAN, "branch"]
    is_contested = found.select(slot).is_duplicated()
    contested = found.filter(is_contested)
    clues = _clues(contested.select("document", "term").unique(), words, documents, contexts)
    preferences = [
        "match",
        "skipped",
        ~pl.col("same_marks"),
        "is_covered",
        ~pl.col("is_supported"),
        "scope",
        ~pl.col("same_case"),
        -pl.col("clues").fill_null(0),
        -pl.col("descendants").cast(pl.Int64),
        "id",
    ]
    chosen = (
        contested.join(clues, on=["document", "term"], how="left")
        .sort(preferences)
        .unique(slot, keep="first")
        .drop("clues")
    )
    return pl.concat([found.filter(~is_contested), chosen])


def _clues(
    rivals: pl.DataFrame, words: KeyWords, documents: pl.Series, contexts: pl.DataFrame
) -> pl.DataFrame:
    """How many of each term's context words a document holds (Lesk, 1986)."""
    hoped = rivals.join(contexts, on="term")
    present = pl.DataFrame(
        {"document": documents.to_numpy()[words.sentence].astype(np.uint32), "word": words.key}
    )
    seen = hoped.join(present, on=["document", "word"], how="semi")
    return seen.group_by("document", "term").agg(clues=pl.len().cast(pl.Int64))
