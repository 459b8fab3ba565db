"""Whether words that share a name's key are that name: "SHARE" is not "share", nor "lead" lead.

Each rule is a test on a row that pairs `written`, a stretch of text, with `text`, a name.
"""

import polars as pl

from kb.names import GREEK_LETTERS
from learners.annotator.english import (
    COMMON,
    DESIGNATORS,
    FUNCTION_WORDS,
    KNOWN,
    LARGE_TAXON,
    UNLIKELY_ORGANISMS,
    VAGUE_WORDS,
)
from learners.annotator.key_words import BREAK

# Up to this many letters, capitals make a word a symbol, and not just a loud word.
SYMBOL_LETTERS = 5
# The bits of `distance`, the gravest difference highest.
OTHER_CASE, OTHER_ENDING, OTHER_SIGNS = 1, 2, 4
# What a name has before its first word and after its last: "(-)-nicotine", "Cl-", "Crohn's".
OPENING, CLOSING = r"^[^\p{L}\p{N}+]+", r"(?:['’]s|[^\p{L}\p{M}\p{N}+.]+)$"
ONLY_DESIGNATORS = r"(?i)^(({0})[\s-]+)+({0}|a)$".format("|".join(DESIGNATORS))
ONLY_FUNCTION_WORDS = r"(?i)^(({})\b\s*)+$".format("|".join(FUNCTION_WORDS))

written, name, match, scope = map(pl.col, ("written", "text", "match", "scope"))
written_letters, name_letters = pl.col("written_letters"), pl.col("name_letters")
word, size, zipf = pl.col("word"), pl.col("size"), pl.col("zipf")
is_word, is_symbol, is_taxon = pl.col("is_word"), pl.col("is_symbol"), pl.col("is_taxon")
same_case, same_signs = pl.col("same_case"), pl.col("same_signs")


def judge(pairs: pl.DataFrame, frequencies: pl.DataFrame) -> pl.DataFrame:
    """Drop the pairs that cannot be one name. Add the `distance` between the two spellings, and
    flags that say what else must hold for a match to stand.
    """
    described = (
        pairs.lazy()
        .filter(pl.col("breaks") <= name.str.count_matches(BREAK))
        .with_columns(written_letters=_letters(written), name_letters=_letters(name))
        .with_columns(
            word=written_letters.str.to_lowercase(),
            size=name_letters.str.count_matches(r"\p{L}"),
            is_word=written.str.contains(r"^\p{L}+$"),
            is_symbol=_is_symbol(name),
            same_case=written_letters.str.strip_suffix("s") == name_letters.str.strip_suffix("s"),
            same_signs=_signs(written) == _signs(name.str.replace_all(f"{OPENING}|{CLOSING}", "")),
            opening=name.str.extract(OPENING, 0).fill_null(""),
            closing=name.str.extract(CLOSING, 0).fill_null(""),
            is_formula=~name.str.contains(r"\p{L}{3}|\p{Greek}"),
        )
        .with_columns(zipf=pl.when(is_word).then(_zipf(frequencies)).fill_null(0))
    )
    is_known_word = (zipf >= KNOWN) & (match == "name") & ~is_symbol
    return (
        described.filter(~_is_another_word())
        .select(
            *(column for column in pairs.columns if column != "is_generic"),
            *("is_word", "is_formula", "opening", "closing"),
            distance=OTHER_CASE * (~same_case).cast(pl.UInt32)
            + OTHER_ENDING * (word != name_letters.str.to_lowercase()).cast(pl.UInt32)
            + OTHER_SIGNS * (~same_signs).cast(pl.UInt32),
            is_doubtful=_is_doubtful(),
            is_vague=is_word & ~is_symbol & _is_one_of(VAGUE_WORDS),
            is_generic=pl.col("is_generic") & is_word & ((zipf >= COMMON) | (match == "derived")),
            may_be_verb=~is_known_word,
            may_be_adjective=~is_known_word | _is_one_of(VAGUE_WORDS) | _is_proper_adjective(),
            needs_shouting=_is_symbol(written) & ~is_symbol & _is_short(written),
            needs_quiet=is_symbol & (zipf >= COMMON),
        )
        .collect()
    )


def fits_its_place() -> pl.Expr:
    """The test of a judged pair where it occurs: with a `tag`, as a whole token or a part of one,
    and in a sentence that is in capitals or not.
    """
    tag, is_part, is_shouted = pl.col("tag"), pl.col("is_part"), pl.col("is_shouted")
    is_adjective, is_verb = (
        (tag == "ADJ") & ~is_part,
        tag.is_in(["VERB", "AUX", "ADV", "ADP"]) & ~is_part,
    )
    return pl.all_horizontal(
        ~is_adjective | pl.col("may_be_adjective"),
        ~is_verb | pl.col("may_be_verb") | pl.col("is_quality") | pl.col("needs_noun_here"),
        (match != "derived") | is_adjective | is_verb | is_part | is_taxon,
        ~(is_word & pl.col("in_idiom")),
        ~pl.col("needs_shouting") | is_shouted,
        ~pl.col("needs_quiet") | ~is_shouted,
    )


