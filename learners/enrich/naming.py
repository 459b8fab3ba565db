"""Is a phrase a name of this ontology's kind, or a mere description?

The ontology's own names in the corpus are the examples, each described as if its term were
missing. Every other phrase stands in as a counter-example: most are, and those that the model
cannot tell from the examples are what it finds.
"""

import numpy as np
import polars as pl
from scipy import sparse
from wordfreq import get_frequency_dict

from kb.workers import spread
from learners.enrich.models import FOLDS, any_of, held_out_odds, trees
from learners.enrich.usage import Usage
from learners.enrich.wording import CORE, HEAD, KEY, PARTS
from learners.matrices import Matrix, bags, hashed, matrix, shares, unit

# A curator's verdict is certain, and is about the very phrases that the model is unsure of.
DECISION_WEIGHT = 5
# The counter-examples that are most like names are all trained on.
HARD = 6_000
TRAITS = "whole opens negated definite indefinite title entitles heading plural capital abbreviated"
# A word that is commoner than this in general English is seldom a term by itself.
EVERYDAY = 3e-6


def _has(feature: str) -> pl.Expr:
    return pl.col(feature) > 0


# Where examples are few, a phrase must be of the ontology's kind and be used as a name is. The
# numbers are rough chances that each sign is right.
IN_SCOPE = any_of(
    0.8 * (_has("tail_is_known") | (_has("head_in_names") & _has("head_odds"))),
    0.6 * ((pl.col("ending_in_names") > 1) & _has("ending_odds")),
    0.7 * _has("is_a_known"),
    0.7 * _has("synonym_known"),
    0.6 * pl.col("sibling_known").sqrt(),
)
NAMED = any_of(
    0.7 * pl.col("documents") / (pl.col("documents") + 1),
    0.6 * _has("abbreviated"),
    0.6 * (_has("is_a") | _has("synonym")),
    0.5 * _has("title"),
    0.3 * _has("sibling"),
)
RULE = (
    IN_SCOPE
    * NAMED
    * pl.col("whole").sqrt()
    * (1 - 0.8 * pl.col("verb_first").fill_null(0) * (pl.col("first_use") > EVERYDAY))
    * (1 - 0.4 * pl.col("preposition"))
    * (1 - 0.7 * (pl.col("as_tail") > 0.5))
)


def name_chances(phrases: pl.DataFrame, usage: Usage, features: pl.DataFrame) -> np.ndarray:
    """For each phrase, the chance that one used in this way is a name."""
    labels, weights = _examples(phrases)
    fold = phrases["fold"].to_numpy()
    chances = np.zeros(phrases.height)
    is_used = usage.counts["mentions"].to_numpy() > 0
    weights = _thinned(weights, labels, features["spelling"] + features["context"])

    def fill(number: int) -> None:
        train, test = (fold != number) & (weights > 0), (fold == number) & is_used
        predict = trees(features.filter(train), labels[train], rule=RULE, weights=weights[train])
        chances[test] = predict(features.filter(test))

    list(spread(fill, range(FOLDS)))
    return chances


def _thinned(weights: np.ndarray, labels: np.ndarray, promise: pl.Series) -> np.ndarray:
    """Of the counter-examples that are plainly no names, a sample stands for all."""
    is_plain = (
        ~labels & (weights == 1) & (promise.rank("ordinal", descending=True) > HARD).to_numpy()
    )
    step = 1 + is_plain.sum() // HARD
    return np.where(is_plain, step * (np.cumsum(is_plain) % step == 0), weights)


