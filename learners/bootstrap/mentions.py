"""Where the candidate names stand in the corpus. Only the table of documents grows with the text."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from scipy import sparse
from wordfreq import get_frequency_dict

from kb.corpus import Corpus, Shard
from learners.bootstrap.lists import wrappers
from learners.matrices import Matrix, matrix
from learners.phrases import count_phrases, occurrences, span_texts

MAX_PHRASES = 150_000
# With this many phrases that recur, the ones that occur once are left out.
ENOUGH_PHRASES = 10_000
MAX_SAMPLE = 4_000_000
# The columns that hold the words around a mention.
OFFSETS = ("-3", "-2", "-1", "1", "2", "3")


@dataclass(frozen=True)
class Mentions:
    """A phrase's number is its row in `phrases`."""

    phrases: pl.DataFrame  # key, text, mentions, whole, documents, english
    # phrase, document, sentence_id, first, last, start, end, text, opens, closes, wrapper, and
    # OFFSETS. Frequent phrases are sampled.
    sample: pl.DataFrame
    words: pl.DataFrame  # word, and the code that stands for it under OFFSETS
    in_documents: Matrix  # phrase by document, in full; the background's documents come last
    corpus_size: int  # how many of the documents are not background
    total_words: int

    def numbers(self, keys: pl.Series) -> pl.Series:
        """The number of each key, or null."""
        return _numbers(keys, self.phrases["key"])


def find_mentions(corpus: Corpus, background: Corpus, wanted: pl.Series) -> Mentions:
    """Index the commonest phrases, and those with the `wanted` keys however rare they are."""
    phrases = with_english(_vocabulary(count_phrases(corpus), wanted))
    chances = _sampling_chances(phrases["mentions"].to_numpy())
    samples, words, counts, documents = [], [], [], 0
    locate = partial(_locate, phrases["key"], chances)
    for sample, shard_words, count in corpus.map(locate, "Reading contexts"):
        samples.append(sample.with_columns(pl.col("document") + documents))
        words = [pl.concat([*words, shard_words]).unique("code", maintain_order=True)]
        counts.append(count)
        documents += count.shape[0]
    locate = partial(_locate, phrases["key"], np.zeros_like(chances))
    counts += (count for _, _, count in background.map(locate, "Reading the background"))
    return Mentions(
        phrases,
        pl.concat(samples, rechunk=True),
        words[0],
        Matrix(sparse.vstack(counts).T),
        documents,
        int(corpus.documents["words"].sum() + background.documents["words"].sum()),
    )


def _vocabulary(counted: pl.DataFrame, wanted: pl.Series) -> pl.DataFrame:
    counted = counted.filter(pl.col("key") != "")
    common = counted.filter(pl.col("whole") > 0)
    if (repeated := common.filter(pl.col("mentions") > 1)).height > ENOUGH_PHRASES:
        common = repeated
    common = common.top_k(MAX_PHRASES, by=["whole", "mentions", "key"])
    given = counted.join(wanted.to_frame("key"), on="key", how="semi")
    # Joining to "" copies the text, and so frees that of the phrases which were left out.
    return pl.concat([common, given]).unique("key").sort("key").with_columns(pl.col(pl.String) + "")


def with_english(phrases: pl.DataFrame) -> pl.DataFrame:
    """Add each phrase's share of the words of everyday English; for several words it is 0."""
    shares = get_frequency_dict("en")
    english = [shares.get(text, 0) for text in phrases["text"].str.to_lowercase()]
    return phrases.with_columns(english=pl.Series(english, dtype=pl.Float64))


def _sampling_chances(counts: np.ndarray) -> np.ndarray:
    """Cap every phrase at the same number of mentions, as high as MAX_SAMPLE allows."""
    ascending = np.sort(counts).astype(np.int64)
    totals = ascending.cumsum() + ascending * np.arange(len(counts))[::-1]
    return np.asarray(ascending[totals <= MAX_SAMPLE].max(initial=1) / counts)


def _numbers(keys: pl.Series, vocabulary: pl.Series) -> pl.Series:
    numbered = vocabulary.to_frame("key").with_row_index("number")
    return keys.to_frame("key").join(numbered, "key", how="left", maintain_order="left")["number"]


def _locate(
    keys: pl.Series, chances: np.ndarray, shard: Shard
) -> tuple[pl.DataFrame, pl.DataFrame, Matrix]:
    found = occurrences(shard, text=False)
    found = found.with_columns(
        phrase=_numbers(found["key"], keys),
        document=shard.sentences["document"].gather(found["sentence"]),
        wrapper=wrappers(shard, found),
    ).drop_nulls("phrase")
    counts = matrix(found["document"], found["phrase"], (shard.documents.height, len(keys)))

    draws = np.random.default_rng(shard.number).random(found.height)
    found = found.filter(draws < chances[found["phrase"].to_numpy()])
    word = pl.col("word").str.to_lowercase().str.replace(r"^\d[\d.,]*$", "0")
    words = shard.tokens["word"].unique(maintain_order=True).to_frame("written")
    words = words.with_columns(word=pl.col("written")).with_columns(word + "")
    words = words.with_columns(code=pl.col("word").hash().cast(pl.UInt32, wrap_numerical=True))
    codes = words["code"].gather(_numbers(shard.tokens["word"], words["written"])).to_numpy()
    sentences = shard.tokens["sentence"].to_numpy()

    def word_at(offset: int) -> np.ndarray:
        """Beyond the sentence's ends, the code is 0."""
        rows = found["first" if offset < 0 else "last"].to_numpy().astype(np.int64) + offset
        inside = sentences.take(rows, mode="clip") == found["sentence"].to_numpy()
        inside &= (rows >= 0) & (rows < len(sentences))
        return np.asarray(codes.take(rows, mode="clip") * inside)

    sample = found.select(
        *("phrase", "document", "first", "last", "opens", "closes", "wrapper"),
        sentence_id=shard.sentence_id(),
        start=shard.tokens["start"].gather(found["first"]),
        end=shard.tokens["end"].gather(found["last"]),
        **{offset: word_at(int(offset)) for offset in OFFSETS},
    ).with_columns(text=span_texts(shard, found) + "")
    return sample, words.select("word", "code"), counts