def _zipf(frequencies: pl.DataFrame) -> pl.Expr:
    """That of the word or of its singular, whichever is higher."""
    return pl.max_horizontal(
        form.replace_strict(frequencies["word"], frequencies["zipf"], default=None)
        for form in (word, word.str.replace(r"(...)s$", "${1}"))
    )


def _letters(text: pl.Expr) -> pl.Expr:
    spelled = text.str.normalize("NFKD").str.replace_many(GREEK_LETTERS)
    return spelled.str.replace_all(r"['’]s\b|[^\p{L}\p{N}]", "")


def _signs(text: pl.Expr) -> pl.Expr:
    """What tells "(+)-camphor" from "camphor", and "C=C" from "CC"."""
    plain = text.str.normalize("NFKD")
    return plain.str.extract_all(r"[+=#*@]").list.join("")


def _is_symbol(text: pl.Expr) -> pl.Expr:
    """Like "SHARE", "mRNA" or "NaCl": an inner capital, and no ordinary word."""
    has_inner_capital = text.str.contains(r"[\p{L}\p{N}].*\p{Lu}")
    return has_inner_capital & ~text.str.contains(r"\p{Ll}{4}|\b\p{Lu}\p{Ll}{2}\b")


def _is_short(text: pl.Expr) -> pl.Expr:
    return text.str.contains(rf"^\p{{L}}{{1,{SYMBOL_LETTERS}}}$")


def _is_proper_adjective() -> pl.Expr:
    """ "Mild" names a quality as an adjective, "human" an organism, "atypical" anything."""
    return pl.col("is_quality") | is_taxon | ((scope == "label") & (zipf < COMMON))


def _is_one_of(words: list[str]) -> pl.Expr:
    return word.is_in([one + ending for one in words for ending in ("", "s", "es")])


def _is_another_word() -> pl.Expr:
    # "Il2" is "IL2", and a long rare word is the same word in any case.
    has_number = name.str.contains(r"\d") & ~written.str.contains(" ")
    is_distinctive = (has_number & (size > 1)) | ((size > SYMBOL_LETTERS) & (zipf < KNOWN))
    gained_a_space = written.str.contains(r"\s") & ~name.str.contains(r"[\s-]")
    # The key of "news" is "new".
    lost_its_s = name.str.contains(r"^\p{L}{2,3}s$") & ~written.str.contains("[sS]$")
    return pl.any_horizontal(
        written.str.len_chars() < 2,
        written.str.contains(ONLY_DESIGNATORS),
        written.str.contains(ONLY_FUNCTION_WORDS) & ~(is_symbol & same_case),
        is_symbol & ~same_case & ~is_distinctive,
        pl.col("is_formula") & (~same_case | ~same_signs | gained_a_space),
        lost_its_s & ~is_taxon,
        (match == "initial") & ~written.str.contains(r"^(\p{Lu}\.\s*|[B-HJ-Z] )\p{Ll}"),
        (match == "derived") & word.str.ends_with("s") & ~name.str.ends_with("s") & ~is_taxon,
    )


def _is_doubtful() -> pl.Expr:
    """Whether the document must name the term in another way too."""
    is_loose, is_plain_word = scope > "exact", is_word & ~is_symbol
    is_capitalised = name.str.contains(r"^\p{Lu}")
    lost_its_capital = is_capitalised & written.str.contains(r"^\p{Ll}")
    # "Ca" and "CNS" stand for many things; a formula such as "CO2" or "K+" does not.
    is_tiny = name.str.contains(r"^\[?(\p{Lu}\w|\d\p{Lu}|[A-Z]{3})\]?$") | (size == 1)
    is_tiny &= ~name.str.contains(r"\+|^[HNO]2$")
    is_everyday = (zipf >= COMMON) | (lost_its_capital & (zipf >= KNOWN) & (size <= SYMBOL_LETTERS))
    is_minor_genus = is_capitalised & (pl.col("subgroups") < LARGE_TAXON)
    of_taxon = pl.any_horizontal(
        is_loose & ((size <= 2) | (is_plain_word & lost_its_capital)),
        # Many a genus is also a Latin or an English word: "Cornea", "Data".
        is_plain_word & is_minor_genus & (lost_its_capital | (zipf >= KNOWN)),
        is_plain_word & _is_one_of(UNLIKELY_ORGANISMS),
    )
    of_other = pl.any_horizontal(
        is_loose & is_tiny,
        is_loose & is_plain_word & is_everyday,
        is_plain_word & (scope == "broad"),
        is_loose & word.is_in([letter.strip() for letter in GREEK_LETTERS.values()]),
    )
    return pl.when(is_taxon).then(of_taxon).otherwise(of_other)