def _examples(phrases: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Labels and weights. A phrase that is no example has no weight."""
    verdict = pl.col("accepted")
    is_example = pl.col("is_listed") & ~pl.col("is_acronym") & pl.col("obsolete").is_null()
    weight = pl.when(verdict.is_not_null()).then(DECISION_WEIGHT).otherwise(is_example)
    labels, weights = phrases.select(pl.col("is_known") | verdict.fill_null(False), weight=weight)
    return labels.to_numpy(), weights.cast(pl.Float64).to_numpy()


def name_features(phrases: pl.DataFrame, usage: Usage) -> pl.DataFrame:
    labels, weights = _examples(phrases)
    fold = phrases["fold"].to_numpy()
    return phrases.select(pl.col("^.*_(odds|in_names|in_text)$"), "words").with_columns(
        **_counts(usage),
        **_nesting(phrases, usage),
        **_company(phrases, usage),
        **_shape(phrases, usage),
        spelling=held_out_odds(spelling(phrases), labels, fold, weights, c=0.2),
        context=held_out_odds(_contexts(usage), labels, fold, weights, c=1),
    )


def _counts(usage: Usage) -> dict[str, np.ndarray]:
    mentions = usage.counts["mentions"].to_numpy()
    documents = np.diff(usage.documents.indptr)
    return {
        "documents": documents,
        "burst": mentions / np.maximum(documents, 1),
        "peak": usage.documents.max(axis=1).toarray(),
        **{
            name: usage.counts[name].to_numpy() / np.maximum(mentions, 1) for name in TRAITS.split()
        },
    }


def _nesting(phrases: pl.DataFrame, usage: Usage) -> dict[str, np.ndarray]:
    """How a phrase compares with what is left of it without its first or last word."""
    table = phrases.select("key", "is_known", "words", mentions=usage.counts["mentions"])
    features = {}
    longer = np.zeros((2, phrases.height))
    for name, rest in {"tail": r"^\S+ (.+)", "start": r"^(.+) \S+$"}.items():
        inner = table.select(KEY.str.extract(rest), own="mentions").join(
            table.with_row_index("row"), on="key", how="left", maintain_order="left"
        )
        features[f"{name}_is_known"] = inner["is_known"].cast(pl.Int8).fill_null(-1).to_numpy()
        features[f"{name}_share"] = (
            (inner["own"] / inner["mentions"]).fill_null(-1).clip(-1, 1).to_numpy()
        )
        nested = inner.filter(pl.col("row").is_not_null(), pl.col("own") > 0)
        longer += [np.bincount(nested["row"], w, phrases.height) for w in (None, nested["own"])]
        largest = np.zeros(phrases.height)
        np.maximum.at(largest, nested["row"].to_numpy(), nested["own"].to_numpy())
        features[f"as_{name}"] = largest / np.maximum(table["mentions"].to_numpy(), 1)
    # The C-value of Frantzi, Ananiadou and Mima (2000).
    free = table["mentions"].to_numpy() - longer[1] / np.maximum(longer[0], 1)
    return features | {"c_value": np.log2(table["words"].to_numpy() + 1) * free}


def _company(phrases: pl.DataFrame, usage: Usage) -> dict[str, np.ndarray]:
    """How often a phrase is listed with, defined by or discussed with known names."""
    size, is_known = phrases.height, phrases["is_known"].to_numpy().astype(np.float32)
    mentions = np.maximum(usage.counts["mentions"].to_numpy(), 1)
    features = {}
    for relation in ("is_a", "synonym", "sibling"):
        links = usage.links.filter(relation=relation)
        if relation != "is_a":
            links = links.filter("is_exact")
        linked = matrix(links["phrase"], links["other"], (size, size), links["count"])
        if relation == "is_a":
            features["as_class"] = linked.sum(axis=0) / mentions
        else:
            linked = linked + linked.T
        features[relation] = linked.sum(axis=1) / mentions
        partners = linked.sign()
        features[f"{relation}_known"] = (partners @ is_known) / (partners.sum(axis=1) + 1)
    defined = usage.links.filter(pattern="is a")
    features["defined"] = np.bincount(defined["phrase"], defined["count"], size) / mentions
    present = usage.documents.sign()
    known_there, others_there = is_known @ present, np.maximum(present.sum(axis=0), 5)
    share = shares(usage.documents)
    itself = is_known * (share @ (1 / others_there))
    features["topic"] = share @ (known_there / others_there) - itself
    return features


def _shape(phrases: pl.DataFrame, usage: Usage) -> dict[str, pl.Series]:
    english = pl.DataFrame(
        list(get_frequency_dict("en", "small").items()), ["word", "use"], orient="row"
    )
    words = phrases.select(word=PARTS["word"]).with_row_index("phrase").explode("word")
    everyday = (
        words.join(english, on="word", how="left", maintain_order="left")
        .with_columns(pl.col("use").fill_null(0))
        .group_by("phrase", maintain_order=True)
        .agg(first_use=pl.first("use"), last_use=pl.last("use"), least_use=pl.min("use"))
    )
    text = pl.col("text")
    seen = usage.sample.group_by("phrase").agg(
        adjective_first=(pl.col("first_tag") == "ADJ").mean(),
        verb_first=(pl.col("first_tag") == "VERB").mean(),
        noun_last=pl.col("last_tag").is_in(["NOUN", "PROPN"]).mean(),
        acronym=text.str.contains(r"\p{Lu}{2}").mean(),
        acronym_last=text.str.contains(r"\p{Lu}{2}\S*$").mean(),
        hyphen=text.str.contains("-").mean(),
        possessive=text.str.contains("['’]").mean(),
    )
    shape = everyday.join(seen, on="phrase", how="left", maintain_order="left").drop("phrase")
    return shape.hstack(
        phrases.select(
            letters=KEY.str.len_chars(),
            digit=KEY.str.contains(r"\d"),
            after_head=KEY.str.len_chars() - CORE.str.len_chars(),
            preposition=KEY.str.contains(" (of|in|with) "),
        )
    ).to_dict()


def spelling(phrases: pl.DataFrame) -> Matrix:
    word = pl.element()
    parts = [
        *PARTS.values(),
        PARTS["word"].list.eval(word.str.tail(3)),
        PARTS["word"].list.eval(word.str.head(4)),
        pl.concat_list(HEAD.str.tail(6)),
    ]
    return Matrix(sparse.hstack([bags(phrases.select(part).to_series()) for part in parts]))


def _contexts(usage: Usage) -> Matrix:
    sample = usage.sample
    windows = [
        ("before",),
        ("after",),
        ("far_before", "before"),
        ("after", "far_after"),
        ("far_before",),
        ("far_after",),
    ]
    found = [
        hashed(sample["phrase"], sample.select(window).to_struct(), len(usage.keys))
        for window in windows
    ]
    return unit(Matrix(sparse.hstack(found)).sqrt())
