"""A drawn sample as suggestions, so that a curator reviews it like any others."""

import polars as pl

from kb.corpus import Corpus
from kb.hierarchy import Hierarchy
from kb.schema.samples import SAMPLE
from kb.schema.suggestions import SAMPLED, SUGGESTION_EVIDENCE, SUGGESTIONS
from learners.enrich.known import Known
from learners.enrich.listing import suggestion_ids
from learners.evaluation.drawing import UNTYPED
from learners.phrases import LONGEST_NAME

PLACE = ["key", "name", "sentence_id", "start", "end"]


def propose(
    drawn: pl.DataFrame, known: Known, corpus: Corpus
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """SAMPLE, and SUGGESTIONS for its new names and new edges, with their evidence."""
    pairs = _checked(drawn, known)
    rows = pl.concat([_new_names(pairs, known), _new_edges(pairs, known)], how="diagonal")
    sentences = corpus.sentences(rows["sentence_id"]).select(
        "sentence_id", "document", sentence="text"
    )
    rows = rows.join(sentences, on="sentence_id", maintain_order="left")
    evidence = rows.unique(["id", "sentence_id"], keep="first", maintain_order=True).with_columns(
        pl.col("pattern").replace("", None), subject="id"
    )
    target = pl.col("target")
    suggestions = (
        rows.with_columns(
            alternatives=target.unique(maintain_order=True).slice(1, 2).implode().over("id"),
            mentions=pl.col("sentence_id").n_unique().over("id"),
            documents=pl.col("document").n_unique().over("id"),
        )
        .unique("id", keep="first", maintain_order=True)
        .join(known.retired, on="key", how="left", maintain_order="left")
        .with_columns(score=0.0, methods=[SAMPLED], elsewhere=[])
    )
    suggestions = pl.concat([SUGGESTIONS.empty(), suggestions], how="diagonal_relaxed")
    return (
        SAMPLE.conform(pairs),
        SUGGESTIONS.conform(suggestions),
        SUGGESTION_EVIDENCE.conform(evidence),
    )


def _checked(drawn: pl.DataFrame, known: Known) -> pl.DataFrame:
    drawn = drawn.filter(pl.col("key") != "", pl.col("other") != "")
    terms, others = _terms_named(known, drawn["key"]), _terms_named(known, drawn["other"])
    edges = suggestion_ids(known.prefix, (terms + " " + others).fill_null(""))
    return drawn.with_columns(
        ontology=pl.lit(known.prefix),
        id=suggestion_ids(known.prefix, drawn["key"]),
        other_id=suggestion_ids(known.prefix, drawn["other"]),
        term=terms,
        other_term=others,
        is_asked=others.is_not_null() | (terms.is_not_null() & (drawn["relation"] == "synonym")),
        edge_id=pl.when(~_relates(known, terms, others)).then(edges),
    )


def _new_names(pairs: pl.DataFrame, known: Known) -> pl.DataFrame:
    shared = ["ontology", "method", "pattern", "relation"]
    firsts = pairs.filter(pl.col("term").is_null()).select(
        *shared, "id", *PLACE, target="other_term"
    )
    seconds = pairs.filter(pl.col("other_term").is_null()).select(
        *shared,
        id="other_id",
        key="other",
        **{column: f"other_{column}" for column in PLACE[1:]},
        # "Tumors such as melanoma" does not say what a tumor is.
        target=pl.when(relation="synonym").then("term"),
    )
    names = pl.concat([firsts, seconds])
    has_target = pl.col("target").is_not_null()
    is_synonym = has_target & (pl.col("relation") == "synonym")
    return (
        names.with_columns(parent=_likely_parents(known, names["key"]))
        .sort(~has_target, maintain_order=True)
        .with_columns(
            kind=pl.when(is_synonym).then(pl.lit("synonym")).otherwise(pl.lit("term")),
            scope=pl.when(is_synonym).then(pl.lit("exact")),
            relation=pl.when(has_target).then("relation").otherwise(pl.lit("is_a")),
            target=pl.coalesce("target", "parent"),
        )
    )


def _new_edges(pairs: pl.DataFrame, known: Known) -> pl.DataFrame:
    edges = pairs.drop_nulls("edge_id")
    return edges.select(
        "ontology",
        "method",
        "pattern",
        *PLACE,
        # Two terms cannot be merged here, only linked.
        pl.col("relation").replace("synonym", UNTYPED),
        id="edge_id",
        kind=pl.lit("edge"),
        target="term",
        object="other_term",
    ).with_columns(name=known.terms["label"].gather(known.numbers(edges["term"])))


def _terms_named(known: Known, keys: pl.Series) -> pl.Series:
    """The id of the term that has each name key; by its label, if there are several."""
    names = known.names.sort(pl.col("scope") != "label", "term").unique("key", keep="first")
    found = keys.to_frame("key").join(names, on="key", how="left", maintain_order="left")
    return known.terms["id"].gather(found["term"])


def _likely_parents(known: Known, keys: pl.Series) -> pl.Series:
    """The known name that a key ends with or, failing that, the top of the ontology."""
    words = keys.str.split(" ")
    tails = (words.list.slice(start).list.join(" ") for start in range(1, LONGEST_NAME))
    top = known.terms["id"][int(known.sizes.argmax())]
    parents = (_terms_named(known, tail) for tail in tails)
    return pl.select(pl.coalesce(*parents, pl.lit(top))).to_series()


def _relates(known: Known, terms: pl.Series, others: pl.Series) -> pl.Series:
    """Whether each two are one term, have an edge, or lie one within the other."""
    hierarchy = Hierarchy(known.edges, ("is_a", "part_of"))
    within = hierarchy.ancestors(pl.concat([terms, others]).drop_nulls().unique())
    asserted = known.edges["subject"] + " " + known.edges["object"]
    links = pl.concat([within["term"] + " " + within["ancestor"], asserted]).implode()
    forth, back = terms + " " + others, others + " " + terms
    return (terms == others) | forth.is_in(links) | back.is_in(links)
