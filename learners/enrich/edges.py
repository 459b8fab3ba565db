"""Missing is-a and part-of edges between known terms.

Among the pairs of terms that the text ties together, those that the ontology already relates are
the examples. A model learns from them how far to trust each pattern.
"""

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse import csgraph

from learners.enrich.known import Known
from learners.enrich.models import FOLDS, folds, reweighed, trees
from learners.enrich.usage import PLACE, Usage
from learners.matrices import Matrix, at, matrix, paired, scaled

HEAD_RULE = "head"
# The share of the true edges that an ontology is taken to assert already.
ASSERTED = 0.8
# "Tissue, including plasma cells" sounds like an is-a, but its ends lie in different branches.
OTHER_BRANCH = 0.3
LEAST_CHANCE = 0.2
# Where examples are few: what the text says several times, and never the other way round.
RULE = pl.col("stated") / (pl.col("stated") + 2 * pl.col("reversed") + pl.col("listed") + 3)


def missing_edges(phrases: pl.DataFrame, usage: Usage, known: Known) -> pl.DataFrame:
    """Rows of `term`, `relation`, `object` and `score`, best first, one for each way in which the
    text states the edge (`phrase`, `pattern`, PLACE). Together they make no cycle.
    """
    ties = _ties(phrases, usage, known)
    reach = known.closure("is_a", "part_of")
    relations = ["is_a", "part_of"] if known.models("part_of") else ["is_a"]
    scored = pl.concat(_scored(ties, relation, reach, usage, known) for relation in relations)
    best = scored.sort(
        "score", "term", "object", "relation", descending=[True, False, False, False]
    ).unique(["term", "object"], keep="first", maintain_order=True)
    return _without_cycles(best, known).join(
        ties, on=["term", "relation", "object"], maintain_order="left_right"
    )


def _ties(phrases: pl.DataFrame, usage: Usage, known: Known) -> pl.DataFrame:
    """The links whose two phrases each name just one term."""
    names = (
        phrases.with_row_index("phrase")
        .filter("is_known", ~pl.col("is_acronym"))
        .join(known.names.filter(pl.col("key").is_unique()).select("key", "scope"), on="key")
        .select("phrase", "key", "term", "scope")
    )
    objects = names.select(other="phrase", object="term")
    labels = names.filter(scope="label")
    headed = (
        known.by_head.filter(~known.is_false_head[known.by_head["object"].to_numpy()])
        .join(labels.select("phrase", "term"), on="term")
        .join(labels.select(other="phrase", object="term"), on="object")
    )
    by_head = headed.join(usage.sample.unique("phrase", keep="first"), on="phrase").select(
        "phrase",
        "other",
        *PLACE,
        pattern=pl.lit(HEAD_RULE),
        relation=pl.lit("is_a"),
        is_exact=True,
        count=pl.lit(1, pl.UInt32),
    )
    return (
        pl.concat([usage.links, by_head], how="diagonal")
        .join(names.select("phrase", "term"), on="phrase")
        .join(objects, on="other")
        .filter(pl.col("term") != pl.col("object"))
        .sort(
            "term",
            "object",
            ~pl.col("is_exact"),
            pl.col("pattern") == HEAD_RULE,
            *PLACE,
            "pattern",
            "other",
        )
    )


def _scored(
    ties: pl.DataFrame, relation: str, reach: Matrix, usage: Usage, known: Known
) -> pl.DataFrame:
    stating = ties.filter(relation=relation)
    pairs = stating.group_by("term", "object", maintain_order=True).agg(
        pl.first("phrase", "other"), exact=pl.col("is_exact").mean(), ways=pl.n_unique("pattern")
    )
    term, other = pairs["term"].to_numpy(), pairs["object"].to_numpy()

    def counted(rows: pl.DataFrame) -> Matrix:
        return matrix(rows["term"], rows["object"], reach.shape, rows["count"])

    stated, listed = counted(stating), counted(ties.filter(relation="sibling"))
    mentions, count = usage.counts["mentions"].to_numpy(), at(stated, term, other)
    features = pairs.select("exact", "ways").with_columns(
        stated=count,
        reversed=at(stated, other, term),
        listed=at(listed + listed.T, term, other),
        share=count / np.maximum(stated.sum(axis=1)[term], 1),
        of_term=count / np.maximum(mentions[pairs["phrase"].to_numpy()], 1),
        of_object=count / np.maximum(mentions[pairs["other"].to_numpy()], 1),
        **{
            pattern: at(counted(stating.filter(pattern=pattern)), term, other)
            for pattern in stating["pattern"].unique().sort()
        },
        term_size=np.floor(np.log2(reach.sum(axis=0)[term])),
        object_size=np.floor(np.log2(reach.sum(axis=0)[other])),
    )
    is_below = at(known.lineage, term, other) > 0
    is_reached = at(reach, term, other) > 0
    labels = is_below if relation == "is_a" else is_reached & ~is_below
    scores, fold = np.zeros(pairs.height), folds(pairs["object"])
    for number in range(FOLDS):
        is_held = fold == number
        predict = trees(
            features.filter(~is_held),
            labels[~is_held],
            rule=RULE,
            rising=("stated", "share", "ways"),
            falling=("reversed", "listed"),
            rounds=40,
        )
        scores[is_held] = predict(features.filter(is_held))
    is_new = ~is_reached & (at(reach, other, term) == 0)
    is_telling = known.is_specific[other]
    if relation == "part_of":
        # In "the head of the femur" the part is not every head, and short words are of that sort.
        is_telling &= usage.keys.gather(pairs["phrase"]).str.contains(r" |.{9}").to_numpy()
        # "Arthritis of the knee" is no part: nothing of its kind is a part of anything.
        has_parts_below = known.linked("part_of").sum(axis=1) @ known.parents
        is_telling &= (known.parents @ has_parts_below)[term] > 0
    # Most true edges are asserted already, so one that is not is that much less likely true.
    factor = np.full(pairs.height, (1 - ASSERTED) / ASSERTED)
    if relation == "is_a":
        branches = scaled(known.lineage, columns=known.sizes < len(known) / 2)
        factor *= np.where(paired(branches, term, branches, other) > 0, 1, OTHER_BRANCH)
    return pairs.select(
        "term", "object", relation=pl.lit(relation), score=reweighed(scores, factor)
    ).filter(is_new & is_telling & (scores >= LEAST_CHANCE))


def _without_cycles(edges: pl.DataFrame, known: Known) -> pl.DataFrame:
    """Drop the weakest new edge of each cycle, until none is left."""
    existing = known.parents + known.linked("part_of")
    while True:
        added = matrix(edges["term"], edges["object"], existing.shape)
        _, cycle = csgraph.connected_components(
            sparse.csr_array(existing + added), connection="strong"
        )
        ours, theirs = (cycle[edges[end].to_numpy()] for end in ("term", "object"))
        is_weakest = pl.Series(np.where(ours == theirs, ours, -1)).is_last_distinct() & pl.Series(
            ours == theirs
        )
        if not is_weakest.any():
            return edges
        edges = edges.filter(~is_weakest)
