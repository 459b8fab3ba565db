"""Rules of grammar and of medical naming that overrule the tagger where it often errs."""

import numpy as np

from loaders.text.lexicon import readings
from loaders.text.tagger import CLASSES, Classes, among
from loaders.text.words import Mask, Rows, Words, after, before

# Not "to", "after" or "that", which a verb can follow.
PREPOSITIONS = "of with without in on for from by at between against during including"
# Participles whose hyphen is often left out: "warfarin induced necrosis".
COMPOUNDING = "induced associated related mediated derived based acquired linked activated assisted"
ADJECTIVE_ENDING = r"(?i).*(?:al|ic|ve|ous|ar|ry|ble|ile|nt|oid|an|less|ed|ing|er|st|like|free)"
LATIN_ADJECTIVE = r"(?i)\p{L}{3,}(?:[^o]us|a|is|um|ans|ens|ae)"


def corrected(classes: Classes, words: Words, sentence: Rows) -> Classes:
    listed = readings(words.vocabulary.str.to_lowercase())
    is_unknown = listed.is_null().to_numpy().take(words.index)
    is_only_verb = listed.is_in(["verb-s", "verb-ed"]).fill_null(False).to_numpy().take(words.index)
    noun, adjective, verb = (among(classes, names) for names in ("NOUN PROPN", "ADJ", "VERB"))
    past, gerund = words.are("(?i).*ed"), words.are("(?i).*ing")
    follows_article = before(words.are("[Tt]he|an|no"))
    starts_phrase = follows_article | before(words.among(PREPOSITIONS))
    modifies = after(noun | adjective)

    # A name that is new to the tagger, such as a drug's, may pass for a verb or an adjective.
    to_noun = verb & ~past & ~gerund & (starts_phrase | is_unknown & ~words.are(r"\p{L}*e?s"))
    to_noun |= adjective & is_unknown & ~words.are(f"{ADJECTIVE_ENDING}|.*-.*") & ~modifies
    # Latin puts the adjective last: "lupus erythematosus", "retinitis pigmentosa".
    to_noun |= adjective & before(noun) & words.are(LATIN_ADJECTIVE)
    # "hepatitis A" and "complex I" hold no article or pronoun.
    to_noun |= before(noun) & words.are("[AIVX]|[IVX]{2,4}[ABab]?") & ~after(verb & past)
    stop = genus_stops(words)
    to_noun |= after(stop) | before(stop)

    to_participle = verb & modifies & (past & starts_phrase | gerund & follows_article)
    to_participle |= (
        verb & modifies & words.are(r".+-.+ed") & ~words.are("(?i)(?:co|re|up|down|over)-.*")
    )
    to_verb = (noun | adjective) & is_only_verb & before(noun) & ~(adjective & past)
    to_verb &= words.are(r"\p{Ll}+|\p{Lu}+")
    # A sentence needs a verb: "Aspirin reduced fever."
    has_verb = np.bincount(sentence, weights=to_verb | among(classes, "VERB AUX")) > 0
    has_stop = np.bincount(sentence, weights=words.are(r"\.")) > 0
    may_act = among(classes, "PARTICIPLE") & past & ~words.among(COMPOUNDING)
    to_verb |= may_act & before(noun | words.are(r"\)")) & (has_stop & ~has_verb)[sentence]
    rules = {"NOUN": to_noun & ~noun, "PARTICIPLE": to_participle, "VERB": to_verb}
    return np.select(
        list(rules.values()), [np.uint8(CLASSES.index(name)) for name in rules], classes
    )


def genus_stops(words: Words) -> Mask:
    """The full stop of "E. coli"."""
    return words.are(r"\.") & before(words.are(r"\p{Lu}")) & after(words.are(r"\p{Ll}{3,}"))
