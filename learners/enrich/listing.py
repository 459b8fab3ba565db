"""The rows that a curator sees: terms, synonyms and edges, each with an id and its evidence."""

import hashlib

import polars as pl

from kb.corpus import Corpus
from kb.names import name_keys
from learners.enrich import evidence
from learners.enrich.candidates import SQUASHED
from learners.enrich.edges import HEAD_RULE, missing_edges
from learners.enrich.known import Known
from learners.enrich.usage import PLACE, Usage

# Below this score a suggestion is not worth a curator's time.
LEAST_SCORE = 0.02
# The most that an abbreviation scores: one corpus cannot show that it has no other meaning.
ABBREVIATION = 0.75


def assemble(
    corpus: Corpus,
    phrases: pl.DataFrame,
    ranked: pl.DataFrame,
    usage: Usage,
    known: Known,
    method: str | None,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The suggestions of all three kinds, best first, and their evidence."""
    names = _names(ranked, known, method)
    rows, places = [names], [evidence.places_of_names(names, phrases, usage)]
    if method in (None, "abbreviations"):
        rows.append(_abbreviations(phrases, usage, known))
        places.append(rows[-1].rename({"id": "subject"}).select(evidence.COLUMNS))
    if method in (None, "patterns", HEAD_RULE):
        ways = _edges(phrases, usage, known, method)
        places.append(ways.rename({"id": "subject"}).select(evidence.COLUMNS))
        methods = pl.col("method").implode().list.unique(maintain_order=True).over("id")
        rows.append(ways.with_columns(methods=methods))
    table = pl.concat(rows, how="diagonal_relaxed").unique("id", keep="first", maintain_order=True)
    quotes, definitions = evidence.quoted(
        pl.concat(places), evidence.defining_places(names, usage), corpus
    )
    ids, phrase = known.terms["id"], table["phrase"]
    documents = pl.Series(usage.documents.indptr).diff(null_behavior="drop")
    suggestions = (
        table.with_columns(
            ontology=pl.lit(known.prefix),
            target=ids.gather(table["term"]),
            alternatives=pl.col("targets")
            .list.slice(1)
            .list.eval(pl.element().replace_strict(pl.int_range(len(ids), eager=True), ids))
            .fill_null([]),
            mentions=pl.coalesce("count", usage.counts["mentions"].gather(phrase)),
            documents=documents.gather(phrase),
        )
        .with_columns(documents=pl.min_horizontal("documents", "mentions"))
        .join(definitions, on="id", how="left")
        .sort("score", "id", descending=[True, False])
    )
    return suggestions, quotes


def suggestion_ids(prefix: str, keys: pl.Series) -> pl.Series:
    """Ids that survive a re-run, from name keys or from an edge's "SUBJECT OBJECT".

    They depend on neither the kind nor the proposed parent, and spelling variants share one.
    """
    identities = keys.to_frame("key").select(SQUASHED).to_series()
    digests = (hashlib.sha256(f"{prefix}\n{text}".encode()).hexdigest() for text in identities)
    return pl.Series("id", [f"s{digest[:12]}" for digest in digests], pl.String)


def _names(ranked: pl.DataFrame, known: Known, method: str | None) -> pl.DataFrame:
    is_term = pl.col("kind") == "term"
    kept = ranked.filter(
        (pl.col("score") >= LEAST_SCORE)
        | pl.col("accepted").is_not_null()
        | pl.lit(method is not None)
    )
    return kept.select(
        suggestion_ids(known.prefix, kept["key"]),
        "phrase",
        "kind",
        "name",
        "key",
        "targets",
        "obsolete",
        methods=pl.when(~is_term & pl.col("is_reworded"))
        .then(pl.concat_list(pl.lit("swaps"), "methods"))
        .otherwise("methods"),
        object=pl.lit(None, pl.String),
        count=pl.lit(None, pl.UInt32),  # of mentions, where that is not the phrase's own
        term=pl.col("targets").list.first(),
        relation=pl.when(is_term).then(pl.lit("is_a")).otherwise(pl.lit("synonym")),
        scope=pl.when(~is_term).then("scope"),
        # A name that the curators have retired is listed, last, so that they see it in use.
        score=pl.when(pl.col("obsolete").is_null()).then("score").otherwise(0),
        method=pl.lit(method) if method else pl.col("methods").list.last().fill_null("termhood"),
    )


def _abbreviations(phrases: pl.DataFrame, usage: Usage, known: Known) -> pl.DataFrame:
    """The short forms that the text gives to known names, scored by how seldom they mean more."""
    forms = usage.short_forms.with_columns(key=name_keys(usage.short_forms["short"]))
    forms = forms.with_columns(
        term=phrases["term"].gather(forms["phrase"]), total=pl.sum("count").over("key")
    )
    taken = pl.concat([known.taken, known.retired["key"]]).implode()
    best = (
        forms.filter(pl.col("term").is_not_null(), ~pl.col("key").is_in(taken))
        .sort("count", *PLACE, descending=[True, False, False, False])
        .group_by("key", "term", maintain_order=True)
        .agg(pl.first("phrase", "short", "total", *PLACE), pl.sum("count"))
        .filter(pl.col("count") * 2 > pl.col("total"))
    )
    return best.with_columns(
        suggestion_ids(known.prefix, best["key"]),
        kind=pl.lit("synonym"),
        name="short",
        relation=pl.lit("synonym"),
        scope=pl.lit("related"),
        score=ABBREVIATION * pl.col("count") / (pl.col("total") + 1),
        method=pl.lit("abbreviations"),
        pattern=pl.lit(None, pl.String),
        methods=["abbreviations"],
    )


def _edges(phrases: pl.DataFrame, usage: Usage, known: Known, method: str | None) -> pl.DataFrame:
    ways = missing_edges(phrases, usage, known)
    ways = ways.with_columns(
        object=known.terms["id"].gather(ways["object"]),
        subject=known.terms["id"].gather(ways["term"]),
        name=known.terms["label"].gather(ways["term"]),
        method=pl.when(pattern=HEAD_RULE).then("pattern").otherwise(pl.lit("patterns")),
    )
    if method:
        ways = ways.filter(method=method)
    return ways.drop("subject").with_columns(
        suggestion_ids(known.prefix, ways["subject"] + " " + ways["object"]),
        pl.sum("count").over("term", "object"),
        key=name_keys(ways["name"]),
        kind=pl.lit("edge"),
    )
