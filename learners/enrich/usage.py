"""The second pass over the corpus: how each listed phrase is used."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
import polars.selectors as cs
from scipy import sparse

from kb.corpus import Corpus, Shard
from kb.schema.corpus import DOCUMENTS
from learners.annotator.abbreviations import find_abbreviations
from learners.counting import Pile
from learners.enrich.census import name_spans
from learners.enrich.patterns import Pattern, spans
from learners.matrices import HASHED, Matrix, hashed, matrix
from learners.phrases import span_keys, span_texts

# Mentions kept of each phrase, for its contexts and its evidence.
SAMPLE = 24
NEGATIONS = "no without denies denied negative nor absence".split()
NEGATION_REACH = 5
LONGEST_GAP = 4
UNJUDGED = "unjudged"
PLACE = ["sentence_id", "start", "end"]


@dataclass(frozen=True)
class Usage:
    """A phrase's number is its row in `keys`."""

    keys: pl.Series
    counts: pl.DataFrame  # a row per phrase: mentions, and how many of them have each trait
    sample: pl.DataFrame  # phrase, PLACE, text, tags, the words around it, its sentence's `words`
    links: pl.DataFrame  # phrase, other, pattern, relation, count, and the PLACE of one
    short_forms: pl.DataFrame  # phrase (null if not listed), short, count, and one's PLACE
    documents: Matrix  # phrase by document: mentions
    topics: Matrix  # document by hashed word: counts of the ontology's words


def survey(
    corpus: Corpus, keys: pl.Series, vocabulary: pl.Series, patterns: Sequence[Pattern]
) -> Usage:
    """Find every mention of `keys`. Of the words around them, only `vocabulary` is counted."""
    work = partial(_survey_shard, keys=keys, vocabulary=vocabulary, patterns=patterns)
    sample, links, short_forms = Pile(_sampled), Pile(_tallied), Pile(_tallied)
    counts, documents, topics = None, [], []
    for part in corpus.map(work, "Studying phrases"):
        counts = part.counts if counts is None else counts + part.counts
        sample.add(part.sample)
        links.add(part.links)
        short_forms.add(part.short_forms)
        documents.append(part.documents)
        topics.append(part.topics)
    assert counts is not None  # a corpus has a shard
    return Usage(
        keys,
        counts,
        sample.merged(),
        links.merged(),
        short_forms.merged(),
        Matrix(sparse.hstack(documents, format="csr")),
        Matrix(sparse.vstack(topics, format="csr")),
    )


def _sampled(mentions: pl.DataFrame) -> pl.DataFrame:
    """An even sample, except that mentions as a whole phrase go first."""
    ordered = mentions.sort("phrase", ~pl.col("whole"), pl.col("sentence_id").hash(), "start")
    return ordered.filter(pl.int_range(pl.len()).over("phrase") < SAMPLE)


def _tallied(rows: pl.DataFrame) -> pl.DataFrame:
    place = cs.matches("^(sentence_id|.*start|.*end)$")
    alike = rows.drop(place, "count").columns
    return rows.group_by(alike, maintain_order=True).agg(pl.sum("count"), place.first())


def _survey_shard(
    shard: Shard, *, keys: pl.Series, vocabulary: pl.Series, patterns: Sequence[Pattern]
) -> Usage:
    found = (
        name_spans(shard)
        .join(keys.to_frame("key").with_row_index("phrase"), on="key")
        .sort("first", "last")
    )
    mentions = _described(shard, found.with_columns(text=span_texts(shard, found)))
    short_forms = _short_forms(shard, mentions)
    traits = pl.concat(
        [
            mentions.select("phrase", pl.col(pl.Boolean), mentions=True),
            short_forms.select("phrase", abbreviated=True).drop_nulls(),
        ],
        how="diagonal",
    ).fill_null(False)
    counts = {
        name: np.bincount(traits["phrase"].filter(traits[name]), minlength=len(keys)).astype("i4")
        for name in traits.columns[1:]
    }
    words = _words(shard, vocabulary)
    documents = shard.read(DOCUMENTS, "id").height
    return Usage(
        keys,
        pl.DataFrame(counts),
        _with_context(shard, _sampled(mentions), words),
        _tallied(_links(shard, mentions, patterns)),
        _tallied(short_forms),
        matrix(mentions["phrase"], mentions["document"], (len(keys), documents)),
        hashed(shard.sentences["document"].gather(words["sentence"]), words["word"], documents),
    )


