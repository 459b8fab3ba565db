"""The whole job for one ontology: from the corpus to suggestions with their evidence."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from kb.corpus import Corpus
from kb.names import name_keys
from learners.enrich import candidates, evidence, patterns
from learners.enrich.discovery import with_learned_patterns
from learners.enrich.edges import HEAD_RULE, missing_edges
from learners.enrich.known import Known
from learners.enrich.naming import name_chances, name_features
from learners.enrich.ranking import judge, rank
from learners.enrich.usage import PLACE, Usage, survey
from learners.enrich.wording import shortlist

# Below this score a suggestion is not worth a curator's time.
LEAST_SCORE = 0.02
# The most that an abbreviation scores: one corpus cannot show that it has no other meaning.
ABBREVIATION = 0.75


def suggest(
    corpus: Corpus,
    counted: pl.DataFrame,
    known: Known,
    *,
    decisions: pl.DataFrame,
    proposed: Mapping[str, pl.Series],
    method: str | None = None,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Suggestions, best first, and their evidence.

    `counted` is the corpus's census, `decisions` are those about this ontology, and `proposed`
    has the keys that other methods gave, by method. With `method`, only its candidates are kept.
    """
    decisions = decisions.filter(pl.col("kind").is_in(["term", "synonym"]))
    phrases = shortlist(counted, known, pl.concat([decisions["key"], *proposed.values()]))
    usage = survey(corpus, phrases["key"], known.vocabulary, patterns_for(known))
    usage = replace(usage, links=with_learned_patterns(usage.links, phrases["term"], known))
    phrases = describe(phrases, usage, known, decisions)
    features = name_features(phrases, usage)
    phrases = phrases.with_columns(
        candidates.methods(phrases, usage, proposed),
        chance=name_chances(phrases, usage, features),
    )
    if method:
        phrases = phrases.with_columns(
            pl.col("is_eligible") & pl.col("methods").list.contains(method)
        )
    ranked = rank(judge(phrases, features, usage, known, _accepted(decisions, known)))
    return assemble(corpus, phrases, ranked, usage, known, method)


def patterns_for(known: Known) -> list[patterns.Pattern]:
    has_parts = known.models("part_of")
    return [p for p in (*patterns.LIU, *patterns.FURTHER) if has_parts or p.relation != "part_of"]


def describe(
    phrases: pl.DataFrame, usage: Usage, known: Known, decisions: pl.DataFrame
) -> pl.DataFrame:
    verdicts = decisions.group_by("key").agg(accepted=(pl.col("status") != "rejected").any())
    phrases = (
        phrases.with_columns(candidates.spellings(usage, known))
        .join(verdicts, on="key", how="left", maintain_order="left")
        .join(known.retired, on="key", how="left", maintain_order="left")
    )
    return phrases.with_columns(is_eligible=candidates.is_eligible(phrases, usage, known))


def _accepted(decisions: pl.DataFrame, known: Known) -> pl.DataFrame:
    is_synonym = pl.col("kind") == "synonym"
    answers = (
        decisions.filter(
            pl.col("status") == "accepted", is_synonym | (pl.col("relation") == "is_a")
        )
        .select(
            "key",
            "kind",
            term=pl.when(is_synonym).then(pl.concat_list("term")).otherwise("parents"),
        )
        .explode("term")
    )
    return answers.with_columns(term=known.numbers(answers["term"])).drop_nulls()


def assemble(
    corpus: Corpus,
    phrases: pl.DataFrame,
    ranked: pl.DataFrame,
    usage: Usage,
    known: Known,
    method: str | None,
) -> tuple[pl.DataFrame, pl.DataFrame]:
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
    return (
        table.with_columns(
            ontology=pl.lit(known.prefix),
            target=ids.gather(table["term"]),
            alternatives=pl.col("targets")
            .list.slice(1)
            .list.eval(pl.element().replace_strict(pl.int_range(len(ids), eager=True), ids))
            .fill_null([]),
            object=pl.coalesce(pl.col("^object$"), pl.lit(None, pl.String)),
            mentions=pl.coalesce(pl.col("^count$"), usage.counts["mentions"].gather(phrase)),
            documents=documents.gather(phrase),
        )
        .with_columns(documents=pl.min_horizontal("documents", "mentions"))
        .join(definitions, on="id", how="left")
        .sort("score", "id", descending=[True, False])
    ), quotes


def suggestion_ids(prefix: str, keys: pl.Series) -> pl.Series:
    """Ids that survive a re-run, from name keys or from an edge's "SUBJECT OBJECT".

    They depend on neither the kind nor the proposed parent, and spelling variants share one.
    """
    identities = keys.str.replace_all(" ", "", literal=True)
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
        "methods",
        "obsolete",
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
        score=ABBREVIATION * pl.col("count") / (pl.col("total") + 2),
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
