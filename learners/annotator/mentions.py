"""From parsed text to mentions: look up, weigh each match, choose a term, keep the longest."""

import numpy as np
import polars as pl

from learners.annotator.homonyms import SPAN, choose
from learners.annotator.index import MATCH, Index
from learners.annotator.key_words import KeyWords, split_words, written
from learners.annotator.rewording import reworded_spans
from learners.annotator.senses import judge
from learners.annotator.short_forms import find_uses, spelled_out, without_glosses

TAG = pl.Categorical
COLUMNS = [
    *SPAN,
    *("hash", "skipped", "term", "id", "name", "ontology", "branch", "descendants"),
    *("scope", "match", "is_covered", "is_doubtful", "same_marks", "same_case"),
]


def find_in_shard(
    index: Index, sentences: pl.DataFrame, tokens: pl.DataFrame, *, longest: bool = True
) -> pl.DataFrame:
    """The mentions in a shard's sentences and tokens, in reading order.

    The columns are `sentence`, `first` and `last` (rows of tokens, inclusive; a mention may be
    only part of a hyphenated token), `start` and `end` within the sentence, `text`, `term`,
    `name`, `ontology` and `match`. With `longest`, no two mentions of one ontology overlap.
    """
    words = split_words(tokens)
    tags = tokens["tag"].cast(TAG)
    uses = find_uses(sentences, words)
    stated = _stated(index, sentences, tokens, without_glosses(words, uses), tags)
    short_forms = words.locate(uses).select(SPAN)
    # What the document says a short form means overrules an ontology's synonyms.
    overruled = stated.join(short_forms, on=SPAN, how="semi").filter(pl.col("scope") == "label")
    stated = pl.concat([stated.join(short_forms, on=SPAN, how="anti"), overruled])
    found = pl.concat([stated, _abbreviated(index, words, uses, tags)])
    found = found.with_columns(document=sentences["document"].gather(found["sentence"]))
    found = choose(_supported(found), words, sentences["document"], index.contexts)
    if longest:
        found = _longest(found)
    found = _with_brackets(found, sentences).sort("sentence", "start", -pl.col("end"), "id")
    places = tokens["sentence"].to_numpy().astype(np.int64) << 32 | tokens["start"].to_numpy()

    def token_at(offsets: pl.Series) -> pl.Series:
        wanted = found["sentence"].to_numpy() << 32 | offsets.to_numpy()
        return pl.Series(np.searchsorted(places, wanted, side="right") - 1)

    return found.select(
        "sentence",
        token_at(found["start"]).alias("first"),
        token_at(found["end"] - 1).alias("last"),
        "start",
        "end",
        text=written(found, sentences),
        term="id",
        name="name",
        ontology="ontology",
        match=pl.col("match").cast(pl.String),
    ).cast({pl.Int64: pl.UInt32})


def _spans(index: Index, words: KeyWords, tags: pl.Series) -> pl.DataFrame:
    """The stretches of words that have the hash of an entry."""
    spans = pl.concat(
        [
            words.spans(index.filter).with_columns(skipped=0),
            reworded_spans(words, tags, index.nouns, index.filter),
        ]
    )
    return words.locate(spans.filter(index.holds(spans["hash"])))


def _stated(
    index: Index, sentences: pl.DataFrame, tokens: pl.DataFrame, words: KeyWords, tags: pl.Series
) -> pl.DataFrame:
    """The matches of the words as they are written."""
    spans = _spans(index, words, tags.gather(words.token))
    spans = spans.with_columns(written=written(spans, sentences))
    # Each way to write a name is judged once, however often it occurs.
    spans = spans.with_columns(form=pl.struct("hash", "written", "breaks").hash())
    forms = spans.unique("form").select("form", "hash", "written", "breaks")
    pairs = judge(forms.join(index.look_up(forms["hash"]), on="hash"), index.frequencies)

    token, tag = spans["token"], pl.col("tag")
    is_shouted = ~sentences["text"].str.contains(r"\p{Ll}{2}")
    spans = spans.with_columns(
        tag=tags.gather(token),
        is_part=pl.col("end") - pl.col("start") < (tokens["end"] - tokens["start"]).gather(token),
        is_shouted=is_shouted.gather(spans["sentence"]),
    )
    is_noun = tag.is_in(["NOUN", "PROPN"]) | pl.col("is_part")
    is_fit_adjective = (tag == "ADJ") & (pl.col("is_quality") | pl.col("is_taxon"))
    return (
        spans.join(pairs.drop("hash", "written", "breaks"), on="form")
        .filter(
            ~pl.col("is_everyday") | is_noun | is_fit_adjective,
            ~pl.col("is_loud") | pl.col("is_shouted"),
        )
        .select(COLUMNS)
    )


