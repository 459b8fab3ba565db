"""What the rest of a document says about a match."""

import numpy as np
import polars as pl

from kb.names import name_keys
from learners.annotator.english import FUNCTION_WORDS, VAGUE_WORDS
from learners.annotator.hashes import word_hashes
from learners.annotator.key_words import KeyWords

SPAN = ["sentence", "start", "end"]
# A vague word is a term in a sentence with this many of the words that describe the term.
CLUES_FOR_VAGUE_WORD = 2


def describing_words(rows: pl.Series, terms: pl.DataFrame, edges: pl.DataFrame) -> pl.DataFrame:
    """Rows of term and word: the hashes of the words in the name and the definition of some
    `rows` of `terms`, and in the names of the terms that these link to.
    """
    rows = rows.unique().sort()
    own = terms[rows].select("id", "name", "definition", term=rows)
    links = edges.filter(pl.col("subject").is_in(own["id"].implode()))
    relatives = terms.filter(pl.col("id").is_in(links["object"].implode()))
    linked = own.select("term", subject="id").join(links, on="subject")
    linked = linked.join(relatives.select("name", object="id"), on="object")
    texts = pl.concat(
        [
            own.select("term", "name"),
            own.select("term", name="definition"),
            linked.select("term", "name"),
        ]
    )
    words = texts.select("term", word=pl.col("name").str.extract_all(r"\p{L}{3,}"))
    words = words.explode("word").drop_nulls()
    distinct = words["word"].unique()
    keys = pl.DataFrame({"word": distinct, "key": name_keys(distinct)})
    keys = keys.filter(~pl.col("word").str.to_lowercase().is_in(FUNCTION_WORDS))
    keys = keys.filter(~pl.col("key").is_in(VAGUE_WORDS))
    keys = keys.with_columns(hash=word_hashes(keys["key"]))
    return words.join(keys, on="word").select("term", word="hash").unique().sort("term", "word")


class Context:
    """The words of some documents, and the words that describe terms."""

    def __init__(self, words: KeyWords, documents: pl.Series, described: pl.DataFrame) -> None:
        self._words, self._described = words, described
        self._present = pl.DataFrame(
            {
                "word": words.key,
                "sentence": words.sentence,
                "document": documents.gather(words.sentence),
            }
        )

    def clues(self, matches: pl.DataFrame, unit: str) -> pl.Series:
        """How many words that describe its term are in each match's sentence or document, which
        is the `unit` (Lesk, 1986).
        """
        hoped = matches.select(unit, "term").unique().join(self._described, on="term")
        present = self._present.filter(pl.col("word").is_in(hoped["word"].unique().implode()))
        counts = hoped.join(present, on=[unit, "word"], how="semi").group_by(unit, "term").len()
        counted = matches.select(unit, "term").join(
            counts, on=[unit, "term"], how="left", maintain_order="left"
        )
        return counted["len"].fill_null(0)

    def is_before_clue(self, matches: pl.DataFrame) -> pl.Series:
        """Whether the next word describes the term: "the white gene"."""
        following = self._words.at(matches["sentence"], matches["end"])
        following = np.minimum(following, len(self._words) - 1)
        pairs = matches.select("term", word=self._words.key[following]).to_struct()
        is_clue = pairs.is_in(self._described.to_struct().implode())
        return is_clue & pl.Series(
            self._words.sentence[following] == matches["sentence"].to_numpy()
        )

    def has_cue(self, matches: pl.DataFrame) -> pl.Series:
        """Whether the word that a variant of a name leaves out is elsewhere in the document."""
        cued = self._present.filter(pl.col("word").is_in(matches["cue"].unique().implode()))
        pairs = cued.select(pl.struct("document", cue="word").hash().implode()).to_series()
        return matches.select(pl.struct("document", "cue").hash()).to_series().is_in(pairs)


def borne_out(matches: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Drop the matches that need their context to speak for them, where it does not.

    Add `is_supported` (the document has another name that is this term's alone) and `has_cue`.
    """
    matches = matches.with_columns(has_cue=context.has_cue(matches))
    matches = matches.filter(pl.col("has_cue") | (pl.col("match") != "clipped"))
    vague = matches.filter("is_vague")
    is_meant = context.clues(vague, "sentence") >= CLUES_FOR_VAGUE_WORD
    vague = vague.filter(is_meant | context.is_before_clue(vague))
    matches = pl.concat([matches.filter(~pl.col("is_vague")), vague])

    is_doubtful = pl.col("is_doubtful")
    is_label, is_taxon = pl.col("scope") == "label", pl.col("is_taxon")
    # The word "nucleus" is one ontology's label, and only another's synonym for "atomic nucleus".
    labels = matches.filter("is_word", is_label, ~is_doubtful, ~is_taxon)
    is_outranked = ~is_label & ~is_taxon & _among(labels, *SPAN, "match")
    # Where "thymus" is an organ, "Thymus" at the start of a sentence is no herb.
    is_latin_word = is_taxon & _among(matches.filter(is_taxon, is_doubtful), "document", "hash")
    matches = matches.with_columns(is_doubtful | is_outranked | is_latin_word)

    names = (
        matches.filter(~is_doubtful, ~pl.col("is_vague"), pl.col("match") <= "variant")
        .select("document", "hash", "branch", "term")
        .unique()
        .filter(pl.struct("document", "hash", "branch").is_unique())
        .group_by("document", "term")
        .agg(names=pl.len(), one_name=pl.col("hash").first())
    )
    has_other_name = (pl.col("names") > 1) | (pl.col("one_name") != pl.col("hash"))
    return (
        matches.join(names, on=["document", "term"], how="left")
        .with_columns(is_supported=has_other_name.fill_null(False))
        .filter(pl.col("is_supported") | ~is_doubtful)
        .drop("names", "one_name")
    )


def _among(rows: pl.DataFrame, *columns: str) -> pl.Expr:
    """Whether one of `rows` agrees in these columns."""
    digest = pl.struct(columns).hash()
    return digest.is_in(rows.select(digest.implode()).to_series())