def _described(shard: Shard, found: pl.DataFrame) -> pl.DataFrame:
    """Mentions with their place, and a Boolean column for each trait."""
    tokens, first, last = shard.tokens, found["first"], found["last"]
    row, key = pl.int_range(pl.len()), pl.col("key")
    same_sentence = pl.col("sentence") == pl.col("sentence").shift()
    negation = (
        pl.when(key.is_in(NEGATIONS)).then(row).when(~same_sentence).then(-NEGATION_REACH - 1)
    )
    opening = tokens.select(
        "start",
        opens=~same_sentence.fill_null(False),
        negated=(row - negation.forward_fill() <= NEGATION_REACH).fill_null(False),
        definite=(key == "the").shift(fill_value=False),
        indefinite=key.is_in(["a", "an"]).shift(fill_value=False),
    )[first]
    sentences = shard.sentences.select(
        "document",
        title=pl.col("kind") == "title",
        heading=pl.col("kind") == "heading",
        length=pl.col("text").str.len_chars(),
    )[found["sentence"]]
    text, whole = pl.col("text"), pl.col("whole")
    fills_sentence = pl.col("opens") & (pl.col("length") - pl.col("end") <= 1)
    return (
        found.hstack(opening)
        .hstack(sentences)
        .with_columns(end=tokens["end"].gather(last), sentence_id=shard.sentence_id())
        .with_columns(
            opens=pl.col("opens") & whole,
            negated=pl.col("negated") & whole,
            entitles=pl.col("title") & fills_sentence,
            heading=pl.col("heading") & fills_sentence,
            plural=text.str.ends_with("s") & ~key.str.ends_with("s"),
            capital=text.str.contains(r"^\p{Lu}\p{Ll}") & ~pl.col("opens") & ~pl.col("title"),
        )
    )


def _words(shard: Shard, vocabulary: pl.Series) -> pl.DataFrame:
    content = shard.tokens.filter(pl.col("tag").is_in(["NOUN", "PROPN", "ADJ", "VERB"]))
    words = content.select("sentence", word=pl.col("key").str.split(" ")).explode("word")
    return words.filter(pl.col("word").is_in(vocabulary.implode()))


def _with_context(shard: Shard, sample: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    tokens = shard.tokens

    def neighbour(edge: str, step: int) -> pl.Expr:
        rows = (sample[edge].cast(pl.Int64) + step).clip(0, tokens.height - 1)
        is_beside = tokens["sentence"].gather(rows) == sample["sentence"]
        is_beside &= rows == sample[edge].cast(pl.Int64) + step
        return (
            pl.when(is_beside)
            .then(tokens["word"].gather(rows).str.to_lowercase())
            .otherwise(pl.lit(""))
        )

    by_sentence = words.group_by("sentence").agg(
        words=(pl.col("word").hash() % HASHED).cast(pl.UInt32)
    )
    return sample.join(by_sentence, on="sentence", how="left", maintain_order="left").select(
        "phrase",
        *PLACE,
        "text",
        "whole",
        "opens",
        "title",
        "negated",
        "words",
        first_tag=tokens["tag"].gather(sample["first"]),
        last_tag=tokens["tag"].gather(sample["last"]),
        far_before=neighbour("first", -2),
        before=neighbour("first", -1),
        after=neighbour("last", 1),
        far_after=neighbour("last", 2),
    )


def _links(shard: Shard, mentions: pl.DataFrame, patterns: Sequence[Pattern]) -> pl.DataFrame:
    others = mentions.select(
        other="phrase", other_last="last", starts="first", other_start="start", other_end="end"
    )
    # What is a "rare skin disease" is a "skin disease" too; a synonym must be the whole phrase.
    fits = (pl.col("starts") == pl.col("other_first")) | (
        (pl.col("starts") > pl.col("other_first"))
        & ~pl.col("relation").is_in(["synonym", UNJUDGED])
    )
    return (
        pl.concat([spans(shard, patterns), _neighbours(shard, mentions)])
        .join(mentions, on=["first", "last"], maintain_order="left")
        .join(others, on="other_last", maintain_order="left_right")
        .filter(fits, pl.col("phrase") != pl.col("other"))
        .select(
            "phrase",
            "other",
            "pattern",
            "relation",
            *PLACE,
            "other_start",
            "other_end",
            is_exact=pl.col("starts") == pl.col("other_first"),
            count=pl.lit(1, pl.UInt32),
        )
    )


def _neighbours(shard: Shard, mentions: pl.DataFrame) -> pl.DataFrame:
    """Like `spans`, for phrases a few words apart. Those words are a pattern yet to be judged."""
    whole = mentions.filter("whole").select("sentence", "first", "last")
    gap = pl.col("other_first").cast(pl.Int64) - pl.col("last") - 1
    pairs = whole.with_columns(
        other_first=pl.col("first").shift(-1), other_last=pl.col("last").shift(-1)
    ).filter(pl.col("sentence") == pl.col("sentence").shift(-1), gap.is_between(2, LONGEST_GAP))
    between = span_keys(shard.tokens["word"], pairs["last"] + 1, pairs["other_first"] - 1)
    return pairs.with_columns(pattern=between.str.to_lowercase(), relation=pl.lit(UNJUDGED)).filter(
        pl.len().over("pattern") > 1
    )


def _short_forms(shard: Shard, mentions: pl.DataFrame) -> pl.DataFrame:
    defined = find_abbreviations(shard.sentences["text"]).rename({"row": "sentence"})
    place = ["sentence", "start", "end"]
    return defined.join(mentions, on=place, how="left", maintain_order="left").select(
        "phrase",
        sentence_id=shard.sentence_id(),
        start="short_start",
        end=pl.col("short_start") + pl.col("short").str.len_chars(),
        short=pl.col("short").str.replace(r"(\p{Lu})s$", "$1"),
        count=pl.lit(1, pl.UInt32),
    )
