"""Base noun phrases: a letter for each token's role, and a regular expression over the letters."""

import numpy as np
import polars as pl

from loaders.text.corrections import genus_stops
from loaders.text.tagger import Classes, among
from loaders.text.words import Mask, Words, after, before, openings, spaced

# N noun, J adjective or participle, 9 a number that names ("type 2"), - a link between two words
NOUN_PHRASE = r"(?:[JN]9?-?)*N9?"

# A longer word is a sequence or a code.
LONGEST_NAME_WORD = 100

# Adjectives that count or point, and so are no part of a name.
QUANTIFIERS = (
    "such other many several few fewer more most less least much same various numerous own "
    "certain former latter respective aforementioned following only further additional"
)
UNITS = (
    "% x mg g kg ng µg μg ug ml mL µl μl l dl dL cc mm cm km µm μm nm mmol mol mEq mmHg kDa kb bp "
    "h hr hrs min s ms sec hour hours minute minutes day days week weeks month months year years "
    "times"
)
# Words after which a number is part of a name, whatever follows.
NUMBERED = "type stage grade class group phase factor chromosome trisomy complex subtype"
ADVERBIALS = (
    "vitro vivo situ utero silico novo al. et etc. e.g. i.e. vs. vs versus via per today yesterday "
    "tomorrow none something anything nothing"
)
# An address, a measure such as "60mm", a dose such as "b.i.d.", and the start of "in vitro".
NO_NAME = (
    rf"(?:https?://|www\.).*|[\d.,]+-?(?:{UNITS.replace(' ', '|')})|(?:\p{{Ll}}\.)+|[Ii]n|[Ee]x"
)


def find_phrases(tokens: pl.DataFrame, words: Words, classes: Classes) -> pl.DataFrame:
    """The phrases table: `sentence`, and the rows of the `first` and `last` token."""
    opens = openings(tokens["sentence"])
    places = np.arange(tokens.height) + opens.cumsum()
    letters = np.full(places.max(initial=0) + 1, ord(" "), np.uint8)
    letters[places] = _roles(words, classes, spaced(tokens))

    runs = pl.Series([letters.tobytes().decode()]).str.extract_all(f"{NOUN_PHRASE}| +|.").explode()
    lengths = runs.str.len_bytes().to_numpy().astype(np.int64)
    is_phrase = runs.str.contains("N", literal=True).to_numpy()
    last = np.searchsorted(places, lengths.cumsum()[is_phrase] - 1)
    first = last - lengths[is_phrase] + 1
    phrases = {"sentence": tokens["sentence"].gather(first), "first": first, "last": last}
    return pl.DataFrame(phrases).cast(pl.UInt32)


def _roles(words: Words, classes: Classes, gap: Mask) -> np.ndarray:
    unit, number = words.among(UNITS.lower()), words.are(r"\d[\d.,/-]*")
    is_word = words.are(r".*\p{L}.*") & ~words.among(f"{QUANTIFIERS} {ADVERBIALS}")
    is_word &= ~(words.are(NO_NAME) | unit & before(number))
    is_word &= (words.vocabulary.str.len_chars() <= LONGEST_NAME_WORD).to_numpy().take(words.index)
    noun = is_word & among(classes, "NOUN PROPN X")
    adjective = is_word & among(classes, "ADJ PARTICIPLE")
    in_situ = words.among("situ") & before(noun, 2) & ~after(noun | adjective)
    noun |= in_situ

    is_plural = words.are(r".*\p{Ll}[\p{Ll}&&[^isu]]s|(?i:mice|men|women|children)")
    is_code = words.are(r"\d{1,3}[A-Za-z]?") | number & before(words.are(r"\p{Lu}{2,4}(?:-\d+)?"))
    is_code &= before(noun & ~is_plural)
    is_code &= ~after(unit | is_plural | words.are("[-–±/]")) | before(words.among(NUMBERED))

    # "Crohn's disease" is a name, and "the patient's disease" is not.
    possessive = ~gap & (words.are("['’][sS]") | words.are("['’]") & before(words.are(".*[sSxz]")))
    eponym = words.are(r"\p{Lu}.*") & ~words.among("patient child today author")
    noun |= after(possessive) & eponym & is_word & ~among(classes, "PRON")
    joins = words.are("[/–]") & ~gap & ~after(gap)
    link = possessive & before(eponym) | joins | genus_stops(words) | after(in_situ)

    roles = [link, is_code, noun, adjective]
    return np.select(roles, [np.uint8(ord(letter)) for letter in "-9NJ"], np.uint8(ord(" ")))
