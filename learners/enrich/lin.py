"""Noun phrases that take part in the same dependencies (Lin, 1998).

    I(w, r, w') = log(|w, r, w'| |*, r, *| / (|w, r, *| |*, r, w'|))

The similarity of two terms is the sum of both terms' I over the pairs (r, w') that they share,
divided by the sum of all I of both. Only positive I counts. A term has the links of its head word
to words outside itself: "large pleural effusion" gives "pleural effusion" the pair (mod, large).
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from scipy import sparse

from kb.corpus import Corpus, Shard
from kb.errors import OntogrowError
from kb.schema.corpus import TOKENS
from learners.counting import added_up
from learners.enrich.vocabulary import Vocabulary
from learners.matrices import Matrix, matrix
from learners.phrases import LONGEST_NAME, span_keys

RELATIONS = "obj+mod+conj+nn+det"
THRESHOLD = 0.1
MIN_COUNT = 5
# With fewer telling pairs, one shared word makes a phrase look like anything.
MIN_CONTEXTS = 10
PAIRS_PER_PHRASE = 3
CELLS_AT_ONCE = 4_000_000
ANY_WORD = 2**32 - 1  # the first * of the formula
# A context is a pair (r, w') as one number: the hash of w', then a slot for r and its direction.
SLOTS = 2**24
SLOT = pl.col("context") % SLOTS


@dataclass(frozen=True)
class Triples:
    vocabulary: Vocabulary
    counts: pl.DataFrame  # term (a phrase's number, or ANY_WORD), context, count
    slots: dict[int, str]  # the relation of each


def lin(
    corpus: Corpus,
    anchors: pl.Series,
    *,
    relations: str | Sequence[str] = RELATIONS,
    threshold: float = THRESHOLD,
    min_count: int = MIN_COUNT,
) -> pl.DataFrame:
    """Rows of `key`, `other` and `score`, best first: each phrase and the `anchors` most like it.

    `relations` is "all", "top10" (the commonest), or names such as "obj+mod".
    """
    triples = count_triples(corpus, Vocabulary.of(corpus, anchors, min_count))
    return similarities(triples, relations).filter(pl.col("score") >= threshold)


def count_triples(corpus: Corpus, vocabulary: Vocabulary) -> Triples:
    slots: dict[int, str] = {}

    def parts() -> Iterator[pl.DataFrame]:
        work = partial(_triples_in, vocabulary=vocabulary)
        for counts, relations in corpus.map(work, "Counting dependencies"):
            slots.update(relations)
            yield counts

    return Triples(vocabulary, added_up(parts(), "term", "context"), slots)


def _triples_in(shard: Shard, vocabulary: Vocabulary) -> tuple[pl.DataFrame, dict[int, str]]:
    tokens = shard.read(TOKENS, "key", "tag")
    words = tokens.select(pl.when(pl.col("key") != "").then(pl.col("key").hash())).to_series()
    links = pl.concat(
        shard.dependencies.select(
            "relation",
            word=word,
            far=far,
            context=words.gather(shard.dependencies[far]) // SLOTS * SLOTS
            + pl.col("relation").hash(direction) % SLOTS,
        )
        for direction, (word, far) in enumerate([("head", "dependent"), ("dependent", "head")])
    ).drop_nulls("context")
    slots = dict(links.select(SLOT, "relation").unique("context").iter_rows())

    # A term is a phrase, or what is left of it without its first words.
    first, last, far = pl.col("first"), pl.col("last"), pl.col("far")
    is_numbered = (tokens["tag"].gather(shard.phrases["last"]) == "NUM") & (last > first)
    tails = (
        shard.phrases.with_columns(word=last - is_numbered.cast(pl.UInt32))  # the head of "type 2"
        .with_columns(first=pl.int_ranges(first, pl.col("word") + 1, dtype=pl.UInt32))
        .explode("first")
        .filter(last - first < LONGEST_NAME)
    )
    keys = span_keys(tokens["key"], tails["first"], tails["last"])
    of_terms = (
        tails.with_columns(term=vocabulary.numbers(keys))
        .drop_nulls("term")
        .join(links.select("word", "far", "context"), on="word")
        .filter(~far.is_between(first, last))
    )
    of_all = links.select(term=pl.lit(ANY_WORD, pl.UInt32), context="context")
    triples = pl.concat([of_terms.select("term", "context"), of_all])
    return triples.group_by("term", "context").len("count"), slots


def information(triples: Triples, relations: Sequence[str]) -> Matrix:
    """Term by context: I, where it is positive."""
    count = pl.col("count").cast(pl.Float64)
    slots = [slot for slot, relation in triples.slots.items() if relation in relations]
    counts = triples.counts.filter(SLOT.is_in(slots))
    contexts = (
        counts.filter(term=ANY_WORD)
        .sort("context")
        .with_row_index("column")
        .select("context", "column", usual_share=count / count.sum().over(SLOT))
    )
    share = count / count.sum().over("term", SLOT)
    cells = (
        counts.filter(pl.col("term") != ANY_WORD)
        .join(contexts, on="context")
        .select("term", "column", information=(share / pl.col("usual_share")).log())
        .filter(pl.col("information") > 0)
        .filter(pl.len().over("term") >= MIN_CONTEXTS)
    )
    shape = triples.vocabulary.phrases.height, contexts.height
    return matrix(cells["term"], cells["column"], shape, cells["information"])


def similarities(triples: Triples, relations: str | Sequence[str]) -> pl.DataFrame:
    """Each phrase's nearest anchors, whatever their score."""
    weights = information(triples, _chosen(relations, triples))
    totals = weights.sum(axis=1)
    anchors = np.flatnonzero(triples.vocabulary.phrases["is_anchor"].to_numpy() & (totals > 0))
    # One product adds up the phrase's I where the anchor has any, and the other way round.
    phrases = Matrix(sparse.hstack([weights, weights.sign()]))
    by_context = Matrix(sparse.hstack([weights[anchors].sign(), weights[anchors]]).T)
    nested = _nested(triples.vocabulary, anchors)
    found = [pl.DataFrame(schema={"key": pl.Int64, "other": pl.Int64, "score": pl.Float32})]
    step = max(1, CELLS_AT_ONCE // max(1, len(anchors)))
    for start in range(0, len(totals) if len(anchors) else 0, step):
        batch = slice(start, start + step)
        scores = (phrases[batch] @ by_context).toarray()
        scores /= totals[batch, None] + totals[anchors]
        scores[nested[batch].nonzero()] = 0
        rows = np.arange(len(scores))
        for _ in range(PAIRS_PER_PHRASE):
            best = scores.argmax(axis=1)
            found.append(
                pl.DataFrame(
                    {"key": start + rows, "other": anchors[best], "score": scores[rows, best]}
                )
            )
            scores[rows, best] = 0
    return triples.vocabulary.named(pl.concat(found).filter(pl.col("score") > 0))


def _nested(vocabulary: Vocabulary, anchors: np.ndarray) -> Matrix:
    """Where one phrase ends with the other, they are alike only for sharing their mentions."""
    words = vocabulary.phrases["key"].str.split(" ")
    tails = pl.concat(
        vocabulary.numbers(words.list.slice(skipped).list.join(" "))
        .to_frame("tail")
        .with_row_index("phrase")
        .drop_nulls()
        for skipped in range(LONGEST_NAME)
    )
    links = matrix(tails["phrase"], tails["tail"], (len(words), len(words)))
    return Matrix(links + Matrix(links).T)[:, anchors]


def _chosen(relations: str | Sequence[str], triples: Triples) -> list[str]:
    relation = SLOT.replace_strict(triples.slots, return_dtype=pl.String)
    counts = triples.counts.filter(term=ANY_WORD).group_by(relation=relation).agg(pl.sum("count"))
    present = counts.sort("count", "relation", descending=[True, False])["relation"].to_list()
    asked = re.findall(
        r"[^\s,+]+", relations if isinstance(relations, str) else " ".join(relations)
    )
    if asked in (["all"], ["top10"]):
        return present if asked == ["all"] else present[:10]
    # A small corpus may lack one of the default's relations, and that is no slip of the user's.
    if not asked or set(asked) - {*present, *RELATIONS.split("+"), "subj", "prep"}:
        raise OntogrowError(f"The relations are all, top10, or some of: {'+'.join(present)}.")
    return asked