def _abbreviated(
    index: Index, words: KeyWords, uses: pl.DataFrame, tags: pl.Series
) -> pl.DataFrame:
    """The matches that need a short form to be spelled out."""
    expanded, is_long_form, sources = spelled_out(words, uses)
    spans = _spans(index, expanded, tags.gather(sources))
    passed = np.append(0, np.cumsum(is_long_form))
    spans = spans.filter(passed[spans["last"].to_numpy() + 1] > passed[spans["first"].to_numpy()])
    return (
        spans.filter(breaks=0)
        .join(index.look_up(spans["hash"]), on="hash")
        .filter(pl.col("match") != "clipped")
        .with_columns(
            match=pl.lit("abbreviation", MATCH),
            same_marks=True,
            same_case=pl.col("match") == "name",
            is_doubtful=False,
        )
        .select(COLUMNS)
    )


def _supported(found: pl.DataFrame) -> pl.DataFrame:
    """Add `is_supported`: the document also has a name that is this term's alone. Doubtful
    matches without that support are dropped.
    """
    sure = (
        found.filter(~pl.col("is_doubtful"), pl.col("match") != "reworded")
        .select("document", "hash", "branch", "term")
        .unique()
        .filter(pl.struct("document", "hash", "branch").is_unique())
        .select("document", "term", is_supported=True)
        .unique()
    )
    return (
        found.join(sure, on=["document", "term"], how="left")
        .with_columns(pl.col("is_supported").fill_null(False))
        .filter(pl.col("is_supported") | ~pl.col("is_doubtful"))
    )


def _longest(found: pl.DataFrame) -> pl.DataFrame:
    """Where mentions of one ontology overlap, keep the longest; of equals, the one that is later,
    since a phrase ends in its head.
    """
    line = pl.struct("branch", "sentence").rle_id().cast(pl.Int64) * 2**32
    rivals = found.sort("branch", "sentence", "start").with_columns(
        left=line + pl.col("start"), right=line + pl.col("end")
    )
    left, right = pl.col("left"), pl.col("right")
    kept = []
    while True:
        cluster = (left >= right.cum_max().shift(fill_value=0)).cum_sum()
        rivals = rivals.with_columns(cluster=cluster, merit=(right - left) * 2**32 + pl.col("end"))
        is_best = pl.col("merit") == pl.col("merit").max().over("cluster")
        rivals = rivals.with_columns(is_best=is_best)
        kept.append(rivals.filter("is_best").select(found.columns))
        best_left = pl.when("is_best").then(left).max().over("cluster")
        best_right = pl.when("is_best").then(right).max().over("cluster")
        rivals = rivals.filter((right <= best_left) | (left >= best_right))
        if rivals.is_empty():
            return pl.concat(kept)


def _with_brackets(found: pl.DataFrame, sentences: pl.DataFrame) -> pl.DataFrame:
    """Take in the bracket that closes "Ca(2+)" or opens "(S)-nicotine"."""
    start, end = pl.col("start"), pl.col("end")
    inner, whole = written(found, sentences), sentences["text"].gather(found["sentence"])
    closing = pl.lit(whole).str.slice(end, 2).str.extract(r"^([-−]?[)\]])").str.len_chars()
    opening = pl.lit(whole).str.slice(start - 1, 1).is_in(["(", "["]) & (start > 0)
    return found.with_columns(
        start - (inner.str.contains(r"^[^(\[]*[)\]]") & opening).cast(pl.Int64),
        end + pl.when(inner.str.contains(r"[(\[][^)\]]*$")).then(closing).fill_null(0),
    )
