"""Shallow dependencies, read off the noun phrases and the words between them."""

import numpy as np
import polars as pl

from kb.schema.corpus import DEPENDENCIES
from loaders.text.tagger import Classes, among
from loaders.text.words import Mask, Rows, Words, after, before, latest, openings

BE = "be is are was were been being am"
RELATIVE = "that which who"
SUBORDINATORS = "that whether because although though while whereas if when unless"


def find_dependencies(
    tokens: pl.DataFrame, words: Words, classes: Classes, phrases: pl.DataFrame
) -> pl.DataFrame:
    """The dependencies table. The subject of a passive counts as its verb's object."""
    rows = np.arange(tokens.height)
    first, last = (phrases[end].to_numpy().astype(np.int64) for end in ("first", "last"))
    opening = latest(openings(tokens["sentence"]))
    head = last - (among(classes, "NUM")[last] & (last > first))
    # Each token's phrase; those outside any have -1, which picks the blank after the last head.
    phrase = _marked(first, rows).cumsum() - 1
    phrase[rows > np.append(last, -1)[phrase]] = -1
    head_of = np.append(head, -1)[phrase]
    inside = phrase >= 0

    def previous(start: Rows, skipping: Mask) -> Rows:
        """The nearest earlier token of the sentence that is not skipped, or -1."""
        found = latest(~skipping)[start - 1]
        return np.where((start > opening[start]) & (found >= opening[start]), found, -1)

    def holds(mask: Mask, found: Rows) -> Mask:
        return mask[found] & (found >= 0)

    in_brackets = _in_brackets(words, opening)

    def past_asides(start: Rows, skipping: Mask) -> Rows:
        """The same, but from outside brackets it also skips what is in them."""
        inner, outer = previous(start, skipping), previous(start, skipping | in_brackets)
        return np.where(in_brackets[start], inner, outer)

    adverb = among(classes, "ADV PART") & ~words.among("to")
    counts = among(classes, "NUM ADJ ADV") & ~inside
    determiner = among(classes, "DET")
    verb = among(classes, "VERB") & ~inside
    article = previous(first, counts)
    lead = previous(first, counts | determiner)
    governor = past_asides(np.maximum(lead, 0), adverb)

    conjunction, comma = words.among("and or"), words.are(",")
    neighbour = past_asides(first, counts | determiner | conjunction | comma)
    is_listed = holds(conjunction | comma, lead) & holds(inside, neighbour)
    is_conjunct = _closed_lists(is_listed, holds(conjunction, lead))

    preposition = among(classes, "ADP") & ~words.among(SUBORDINATORS)
    after_preposition = holds(preposition, lead)
    attaches = after_preposition & holds(inside | verb, governor)
    is_object = holds(verb, lead)

    verbs = np.flatnonzero(verb)
    helper = previous(verbs, adverb)
    is_passive = holds(words.among(BE), helper) & ~words.are(".*ing")[verbs]
    # "cells treated with" has no subject, and neither has "by using" or "to test".
    is_reduced = words.are(".*ed") & after(preposition)
    is_finite = holds(among(classes, "AUX"), helper) | ~(words.are(".*ing") | is_reduced)[verbs]
    is_finite &= ~holds(words.among("to and or"), helper)
    start = previous(verbs, adverb | among(classes, "AUX"))
    is_relative = holds(words.among(RELATIVE), start)
    antecedent = head_of[past_asides(np.maximum(start, 0), comma)]
    # A subject is the last phrase of its clause that nothing else governs.
    is_free = ~(after_preposition | is_object | is_conjunct | in_brackets[head])
    stops = _marked(head[is_free], rows) | _marked(verbs[is_finite & ~is_relative], rows)
    stops |= among(classes, "PRON")
    subject = np.where(is_relative, antecedent, previous(verbs, ~stops))
    has_subject = holds(inside, subject) & is_finite

    modifies = inside & (rows < head_of)
    links = [
        ("nn", head_of, rows, modifies & among(classes, "NOUN PROPN X")),
        ("mod", head_of, rows, modifies & among(classes, "ADJ PARTICIPLE")),
        ("det", head, article, holds(determiner, article)),
        ("conj", head_of[neighbour], head, is_conjunct),
        ("prep", np.where(inside[governor], head_of[governor], governor), head, attaches),
        ("obj", lead, head, is_object),
        ("obj", verbs, subject, has_subject & is_passive),
        ("subj", verbs, subject, has_subject & ~is_passive),
    ]
    tables = (
        pl.DataFrame({"head": heads[kept], "dependent": dependents[kept]}).with_columns(
            relation=pl.lit(relation)
        )
        for relation, heads, dependents, kept in links
    )
    return DEPENDENCIES.conform(pl.concat(tables))


def _marked(chosen: Rows, rows: Rows) -> Mask:
    mask = np.zeros(len(rows), bool)
    mask[chosen] = True
    return mask


def _in_brackets(words: Words, opening: Rows) -> Mask:
    closes = words.are(r"[)\]]")
    opened = latest(words.are(r"[(\[]"))
    return (opened >= opening) & (opened >= latest(before(closes)))


def _closed_lists(is_listed: Mask, follows_conjunction: Mask) -> Mask:
    """Commas coordinate phrases only if an "and" or an "or" comes later in the same run."""
    backwards = slice(None, None, -1)
    closing = latest((is_listed & follows_conjunction)[backwards])
    return (closing > latest(~is_listed[backwards]))[backwards]
