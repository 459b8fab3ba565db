"""What ties phrases to terms. Each signal is a matrix of phrase by term."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from kb.names import name_keys
from learners.enrich.known import Known
from learners.enrich.likeness import CONTENT, likeness
from learners.enrich.usage import Usage
from learners.enrich.wording import HEAD
from learners.matrices import (
    HASHED,
    Matrix,
    bags,
    matrix,
    nearest,
    rarity,
    scaled,
    shares,
    strongest,
    unit,
)

TERMS_PER_SIGNAL = 20
DOCUMENTS_PER_PHRASE = 10
WORDS_PER_PROFILE = 60
DEFINING = ["is a", "apposition", "called"]


@dataclass(frozen=True)
class Signals:
    phrases: np.ndarray  # the phrase number of each row
    ties: dict[str, Matrix]

    def __getitem__(self, name: str) -> Matrix:
        return self.ties[name]

    def of(self, rows: np.ndarray, hidden: Matrix | None = None) -> "Signals":
        """Some of the rows, as they would be if each row's `hidden` terms did not exist."""
        ties = {name: tie[rows] for name, tie in self.ties.items()}
        if hidden is not None:
            ties = {name: tie - tie * hidden for name, tie in ties.items()}
        return Signals(self.phrases[rows], ties)


def named_terms(keys: pl.Series, known: Known) -> Matrix:
    """Phrase by term: 1 where the phrase is one of the term's names."""
    pairs = keys.to_frame("key").with_row_index("phrase").join(known.names, on="key")
    return matrix(pairs["phrase"], pairs["term"], (len(keys), len(known)))


def gather_signals(phrases: np.ndarray, usage: Usage, known: Known) -> Signals:
    """No signal uses the fact that a phrase is itself a known name."""
    keys = usage.keys.gather(phrases)
    alike = likeness(keys, known)
    ties = {
        name: matrix(alike["row"], alike["term"], (len(keys), len(known)), alike[name])
        for name in alike.columns[2:]
    }
    is_anchor = usage.keys.is_in(known.anchors.implode()).to_numpy()
    names = scaled(named_terms(usage.keys, known), rows=is_anchor)
    names.eliminate_zeros()
    ties |= _same_head(keys, known)
    ties |= {name: links[phrases] @ names for name, links in _stated(usage).items()}
    ties |= _associated(phrases, usage, names)
    ties |= _described(phrases, usage, known, names)
    for tie in ties.values():
        tie.eliminate_zeros()
    return Signals(phrases, ties)


def _same_head(keys: pl.Series, known: Known) -> dict[str, Matrix]:
    labels = known.names.filter(scope="label").unique("term", keep="first", maintain_order=True)
    of_term = matrix(np.arange(labels.height), labels["term"], (labels.height, len(known)))
    ties = {}
    for name, part in {"head": HEAD, "ending": HEAD.str.tail(4)}.items():
        ours, theirs = (
            bags(side.select(pl.concat_list(part)).to_series())
            for side in (keys.to_frame("key"), labels)
        )
        # An even sample stands for a head that hundreds of labels share.
        order = np.random.default_rng(0).uniform(1, 2, labels.height)
        ties[name] = (ours @ strongest(Matrix(scaled(theirs, rows=order).T), 150)).sign() @ of_term
    return ties


def _stated(usage: Usage) -> dict[str, Matrix]:
    """Phrase by phrase: what the patterns and the abbreviations say."""
    size, relation = len(usage.keys), pl.col("relation")

    def linked(*conditions: pl.Expr) -> Matrix:
        links = usage.links.filter(*conditions)
        # The tail of a phrase counts for less than the phrase that the writer used.
        weights = links["count"].sqrt() * (links["is_exact"].cast(pl.Float32) + 1) / 2
        return matrix(links["phrase"], links["other"], (size, size), weights)

    is_defining, is_bracket = pl.col("pattern").is_in(DEFINING), pl.col("pattern") == "brackets"
    example, defined = linked(relation == "is_a", ~is_defining), linked(is_defining)
    alias, bracket = linked(relation == "synonym", ~is_bracket), linked(is_bracket)
    sibling = linked(relation == "sibling", pl.col("is_exact"))
    short = usage.short_forms.drop_nulls("phrase")
    forms = matrix(short["phrase"], short["short"].hash() % HASHED, (size, HASHED), short["count"])
    abbreviation = shares(forms) @ shares(Matrix(forms.T))
    return {
        "example": example,
        "defined": defined,
        "class_of": Matrix((example + defined).T),
        "alias": alias + alias.T,
        "bracket": bracket + bracket.T,
        "sibling": sibling + sibling.T,
        "abbreviation": _without_itself(abbreviation, np.arange(size)),
    }


