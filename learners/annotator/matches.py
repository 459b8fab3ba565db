"""Every pairing of a stretch of text with a name that it could be."""

import numpy as np
import polars as pl

from learners.annotator.context import SPAN
from learners.annotator.english import BEFORE_PREPOSITION, IDIOMS
from learners.annotator.hashes import Flags, runs
from learners.annotator.index import MATCH, Index
from learners.annotator.key_words import KeyWords, written
from learners.annotator.rewording import reworded_spans
from learners.annotator.senses import OTHER_SIGNS, fits_its_place, judge
from learners.annotator.short_forms import find_uses, spelled_out, without_glosses

COLUMNS = [
    *SPAN,
    *("hash", "skipped", "term", "branch", "scope", "match", "cue", "is_covered", "is_taxon"),
    *("distance", "is_word", "is_doubtful", "is_vague", "is_generic"),
]


def find_matches(
    index: Index, sentences: pl.DataFrame, tokens: pl.DataFrame, words: KeyWords
) -> pl.DataFrame:
    tokens = tokens.with_columns(pl.col("tag").cast(pl.Categorical))
    uses = find_uses(sentences, words)
    stated = _stated(index, sentences, tokens, words, without_glosses(words, uses))
    short_forms = words.locate(uses).select(*SPAN, is_defined=True)
    stated = stated.join(short_forms, on=SPAN, how="left")
    # What a document says that a short form means overrules an ontology's synonyms.
    stated = stated.filter(pl.col("is_defined").is_null() | (pl.col("scope") == "label"))
    return pl.concat([stated.select(COLUMNS), _abbreviated(index, words, uses, tokens["tag"])])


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
    index: Index, sentences: pl.DataFrame, tokens: pl.DataFrame, words: KeyWords, bridged: KeyWords
) -> pl.DataFrame:
    """The matches of the words as they are written, and as `bridged` over a gloss."""
    tags = tokens["tag"].gather(words.token)
    more = _spans(index, bridged, tokens["tag"].gather(bridged.token))
    more = more.with_columns(first=words.at(more["sentence"], more["start"]))
    spans = _spans(index, words, tags)
    spans = pl.concat([spans, more.join(spans, on=[*SPAN, "hash", "breaks"], how="anti")])
    spans = spans.with_columns(written=written(spans, sentences))
    # Each way to write a name is judged once, however often it occurs.
    alike = ["hash", "written", "breaks"]
    spans = spans.with_columns(form=pl.struct(alike).hash())
    forms = spans.select("form", *alike).unique("form")
    judged = judge(forms.join(index.look_up(forms["hash"]), on="hash"), index.frequencies)

    token = spans["token"]
    is_shouted = ~sentences["text"].str.contains(r"\p{Ll}{2}")
    spans = spans.select(
        *(*SPAN, "form", "hash", "skipped"),
        tag=tags.gather(spans["first"]),
        is_part=pl.col("end") - pl.col("start") < (tokens["end"] - tokens["start"]).gather(token),
        is_shouted=is_shouted.gather(spans["sentence"]),
        in_idiom=_in_idiom(words)[spans["first"].to_numpy()],
        needs_noun_here=_needs_noun(words, tags)[spans["first"].to_numpy()],
    )
    judged = judged.drop(*alike, "text", "subgroups")
    return _with_edges(spans.join(judged, on="form").filter(fits_its_place()), sentences)


def _in_idiom(words: KeyWords) -> Flags:
    first, last = words.phrases(pl.Series(IDIOMS)).to_numpy().T
    flags = np.zeros(len(words), np.bool_)
    flags[runs(first, last - first + 1)] = True
    return flags


def _needs_noun(words: KeyWords, tags: pl.Series) -> Flags:
    """Where the tagger's verb is more likely a noun. It has seldom seen the metal lead."""

    def after(keys: list[str], steps: int = 1) -> Flags:
        return np.roll(words.are(keys), steps) & (np.roll(words.sentence, steps) == words.sentence)

    before_noun = np.roll((tags == "NOUN").to_numpy(), -1)
    return (
        (words.start == 0)  # "Lead is toxic"
        | (after(["to"]) & after(BEFORE_PREPOSITION, 2))  # "exposed to lead"
        | after(["is", "was", "has"], -1)  # "blood lead was high"
        | (after(["and", "or", "of", "with", "from"]) & before_noun)  # "and lead exposure"
    )


def _with_edges(matches: pl.DataFrame, sentences: pl.DataFrame) -> pl.DataFrame:
    """Take in the marks that a name starts or ends with, where the text has them too."""
    opening, closing = pl.col("opening"), pl.col("closing")
    has_edges = (opening != "") | (closing != "")
    edged, start, end = matches.filter(has_edges), pl.col("start"), pl.col("end")
    text = pl.lit(sentences["text"].gather(edged["sentence"]))
    text = text.str.replace_many({"−": "-", "⁻": "-", "’": "'"})
    edged = edged.with_columns(
        is_written=text.str.head(start).str.ends_with(opening)
        & text.str.slice(end).str.starts_with(closing)
    )
    is_written = pl.col("is_written")
    # Round brackets and quotes are a matter of style, but "Cl-" is not "Cl".
    is_lacking = ~is_written & (opening + closing).str.contains(r"[-\[*]")
    edged = edged.filter(~(is_lacking & pl.col("is_formula"))).with_columns(
        start - is_written * opening.str.len_chars(),
        end + is_written * closing.str.len_chars(),
        pl.col("distance") | is_lacking.cast(pl.UInt32) * OTHER_SIGNS,
    )
    return pl.concat([matches.filter(~has_edges).select(COLUMNS), edged.select(COLUMNS)])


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
        .filter(~pl.col("match").is_in(["clipped", "initial"]))
        .with_columns(
            match=pl.lit("abbreviation", MATCH),
            distance=(pl.col("match") != "name").cast(pl.UInt32),
            **dict.fromkeys(["is_word", "is_doubtful", "is_vague", "is_generic"], False),
        )
        .select(COLUMNS)
    )
