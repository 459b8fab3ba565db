"""What parts of speech a word can be, from WordNet. It helps with words that the treebank lacks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import polars as pl

LEXICON = Path(__file__).with_name("lexicon.parquet")
# WordNet's files, and the numbers that its sense keys give them.
PARTS_OF_SPEECH = {"noun": "1", "verb": "2", "adj": "35", "adv": "4"}


@cache
def _lexicon() -> pl.DataFrame:
    return pl.read_parquet(LEXICON, glob=False)


def readings(words: pl.Series) -> pl.Series:
    """What each lower-case word can be, the likeliest first; null for an unknown word.

    >>> readings(pl.Series(["causes", "underwent", "velmar"])).to_list()
    ['verb-s noun-s', 'verb-ed', None]
    """
    found = _lexicon()["word"].search_sorted(words).clip(upper_bound=_lexicon().height - 1)
    entries = _lexicon()[found]
    return entries.select(pl.when(pl.col("word") == words).then("readings")).to_series()


def build_lexicon(wordnet: Path) -> pl.DataFrame:
    """The lexicon, from the folder of WordNet 3.0's index files."""
    uses: Counter[tuple[str, str]] = Counter()
    for key, _, times in _lines(wordnet / "cntlist.rev"):
        lemma, sense = key.split("%")
        uses[lemma, sense[0]] += int(times)

    words: dict[str, Counter[str]] = defaultdict(Counter)
    for part, numbers in PARTS_OF_SPEECH.items():
        irregular = defaultdict(list)
        for form, lemma, *_ in _lines(wordnet / f"{part}.exc"):
            irregular[lemma].append(form)
        for lemma, *_ in _lines(wordnet / f"index.{part}"):
            if lemma.isalpha():
                count = sum(uses[lemma, number] for number in numbers)
                for form, ending in _forms(lemma, part, irregular[lemma]):
                    words[form][part + ending] += count
    rows = [(word, " ".join(dict(found.most_common()))) for word, found in sorted(words.items())]
    return pl.DataFrame(rows, ["word", "readings"], orient="row")


def _lines(path: Path) -> list[list[str]]:
    # The licence at the top of a file is indented.
    return [line.split() for line in path.read_text("ascii").splitlines() if line[0] != " "]


def _forms(lemma: str, part: str, irregular: list[str]) -> Iterator[tuple[str, str]]:
    yield lemma, ""
    stem = re.sub("(?<=[^aeiou])y$", "i", lemma)
    with_s = stem + "es" if stem != lemma or re.search("(s|x|z|ch|sh)$", lemma) else lemma + "s"
    if part == "noun":
        yield from ((form, "-s") for form in {with_s, *irregular})
    if part == "verb":
        regular = (with_s, stem.removesuffix("e") + "ed", re.sub("(?<=[^e])e$", "", lemma) + "ing")
        for form in {*regular, *irregular}:
            yield form, "-ing" if form.endswith("ing") else "-s" if form.endswith("s") else "-ed"