def _without_itself(by_phrase: Matrix, phrases: np.ndarray) -> Matrix:
    itself = matrix(np.arange(len(phrases)), phrases, by_phrase.shape)
    return by_phrase - by_phrase * itself


def _focus(phrases: np.ndarray, usage: Usage) -> Matrix:
    """Phrase by document: the documents that are most about it, with weights that sum to 1."""
    lengths = usage.topics.sum(axis=1) + 10
    return shares(
        strongest(scaled(usage.documents[phrases], columns=1 / lengths), DOCUMENTS_PER_PHRASE)
    )


def _associated(phrases: np.ndarray, usage: Usage, names: Matrix) -> dict[str, Matrix]:
    """Association rules: the confidence of "a document with this phrase has that term"."""
    is_name = np.diff(names.indptr) > 0
    mentioned = Matrix(scaled(usage.documents, rows=is_name).T)
    mentioned.eliminate_zeros()
    focus = _focus(phrases, usage)
    confidence = _without_itself(focus @ mentioned.sign(), phrases)
    salience = _without_itself(focus @ unit(scaled(mentioned, columns=rarity(mentioned))), phrases)
    return {
        "associated": strongest(confidence @ names, 2 * TERMS_PER_SIGNAL),
        "salient": strongest(salience @ names, TERMS_PER_SIGNAL),
    }


def _described(phrases: np.ndarray, usage: Usage, known: Known, names: Matrix) -> dict[str, Matrix]:
    """Compare the words around a phrase with the terms' names, definitions and surroundings."""
    of_name = matrix(
        np.arange(known.names.height), known.names["term"], (known.names.height, len(known))
    )
    name_words = bags(known.names.select(CONTENT).to_series())
    definitions = name_keys(known.terms["definition"].fill_null("")).to_frame()
    term_words = (Matrix(of_name.T) @ name_words).sign() + bags(
        definitions.select(CONTENT).to_series()
    )
    term_weight, weight = rarity(term_words), rarity(usage.topics)
    term_words = unit(scaled(term_words, columns=term_weight))

    in_text = np.flatnonzero((np.diff(names.indptr) > 0) & (np.diff(usage.documents.indptr) > 0))
    topics = usage.topics.sqrt()

    def profile(rows: np.ndarray) -> Matrix:
        words = scaled(_focus(rows, usage) @ topics, columns=weight)
        return unit(strongest(words, WORDS_PER_PROFILE))

    ours = profile(phrases)
    close = nearest(ours, profile(in_text), TERMS_PER_SIGNAL, breadth=100)
    close = close @ matrix(np.arange(len(in_text)), in_text, (len(in_text), len(usage.keys)))
    around = (
        usage.sample.select("phrase", word=pl.col("words").list.unique())
        .explode("word")
        .drop_nulls()
    )
    sentences = np.maximum(np.bincount(usage.sample["phrase"], minlength=len(usage.keys)), 1)
    nearby = scaled(
        matrix(around["phrase"], around["word"], (len(usage.keys), HASHED)), rows=1 / sentences
    )[phrases]
    own_words = bags(usage.keys.gather(phrases).to_frame("key").select(CONTENT).to_series())
    discussed = _focus(phrases, usage) @ topics.sign()
    labels = shares(
        scaled(
            bags(name_keys(known.terms["label"]).to_frame().select(CONTENT).to_series()),
            columns=term_weight,
        )
    )
    return {
        "topic": _without_itself(close, phrases) @ names,
        "glossed": nearest(ours, term_words, TERMS_PER_SIGNAL, breadth=100),
        "in_gloss": nearest(
            unit(scaled(own_words, columns=term_weight)), term_words, TERMS_PER_SIGNAL
        ),
        "nearby": nearest(
            strongest(nearby, WORDS_PER_PROFILE), labels, TERMS_PER_SIGNAL, breadth=40
        ),
        "discussed": nearest(
            strongest(discussed, 4 * WORDS_PER_PROFILE), labels, 2 * TERMS_PER_SIGNAL, breadth=40
        ),
    }
