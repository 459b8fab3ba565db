"""A drawn sample as suggestions, so that a curator reviews it like any others."""

from dataclasses import dataclass

import polars as pl

from kb.corpus import Corpus
from kb.hierarchy import Hierarchy
from kb.schema.samples import SAMPLE, SAMPLED
from kb.schema.suggestions import SUGGESTION_EVIDENCE, SUGGESTIONS
from learners.enrich.ids import edge_ids, name_ids
from learners.evaluation.drawing import UNTYPED
from learners.phrases import LONGEST_NAME

PLACE = ["key", "name", "sentence_id", "start", "end"]


@dataclass(frozen=True)
class Lexicon:
    """All that a sample is checked against: an ontology's names and its hierarchy."""

    ontology: str
    names: pl.DataFrame  # key, term, label, text; one row per key
    retired: pl.DataFrame  # key, obsolete
    edges: pl.DataFrame

    @classmethod
    def of(
        cls, ontology: str, terms: pl.DataFrame, names: pl.DataFrame, edges: pl.DataFrame
    ) -> "Lexicon":
        own = terms.filter(ontology=ontology).select("obsolete", term="id", label="name")
        names = (
            names.join(own, on="term")
            .sort("obsolete", pl.col("scope") != "label", "term", "text")
            .unique("key", keep="first", maintain_order=True)
        )
        return cls(
            ontology,
            names.filter(~pl.col("obsolete")).select("key", "term", "label", "text"),
            names.filter("obsolete").select("key", obsolete="term"),
            edges.filter(ontology=ontology),
        )

    @property
    def anchors(self) -> pl.Series:
        return self.names.filter(~is_acronym(pl.col("text")))["key"]

    def terms(self, keys: pl.Series) -> pl.Series:
        found = keys.to_frame("key").join(self.names, on="key", how="left", maintain_order="left")
        return found["term"]

    def likely_parents(self, keys: pl.Series) -> pl.Series:
        """The known name that a key ends with or, failing that, the top of the ontology."""
        words = keys.str.split(" ")
        tails = (words.list.slice(start).list.join(" ") for start in range(1, LONGEST_NAME))
        sizes = Hierarchy(self.edges).descendant_counts()
        top = self.names.join(sizes, left_on="term", right_on="id", how="left").sort(
            "descendants", "term", descending=[True, False], nulls_last=True
        )["term"][0]
        return pl.select(pl.coalesce(*map(self.terms, tails), pl.lit(top))).to_series()

    def relates(self, terms: pl.Series, others: pl.Series) -> pl.Series:
        """Whether each two are one term, have an edge, or lie one within the other."""
        hierarchy = Hierarchy(self.edges, ("is_a", "part_of"))
        within = hierarchy.ancestors(pl.concat([terms, others]).drop_nulls().unique())
        links = pl.concat(
            [
                within["term"] + " " + within["ancestor"],
                self.edges["subject"] + " " + self.edges["object"],
            ]
        ).implode()
        forth, back = terms + " " + others, others + " " + terms
        return (terms == others) | forth.is_in(links) | back.is_in(links)


def is_acronym(name: pl.Expr) -> pl.Expr:
    """Keys hide case, so such a name would pass for a common word: "AIDS" has the key "aid"."""
    return name.str.contains(r"^[\p{Lu}\d-]{1,6}$")


def propose(
    drawn: pl.DataFrame, lexicon: Lexicon, corpus: Corpus
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """SAMPLE, and SUGGESTIONS for its new names and new edges, with their evidence."""
    pairs = _checked(drawn, lexicon)
    rows = pl.concat([_new_names(pairs, lexicon), _new_edges(pairs, lexicon)], how="diagonal")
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
        .join(lexicon.retired, on="key", how="left", maintain_order="left")
        .with_columns(score=0.0, methods=[SAMPLED], elsewhere=[])
    )
    suggestions = pl.concat([SUGGESTIONS.empty(), suggestions], how="diagonal_relaxed")
    return (
        SAMPLE.conform(pairs),
        SUGGESTIONS.conform(suggestions),
        SUGGESTION_EVIDENCE.conform(evidence),
    )


def _checked(drawn: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    drawn = drawn.filter(pl.col("key") != "", pl.col("other") != "")
    terms, others = lexicon.terms(drawn["key"]), lexicon.terms(drawn["other"])
    edges = edge_ids(lexicon.ontology, terms, others)
    return drawn.with_columns(
        ontology=pl.lit(lexicon.ontology),
        id=name_ids(lexicon.ontology, drawn["key"]),
        other_id=name_ids(lexicon.ontology, drawn["other"]),
        term=terms,
        other_term=others,
        is_asked=others.is_not_null() | (terms.is_not_null() & (drawn["relation"] == "synonym")),
        edge_id=pl.when(~lexicon.relates(terms, others)).then(edges),
    )


def _new_names(pairs: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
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
        names.with_columns(parent=lexicon.likely_parents(names["key"]))
        .sort(~has_target, maintain_order=True)
        .with_columns(
            kind=pl.when(is_synonym).then(pl.lit("synonym")).otherwise(pl.lit("term")),
            scope=pl.when(is_synonym).then(pl.lit("exact")),
            relation=pl.when(has_target).then("relation").otherwise(pl.lit("is_a")),
            target=pl.coalesce("target", "parent"),
        )
    )


def _new_edges(pairs: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    edges = pairs.drop_nulls("edge_id").join(lexicon.names, on="key", maintain_order="left")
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
    ).with_columns(name=edges["label"])
