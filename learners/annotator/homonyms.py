"""The choice among the terms of one ontology that share a name."""

import polars as pl

from kb.hierarchy import Hierarchy
from learners.annotator.context import SPAN, Context
from learners.annotator.senses import OTHER_SIGNS

# A name that more terms share, such as "environmental samples", names none of them.
MAX_HOMONYMS = 12


def mark_homonyms(entries: pl.DataFrame, terms: pl.DataFrame, edges: pl.DataFrame) -> pl.DataFrame:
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
    on_the_way_up = pl.col("is_inner") | pl.col("subject").is_in(shared["id"].implode())
    above = Hierarchy(edges.filter(on_the_way_up)).ancestors(shared["id"], among=shared["id"])
    covered = (
        shared.join(above, left_on="id", right_on="term")
        .join(shared, left_on=[*name, "ancestor"], right_on=[*name, "id"])
        .filter(pl.col("scope_right") <= pl.col("scope"), pl.col("scope") != "label")
    )

    def among(rows: pl.DataFrame) -> pl.Series:
        return pl.repeat(False, entries.height, eager=True).scatter(rows["row"], True)

    marked = entries.with_columns(is_shared=among(shared), is_covered=among(covered))
    return marked.filter(~among(vague))


def choose(matches: pl.DataFrame, context: Context, terms: pl.DataFrame) -> pl.DataFrame:
    """Keep one term for each span and ontology."""
    slot = pl.struct(*SPAN, "branch").hash()
    is_contested = matches.select(slot.is_duplicated()).to_series()
    rivals = matches.filter(is_contested)
    preferences = [
        pl.col("match"),
        pl.col("skipped"),
        pl.col("distance") >= OTHER_SIGNS,
        pl.col("scope") != "label",
        pl.col("is_covered"),
        ~pl.col("is_supported"),
        ~pl.col("has_cue"),
        pl.col("scope"),
        pl.col("distance"),
        -pl.lit(context.clues(rivals, "document")).cast(pl.Int64),
        -pl.lit(terms["subgroups"].gather(rivals["term"])).cast(pl.Int64),
        pl.col("term"),
    ]
    chosen = rivals.sort(preferences).filter(slot.is_first_distinct())
    return pl.concat([matches.filter(~is_contested), chosen])
