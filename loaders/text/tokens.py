"""Cutting text into tokens, so that a name such as "IL-2", "CD4+" or "Su(H)" is one token."""

import polars as pl

from loaders.text.words import SOFT_HYPHEN, Words

ABBREVIATIONS = (
    "al approx ca cf Co Corp Dr Drs Eq eq etc Fig fig Figs figs Inc Jr Ltd Mr Mrs Ms Prof Ref ref "
    "refs resp sp spp ssp St subsp Suppl var viz vol vs Vs"
)
# Not \w, which holds no superscripts or subscripts.
LETTER = rf"[\p{{L}}\p{{N}}\p{{M}}_{SOFT_HYPHEN}]"
HYPHEN = "[-‐‑]"
PART = "|".join(
    [
        # poly(A) and l(2)gl, but not gene(s)
        rf"{LETTER}{{1,4}}\((?:[\w+&&[^s]]|[\w+,;-]{{2,12}})\){LETTER}*",
        rf"{LETTER}+\[[\w,-]{{1,8}}\]\p{{L}}{LETTER}*",  # benzo[a]pyrene
        r"[ODLd]['’]\p{L}{3,}|\p{L}+n['’]t",  # O'Brien, don't
        # 1,25 and Nav1.5, C57BL/6, 5'-UTR and 2',3'-cyclic, Ca2+
        rf"(?:{LETTER}*\d(?:[.,]|['’′]+,)\d|{LETTER}+/\d|{LETTER})+(?:['’′]+{HYPHEN}{LETTER}+|′)?"
        rf"(?:[+⁺]{LETTER}*)*",
    ]
)
# N-(4-hydroxyphenyl)retinamide
SUBSTITUENT = rf"\([\w,+-]{{1,40}}\){LETTER}*"
TOKEN = "|".join(
    [
        r"(?:https?://|www\.)[^\s<>()\[\]]*[\w/]",
        rf"(?:{'|'.join(ABBREVIATIONS.split())})\.|(?:\p{{L}}\.){{2,}}",
        r"['’][sS](?-u:\b)",
        rf"(?:{PART})(?:{HYPHEN}(?:{PART}|{SUBSTITUENT}))*",
        r"\S",
    ]
)


def cut(texts: pl.Series) -> pl.DataFrame:
    """Tokens as `text` (its row), `start`, `end`, `word`, and `piece`: the word with the white
    space before it.

    >>> cut(pl.Series(["Crohn's CD4+ T-cells (e.g. 1.5%)"]))["word"].to_list()
    ['Crohn', "'s", 'CD4+', 'T-cells', '(', 'e.g.', '1.5', '%', ')']
    """
    runs = texts.str.extract_all(r"\s*\S+").to_frame("piece").with_row_index("text")
    runs = runs.explode("piece").drop_nulls()
    # The large expression is slow, so it sees each distinct run only once.
    distinct = Words(runs["piece"])
    found = distinct.vocabulary.str.extract_all(rf"\s+\.\d+|\s*(?:{TOKEN})").gather(distinct.index)
    pieces = runs.with_columns(piece=found).explode("piece")
    length = pl.col("piece").str.len_chars()
    opens_text = pl.col("text").ne_missing(pl.col("text").shift())
    end = length.cum_sum() - pl.when(opens_text).then(length.cum_sum() - length).forward_fill()
    pieces = pieces.with_columns(end=end, word=pl.col("piece").str.strip_chars_start())
    return pieces.with_columns(start=pl.col("end") - pl.col("word").str.len_chars())
