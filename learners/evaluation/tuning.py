"""Choosing the settings of Church's and Lin's methods without labels, as Liu (2011) did.

A method suggests the phrases that it pairs with a known name. Such a phrase is right if it is in
the reference: the ontology's own names that occur in the text, or those that a later release
adds. The settings are chosen on one half of the documents, and measured on the other.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import polars as pl

from kb.corpus import Corpus, Shard
from kb.errors import OntogrowError
from kb.folder import Snapshot
from kb.schema.corpus import DEPENDENCIES, PHRASES, SENTENCES, TOKENS
from learners.enrich import church, lin
from learners.enrich.vocabulary import Vocabulary
from learners.evaluation.pictures import draw_curves
from learners.phrases import occurrences

WINDOWS = (2, 3, 4, 5, 6, 7, 15)
RELATION_SETS = (
    "all top10 obj mod nn conj subj det obj+mod obj+mod+conj obj+mod+conj+nn obj+mod+conj+nn+det"
).split()
# The places to which each method's threshold is swept.
DECIMALS = {"church": 1, "lin": 2}
# The first suggestions make a curve jump about, and would set the scale of its picture.
STEADY_FROM = 50
CURVE_COLUMNS = [
    "method",
    "setting",
    "threshold",
    "suggested",
    "right",
    "precision",
    "recall",
    "f1",
]


class Half(Corpus):
    """The phrases and dependencies of every other document, from the first (0) or second (1)."""

    def __init__(self, snapshot: Snapshot, half: int, *, scheduler: str | None = None) -> None:
        super().__init__(snapshot, scheduler=scheduler)
        self.half = half

    def shard(self, number: int) -> Shard:
        whole = super().shard(number)
        # Counting from the shard's number gives both halves their share of one-document shards.
        is_kept = (whole.read(SENTENCES, "document")["document"] + number) % 2 == self.half
        sentence = whole.read(TOKENS, "sentence")["sentence"].gather(whole.dependencies["head"])
        kept = {
            PHRASES.name: whole.phrases.filter(is_kept.gather(whole.phrases["sentence"])),
            DEPENDENCIES.name: whole.dependencies.filter(is_kept.gather(sentence)),
        }
        return Shard(number, {**whole.sources, **kept})


@dataclass(frozen=True)
class Trial:
    """One half of the text, and the name keys that suggestions from it are judged by."""

    corpus: Corpus
    anchors: pl.Series
    reference: pl.Series
    # With a later release as the reference, a known name is neither right nor wrong.
    ignored: pl.Series

    @classmethod
    def of(cls, corpus: Corpus, anchors: pl.Series, later: pl.Series | None) -> "Trial":
        wanted = anchors if later is None else later.filter(~later.is_in(anchors.implode()))
        found = pl.concat(corpus.map(partial(_names_in, names=wanted), "Finding the reference"))
        if found.is_empty():
            whose = "the ontology's" if later is None else "the later release's new"
            raise OntogrowError(f"Half of the documents hold none of {whose} names. Read more.")
        return cls(corpus, anchors, found.unique(), anchors.clear() if later is None else anchors)

    def curves(self, method: str) -> tuple[pl.DataFrame, float]:
        """CURVE_COLUMNS for each setting, and the precision of picking phrases at random."""
        min_count = church.MIN_COUNT if method == "church" else lin.MIN_COUNT
        vocabulary = Vocabulary.of(self.corpus, self.anchors, min_count)
        curves = (
            curve(pairs.filter(self._is_judged), self.reference, DECIMALS[method]).with_columns(
                method=pl.lit(method), setting=pl.lit(setting)
            )
            for setting, pairs in self._pairs(method, vocabulary)
        )
        is_right = vocabulary.phrases.filter(self._is_judged)["key"].is_in(self.reference.implode())
        return pl.concat(curves).select(CURVE_COLUMNS), int(is_right.sum()) / max(1, len(is_right))

    @property
    def _is_judged(self) -> pl.Expr:
        return ~pl.col("key").is_in(self.ignored.implode())

    def _pairs(self, method: str, vocabulary: Vocabulary) -> Iterator[tuple[str, pl.DataFrame]]:
        if method == "church":
            for window in WINDOWS:
                pairs = church.associations(self.corpus, vocabulary, window, church.MIN_COUNT)
                yield str(window), pairs
        else:
            triples = lin.count_triples(self.corpus, vocabulary)
            for relations in RELATION_SETS:
                yield relations, lin.similarities(triples, relations)


def _names_in(shard: Shard, names: pl.Series) -> pl.Series:
    keys = occurrences(shard)["key"]
    return names.filter(names.is_in(keys.implode()))


def curve(pairs: pl.DataFrame, reference: pl.Series, decimals: int) -> pl.DataFrame:
    """Precision and recall as the threshold falls. A phrase counts once, by its best pair."""
    right, scale = pl.col("right"), 10**decimals
    return (
        pairs.group_by("key")
        .agg(steps=(pl.max("score") * scale).floor())
        .group_by("steps")
        .agg(suggested=pl.len(), right=pl.col("key").is_in(reference.implode()).sum())
        .sort("steps", descending=True)
        .select(
            (pl.col("steps") / scale).round(decimals).alias("threshold"),
            pl.col("suggested", "right").cum_sum(),
        )
        .with_columns(
            precision=right / pl.col("suggested"),
            recall=right / len(reference),
            f1=2 * right / (pl.col("suggested") + len(reference)),
        )
    )


def report(tuning: pl.DataFrame, testing: pl.DataFrame) -> pl.DataFrame:
    """Each setting's best threshold by the `tuning` curves, and its results by the `testing` ones.

    The best setting comes first.
    """
    best = (
        tuning.sort("f1", descending=True, maintain_order=True)
        .unique("setting", keep="first", maintain_order=True)
        .select("method", "setting", "threshold", tuning_f1="f1")
    )
    reached = (
        testing.join(
            best.select("setting", chosen="threshold"), on="setting", maintain_order="left"
        )
        .filter(pl.col("threshold") >= pl.col("chosen"))
        .unique("setting", keep="last")
        .drop("method", "threshold", "chosen")
    )
    return best.join(reached, on="setting", how="left", maintain_order="left").fill_null(0)


def picture(curves: pl.DataFrame, by_chance: float) -> bytes:
    """One method's precision-recall curves, as PNG."""
    best = curves.sort("f1", descending=True, maintain_order=True).row(0, named=True)
    setting = "window" if best["method"] == "church" else "relations"
    steady = curves.filter(pl.col("suggested") >= min(STEADY_FROM, best["suggested"]))
    return draw_curves(
        steady.rename({"setting": setting}),
        x="recall",
        y="precision",
        by=setting,
        title=f"{best['method'].title()}'s method as its threshold falls, on half of the documents",
        levels={"random phrases": by_chance},
        marks={f"best F1, at {best['threshold']}": (best["recall"], best["precision"])},
    )
