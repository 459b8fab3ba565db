"""Where the candidate names stand. Only their counts by document grow with the text."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse
from wordfreq import get_frequency_dict

from kb.columns import copied, row_numbers
from kb.corpus import Corpus, Shard
from learners.bootstrap.lists import wrappers
from learners.counting import Pile
from learners.matrices import Matrix, matrix
from learners.phrases import count_phrases, occurrences, span_texts

MAX_PHRASES = 150_000
# With this many phrases that recur, the ones that occur once are left out.
ENOUGH_PHRASES = 10_000
# Up to this many wanted names are looked for even if they are never a whole noun phrase.
MAX_SOUGHT = 50_000
# Whole noun phrases whose contexts are read; mentions inside longer phrases come on top.
MAX_SAMPLE = 2_500_000
# ...of which no phrase has more than this many, or the common ones would fit every pattern.
MAX_SAMPLE_EACH = 60
# The columns that hold the words around a mention.
OFFSETS = ("-3", "-2", "-1", "1", "2", "3")


@dataclass(frozen=True)
class Mentions:
    """A phrase's number is its row in `phrases`. Documents are numbered too, background last."""

    # key, text (its commonest spelling), tag (of its first word), mentions, documents, and
    # english (its share of the words of everyday English)
    phrases: pl.DataFrame
    # phrase, document, place (0 to 1 in the document), sentence_id, start, end, text, tag, opens,
    # closes (its noun phrase), wrapper, and OFFSETS. Frequent phrases are sampled.
    sample: pl.DataFrame
    listed: pl.DataFrame  # phrase, document, wrapper: all members of the sample's lists
    words: pl.DataFrame  # word, and the code that stands for it under OFFSETS
    in_documents: Matrix  # phrase by document, in full
    total_words: int

    def numbers(self, keys: pl.Series) -> pl.Series:
        """The number of each key, or null."""
        return row_numbers(keys, self.phrases["key"])


class _Part(NamedTuple):
    sample: pl.DataFrame
    listed: pl.DataFrame
    words: pl.DataFrame
    counts: Matrix  # document by phrase


def find_mentions(corpus: Corpus, background: Corpus, wanted: pl.Series) -> Mentions:
    """Index the commonest phrases, and those with the `wanted` keys however rare they are."""
    vocabulary = _vocabulary(count_phrases(corpus), wanted)
    cap = _sampling_cap(vocabulary["count"].to_numpy())
    samples, lists, counts, documents = [], [], [], 0
    words = Pile(lambda rows: rows.unique("code", keep="first"))
    for part in corpus.map(partial(_locate, vocabulary, cap), "Reading contexts"):
        renumbered = pl.col("document") + documents
        samples.append(part.sample.with_columns(renumbered))
        lists.append(part.listed.with_columns(renumbered))
        words.add(part.words)
        counts.append(part.counts)
        documents += part.counts.shape[0]
    in_background = background.map(partial(_locate, vocabulary, 0), "Reading the background")
    counts += (part.counts for part in in_background)

    # A wanted name may turn out not to occur.
    sample = pl.concat(samples, rechunk=True)
    present = sample["phrase"].unique().sort()
    renumbered = pl.lit(present).search_sorted(pl.col("phrase")).alias("phrase")
    sample = sample.with_columns(renumbered)
    in_documents = Matrix(sparse.vstack(counts).T)[present.to_numpy()]
    return Mentions(
        _described(vocabulary["key"].gather(present), sample, in_documents),
        sample,
        pl.concat(lists).filter(pl.col("phrase").is_in(present.implode())).with_columns(renumbered),
        words.merged(),
        in_documents,
        sum(int(side.documents["words"].cast(int).sum()) for side in (corpus, background)),
    )


