"""Abbreviations that a text defines, as in "velmar valve (VV)" or "VV (velmar valve)".

The letters of the short form must occur in order in the long form, the first at its start
(Schwartz and Hearst, 2003). Where several stretches qualify, they take the shortest; we take
the one whose words best account for the letters.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

import polars as pl

DEFINITIONS = {
    "row": pl.UInt32,
    "short": pl.String,
    "long": pl.String,
    "start": pl.UInt32,  # of the long form, in code points
    "end": pl.UInt32,
    "short_start": pl.UInt32,
}
LONGEST_SHORT_FORM = 12
SHORT_FORM = rf"[^\W_][\w'’/+&.-]{{1,{LONGEST_SHORT_FORM - 1}}}"
# Up to the closing bracket, or to a remark such as a citation.
BRACKETED = re.compile(rf"\((?:({SHORT_FORM})|([^\W_][^()\n;,=<>]{{5,100}}))(?:\)|[;,] )")
SHORT_FORM_BEFORE = re.compile(rf"(?<!\S)({SHORT_FORM}) $")
# A long form lies within one clause, and this many characters.
CLAUSE_END = re.compile(r"[.?!;:,]\s|[\n\t]|\s[(\[]")
LONGEST_CLAUSE = 120
# Beyond one for each letter. This is the bound of Schwartz and Hearst.
EXTRA_WORDS = 5
WORD = re.compile(r"[^\W_]+")
LINKING_WORDS = frozenset("a an and as at by for from in is of on or the to was were with".split())


def find_abbreviations(texts: pl.Series) -> pl.DataFrame:
    """The definitions in a column of sentences or whole texts; `row` says in which.

    >>> find_abbreviations(pl.Series(["No.", "The velmar valve (VV) was thin."])).rows()
    [(1, 'VV', 'velmar valve', 4, 16, 18)]
    """
    rows = texts.str.contains("(", literal=True).arg_true()
    found = [
        (row, short, text[start:end], start, end, short_start)
        for row, text in zip(rows, texts.gather(rows), strict=True)
        for short, start, end, short_start in _definitions(text)
    ]
    return pl.DataFrame(found, schema=DEFINITIONS, orient="row")


def _definitions(text: str) -> Iterator[tuple[str, int, int, int]]:
    for bracket in BRACKETED.finditer(text):
        opening = bracket.start()
        short, long = bracket.groups()
        if short and _looks_short(short) and text[opening - 1 : opening].isspace():
            earliest = max(0, opening - LONGEST_CLAUSE)
            before = text[earliest:opening].rstrip(" ,")
            if length := _long_form_length(short, CLAUSE_END.split(before)[-1]):
                end = earliest + len(before)
                yield short, end - length, end, opening + 1
        elif long:
            earliest = max(0, opening - LONGEST_SHORT_FORM - 1)
            named = SHORT_FORM_BEFORE.search(text, earliest, opening)
            if named and _looks_short(named[1]) and _long_form_length(named[1], long) == len(long):
                yield named[1], opening + 1, bracket.end(2), named.start()


@lru_cache(maxsize=1 << 14)
def _looks_short(word: str) -> bool:
    """A capitalised word in brackets is more often a maker or an author: "(Sigma)"."""
    letters = sum(map(str.isalpha, word))
    is_plain_word = word.isalpha() and word[1:].islower()
    return letters >= 2 and word[-1] not in ".-/" and not (is_plain_word and letters > 4)


def _long_form_length(short: str, clause: str) -> int:
    """How many characters at the end of `clause` spell `short` out; 0 if none do."""
    letters = [letter.lower() for letter in short if letter.isalnum()]
    if short[-1] == "s" and short[-2].isupper():
        letters.pop()  # a plural
    words = list(WORD.finditer(clause))[-min(len(letters) + EXTRA_WORDS, 2 * len(letters) + 1) :]
    # A word gains a point if it starts with a letter of the short form, and loses one if not.
    unused = letters.copy()
    fit, best_fit, best_length = 0, -len(letters), 0
    for word in reversed(words):
        spelled = word[0].lower()
        if word[0] == short:
            break
        if spelled in LINKING_WORDS:
            continue
        if spelled[0] in unused:
            unused.remove(spelled[0])
            fit += 1
        else:
            fit -= 1
        start = word.start()
        if spelled[0] == letters[0] and fit > best_fit and _holds_in_order(clause[start:], letters):
            # "5-hydroxytryptamine (HT)" does not start after the hyphen.
            best_fit, best_length = fit, len(clause) - clause.rfind(" ", 0, start) - 1
    long = clause[len(clause) - best_length :].lstrip("\"'“‘([")
    is_whole = long.count("(") == long.count(")") and not long.endswith(")")
    return len(long) if is_whole and len(long) > len(short) + 1 else 0


def _holds_in_order(text: str, letters: list[str]) -> bool:
    remaining = iter(text.lower())
    return all(letter in remaining for letter in letters)
