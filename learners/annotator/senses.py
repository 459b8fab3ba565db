"""Whether words that share a name's key are that name: "SHARE" is not "share", nor "lead" lead.

Each rule is a test on a row that pairs `written`, a stretch of text, with `text`, a name.
"""

import polars as pl

from kb.names import GREEK_LETTERS
from learners.annotator.english import COMMON, FUNCTION_WORDS, KNOWN
from learners.annotator.index import LARGE_TAXON
from learners.annotator.key_words import BREAK

# Up to this many letters, capitals make a word a symbol, and not just a loud word.
SYMBOL_LETTERS = 5

written, name = pl.col("written"), pl.col("text")
written_letters, name_letters = pl.col("written_letters"), pl.col("name_letters")
size, zipf, scope = pl.col("size"), pl.col("zipf"), pl.col("scope")


def judge(pairs: pl.DataFrame, frequencies: pl.DataFrame) -> pl.DataFrame:
    """Drop the pairs that cannot be one name, and say of the others:

    - `is_doubtful`: only if the document names the term in another way too;
    - `is_everyday`: only where it is used as a noun;
    - `is_loud`: only among other capitals;
    - `same_marks`, `same_case`: how closely the two agree.
    """
    pairs = (
        pairs.with_columns(written_letters=_letters(written), name_letters=_letters(name))
        .with_columns(
            word=written_letters.str.to_lowercase(),
            size=name_letters.str.count_matches(r"\p{L}"),
            is_word=written.str.contains(r"^\p{L}+$"),
        )
        .join(frequencies, on="word", how="left")
        .with_columns(
            zipf=pl.when("is_word").then(zipf).fill_null(0),
            same_case=written_letters.str.strip_suffix("s") == name_letters.str.strip_suffix("s"),
            same_marks=_marks(written) == _marks(name),
        )
    )
    return (
        pairs.filter(pl.col("breaks") <= name.str.count_matches(BREAK), ~_is_another_word())
        .with_columns(
            is_doubtful=_is_doubtful(),
            is_everyday=(zipf >= COMMON) & ~_is_symbol(name) & (pl.col("match") == "name"),
            is_loud=_is_symbol(written) & ~_is_symbol(name) & _is_short(written),
        )
        .drop("written_letters", "name_letters", "word", "size", "is_word", "zipf")
    )


def _letters(text: pl.Expr) -> pl.Expr:
    spelled = text.str.normalize("NFKD").str.replace_many(GREEK_LETTERS)
    return spelled.str.replace_all(r"['’]s\b|[^\p{L}\p{N}]", "")


def _marks(text: pl.Expr) -> pl.Expr:
    """The signs that tell "(+)-camphor" from "(-)-camphor", and "Cl-" from "Cl"."""
    return text.str.replace_all("−", "-").str.extract_all(r"[+=#*@]|-\)|-\]|-$").list.join("")


def _is_symbol(text: pl.Expr) -> pl.Expr:
    """Like "SHARE", "mRNA" or "NaCl": an inner capital, and no ordinary word."""
    return text.str.contains(r".\p{Lu}") & ~text.str.contains(r"\p{Ll}{4}|\b\p{Lu}\p{Ll}{2}\b")


def _is_short(text: pl.Expr) -> pl.Expr:
    return text.str.contains(rf"^\p{{L}}{{1,{SYMBOL_LETTERS}}}$")


def _is_capitalised() -> pl.Expr:
    return name.str.contains(r"^\p{Lu}\p{Ll}*$")


def _is_another_word() -> pl.Expr:
    same_case = pl.col("same_case")
    has_number = name.str.contains(r"\d")
    # "Il2" is "IL2", and a long rare word is the same word in any case.
    is_distinctive = (has_number & (size > 1)) | ((size > SYMBOL_LETTERS) & (zipf < KNOWN))
    is_formula = ~name.str.contains(r"\p{L}{3}") & (size > 0)
    return pl.any_horizontal(
        name_letters.str.len_chars() < 2 - name.str.contains("+", literal=True).cast(pl.UInt32),
        _is_symbol(name) & ~same_case & ~is_distinctive,
        is_formula & (~same_case | ~pl.col("same_marks") | _spaces_differ()),
        pl.col("word").is_in(FUNCTION_WORDS) & ~(_is_symbol(name) & same_case),
        # The key of "news" is "new".
        name.str.ends_with("s") & ~written.str.contains("[sS]$") & (size <= 4) & _is_short(name),
    )


def _spaces_differ() -> pl.Expr:
    return written.str.contains(r"\s") & ~name.str.contains(r"[\s-]")


def _is_doubtful() -> pl.Expr:
    is_loose = scope > "exact"
    is_plain_word = pl.col("is_word") & ~_is_symbol(name)
    lost_its_capital = _is_capitalised() & written.str.contains(r"^\p{Ll}")
    is_minor_taxon = pl.col("is_taxon") & (pl.col("descendants") < LARGE_TAXON)
    return pl.any_horizontal(
        pl.col("match") == "clipped",
        (name_letters.str.len_chars() <= 2) & is_loose & ~name.str.contains("+", literal=True),
        is_plain_word & is_loose & (zipf >= KNOWN) & ~pl.col("is_taxon"),
        is_plain_word & (scope > "related"),
        # Many a genus is also a Latin or English word: "Cornea", "Data".
        is_minor_taxon & _is_capitalised() & (lost_its_capital | (zipf >= KNOWN)),
    )