def _vocabulary(counted: pl.DataFrame, wanted: pl.Series) -> pl.DataFrame:
    key, count = pl.col("key"), pl.col("count")
    counted = counted.filter(key != "")
    repeated = counted.filter(count > 1)
    # A one-word name, such as a symbol, mostly stands inside longer phrases.
    worth = count * pl.when(key.str.contains(r"\p{L}{3} .*\p{L}{3}")).then(1).otherwise(2)
    common = (repeated if repeated.height > ENOUGH_PHRASES else counted).top_k(
        MAX_PHRASES, by=[worth, key]
    )
    sought = wanted.to_frame("key").filter(key != "")
    sought = sought.join(counted, on="key", how="left" if sought.height <= MAX_SOUGHT else "inner")
    both = pl.concat([common, sought]).unique("key").sort("key")
    return both.select(copied(key), count.fill_null(1))


def _sampling_cap(counts: np.ndarray) -> int:
    """The most mentions that each phrase can keep within MAX_SAMPLE."""
    totals = [np.minimum(counts, cap).sum() for cap in range(1, MAX_SAMPLE_EACH + 1)]
    return max(1, int(np.searchsorted(totals, MAX_SAMPLE, "right")))


def _described(keys: pl.Series, sample: pl.DataFrame, in_documents: Matrix) -> pl.DataFrame:
    # A capital that opens a sentence is no evidence of the spelling.
    spellings = sample.group_by("phrase", "text", "tag").agg(
        inside=(pl.col("-1") != 0).sum(), total=pl.len()
    )
    best = pl.col("text", "tag").sort_by("inside", "total", "text", "tag").last()
    phrases = spellings.group_by("phrase").agg(best).sort("phrase").drop("phrase")
    shares = get_frequency_dict("en")
    return phrases.with_columns(
        key=keys,
        mentions=in_documents.sum(axis=1).astype(np.int64),
        documents=np.diff(in_documents.indptr),
        english=np.array([shares.get(text, 0.0) for text in phrases["text"].str.to_lowercase()]),
    )


def _locate(vocabulary: pl.DataFrame, cap: int, shard: Shard) -> _Part:
    found = occurrences(shard)
    row = pl.int_range(pl.len())
    sentences = shard.sentences.select("document", place=(row / pl.len()).over("document"))
    found = found.with_columns(
        *sentences[found["sentence"]].cast({"place": pl.Float32}),
        phrase=row_numbers(found["key"], vocabulary["key"]),
        wrapper=wrappers(shard, found),
    ).drop_nulls("phrase")
    counts = matrix(found["document"], found["phrase"], (shard.documents.height, len(vocabulary)))

    expected = np.maximum(vocabulary["count"].to_numpy(), counts.sum(axis=0))
    draws = np.random.default_rng(shard.number).random(found.height)
    kept = found.filter(draws * expected[found["phrase"].to_numpy()] < cap)
    words, around = _words_around(shard, kept)
    sample = kept.select(
        *("phrase", "document", "place", "opens", "closes", "wrapper"),
        sentence_id=shard.sentence_id(),
        start=shard.tokens["start"].gather(kept["first"]),
        end=shard.tokens["end"].gather(kept["last"]),
        tag=copied(shard.tokens["tag"].gather(kept["first"])),
        text=copied(span_texts(shard, kept)),
        **around,
    )
    listed = found.select("phrase", "document", "wrapper").join(kept, on="wrapper", how="semi")
    return _Part(sample, listed, words, counts)


def _words_around(shard: Shard, spans: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, pl.Series]]:
    """The words around the spans with their codes, and the code at each offset; 0 if none is."""
    written = shard.tokens["word"].unique()
    plain = copied(written.str.to_lowercase().str.replace(r"^\d[\d.,]*$", "0"))
    words = pl.DataFrame({"word": plain, "code": plain.hash().cast(pl.UInt32, wrap_numerical=True)})
    codes = words["code"].gather(row_numbers(shard.tokens["word"], written)).to_numpy()
    sentences = shard.tokens["sentence"].to_numpy()

    def code_at(offset: int) -> pl.Series:
        rows = spans["first" if offset < 0 else "last"].to_numpy().astype(np.int64) + offset
        inside = sentences.take(rows, mode="clip") == spans["sentence"].to_numpy()
        inside &= (rows >= 0) & (rows < len(sentences))
        return pl.Series(codes.take(rows, mode="clip") * inside)

    around = {offset: code_at(int(offset)) for offset in OFFSETS}
    return words.filter(pl.col("code").is_in(pl.concat(around.values()).implode())), around
