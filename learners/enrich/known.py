"""One ontology as the models see it: numbered live terms, their names and their edges."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from kb.hierarchy import Hierarchy
from kb.names import ACRONYM, name_keys
from kb.schema.ontology import Ontology
from learners.matrices import Matrix, at, matrix

# Ontologies add remarks that no author writes: "asthma (disorder)", "goiter, NOS".
REMARK = r"\s+\([^()]*\)$|,? NOS$|^\[[A-Z]\]"
# A "non-Hodgkin lymphoma" is no Hodgkin lymphoma.
PRIVATIVE = r"\b(non|pseudo|anti|pre|post|para|peri|extra) "
# Of a larger ontology, the models see the terms that the corpus has the words for.
MOST_TERMS = 50_000
# A branch with more than this share of the terms is too general, unless it is small anyway.
TOO_GENERAL = 0.1
SMALL_BRANCH = 100
# The share of the terms that count as the newest.
NEWEST = 0.15


@dataclass(frozen=True)
class Known:
    prefix: str
    terms: pl.DataFrame  # id, label, definition; a term's number is its row
    names: pl.DataFrame  # term, key, text, scope; one row per term and key
    edges: pl.DataFrame  # subject, relation, object, between ids
    taken: pl.Series  # the key of every live name, whether or not its term is in view
    retired: pl.DataFrame  # key, obsolete: the names that only obsolete terms have

    @classmethod
    def of(
        cls,
        prefix: str,
        terms: pl.DataFrame,
        names: pl.DataFrame,
        edges: pl.DataFrame,
        *,
        used: pl.Series | None = None,
    ) -> "Known":
        """The ontology `prefix` in the merged tables; `used` has the corpus's phrase keys."""
        own = terms.filter(pl.col("ontology") == prefix, pl.col("name").is_not_null())
        names = _with_plain_forms(names.join(own.select(term="id"), on="term", how="semi"))
        live = own.filter(~pl.col("obsolete"), ~_is_borrowed(own, prefix))
        is_obsolete = pl.col("term").is_in(own.filter("obsolete")["id"].implode())
        taken = names.filter(~is_obsolete)["key"].unique()
        retired = (
            names.filter(is_obsolete, ~pl.col("key").is_in(taken.implode()))
            .group_by("key")
            .agg(obsolete=pl.col("term").min())
        )
        edges = _between(edges.select("subject", "relation", "object"), live["id"])
        if used is not None and live.height > MOST_TERMS:
            live = live.filter(pl.col("id").is_in(_in_view(names, edges, words_of(used)).implode()))
            edges = _between(edges, live["id"])
        live = live.select("id", "definition", label="name").sort("id")
        numbered = (
            names.rename({"term": "id"})
            .join(live.select("id").with_row_index("term"), on="id")
            .sort("term", pl.col("scope") != "label", "key", "text", "scope")
            .unique(["term", "key"], keep="first", maintain_order=True)
            .select("term", "key", "text", "scope")
        )
        return cls(prefix, live, numbered, edges, taken, retired)

    @classmethod
    def alone(cls, ontology: Ontology, *, used: pl.Series | None = None) -> "Known":
        """An ontology that is not part of the merge."""
        terms = ontology.terms.with_columns(ontology=pl.lit(ontology.id))
        names = ontology.names.with_columns(name_keys(ontology.names["text"]))
        return cls.of(ontology.id, terms, names, ontology.edges, used=used)

    def __len__(self) -> int:
        return self.terms.height

    def numbers(self, ids: pl.Series) -> pl.Series:
        """Each id's number, or null if it is not a term in view."""
        return ids.cast(pl.Enum(self.terms["id"]), strict=False).to_physical().cast(pl.UInt32)

    def models(self, relation: str) -> bool:
        """Whether the ontology has edges of this kind. Curators reject those of any other."""
        return bool((self.edges["relation"] == relation).any())

    def linked(self, relation: str) -> Matrix:
        """Term by term: 1 where the row stands in `relation` to the column."""
        edges = self.edges.filter(relation=relation)
        return self._square(edges["subject"], edges["object"])

    def closure(self, *relations: str) -> Matrix:
        """Term by term: 1 where the column is the row, or is reached from it by `relations`."""
        reached = Hierarchy(self.edges, relations).ancestors(self.terms["id"])
        itself = sparse.eye_array(len(self), dtype=np.float32, format="csr")
        return (self._square(reached["term"], reached["ancestor"]) + itself).sign()

    @cached_property
    def anchors(self) -> pl.Series:
        """The keys of its names, but for acronyms, which a key cannot tell from words."""
        return self.names.filter(~pl.col("text").str.contains(ACRONYM))["key"].unique().sort()

    @cached_property
    def vocabulary(self) -> pl.Series:
        """The keys of the words in its names and definitions."""
        keys = pl.concat([self.names["key"], name_keys(self.terms["definition"].drop_nulls())])
        return words_of(keys)

    @cached_property
    def parents(self) -> Matrix:
        return self.linked("is_a")

    @cached_property
    def lineage(self) -> Matrix:
        return self.closure("is_a")

    @cached_property
    def sizes(self) -> np.ndarray:
        """How many terms each term covers, itself included."""
        return np.asarray(self.lineage.sum(axis=0))

    @cached_property
    def is_specific(self) -> np.ndarray:
        """For each term, whether having it as an ancestor says where a term belongs."""
        return self.sizes <= max(TOO_GENERAL * len(self), min(SMALL_BRANCH, len(self) * 2 / 3))

    @cached_property
    def by_head(self) -> pl.DataFrame:
        """Rows of `term` and `object`, where the one's label ends in the other's."""
        labels = self.names.filter(scope="label").select("term", "key")
        return (
            labels.with_columns(key=tails(pl.col("key")))
            .explode("key")
            .join(labels.rename({"term": "object"}), on="key")
            .filter(pl.col("term") != pl.col("object"))
            .select("term", "object")
            .unique()
        )

    @cached_property
    def is_false_head(self) -> np.ndarray:
        """For each term, whether its edges refute the head rule: a bladder neck is no neck."""
        term, head = self.by_head["term"], self.by_head["object"].to_numpy()
        below = np.bincount(head, at(self.lineage, term, head), len(self))
        return (np.bincount(head, minlength=len(self)) > 1) & (below == 0)

    @cached_property
    def serials(self) -> pl.Series:
        """The number in each id. Ids are minted in order; where they are not, this is noise."""
        return self.terms["id"].str.extract(r"(\d{1,15})$").cast(pl.Int64).fill_null(0)

    def _square(self, rows: pl.Series, columns: pl.Series) -> Matrix:
        return matrix(self.numbers(rows), self.numbers(columns), (len(self), len(self))).sign()


def tails(key: pl.Expr) -> pl.Expr:
    """What is left of a key without its first word, its first two, and so on."""
    bound = key.str.replace(PRIVATIVE, "${1}_")
    parts = (bound.str.extract(rf"^(?:\S+ ){{{skipped}}}(.+)") for skipped in range(1, 6))
    return pl.concat_list(parts).list.drop_nulls()


def words_of(keys: pl.Series) -> pl.Series:
    return keys.str.split(" ").explode().drop_nulls().unique()


def _is_borrowed(own: pl.DataFrame, prefix: str) -> pl.Expr:
    """Terms that a file copies from other ontologies, such as UBERON's in CL."""
    has_prefix = pl.col("id").str.starts_with(prefix.split("~")[0] + ":")
    return ~has_prefix if own.select(has_prefix.any()).item() else pl.lit(False)


def _with_plain_forms(names: pl.DataFrame) -> pl.DataFrame:
    plain = names.filter(pl.col("text").str.contains(REMARK)).with_columns(
        pl.col("text").str.replace_all(REMARK, "")
    )
    plain = plain.with_columns(name_keys(plain["text"]))
    return pl.concat([names, plain]).filter(pl.col("key") != "")


def _between(edges: pl.DataFrame, ids: pl.Series) -> pl.DataFrame:
    return edges.filter(pl.col("subject", "object").is_in(ids.implode()).pipe(pl.all_horizontal))


def _in_view(names: pl.DataFrame, edges: pl.DataFrame, vocabulary: pl.Series) -> pl.Series:
    is_used = pl.element().is_in(vocabulary.implode())
    share = pl.col("key").str.split(" ").list.eval(is_used).list.mean()
    best = (
        names.with_columns(share=share, length=pl.col("key").str.len_bytes())
        .group_by("term")
        .agg(pl.col("share").max(), pl.col("length").min())
        .top_k(MOST_TERMS, by=["share", "length", "term"], reverse=[False, True, True])["term"]
    )
    return pl.concat([best, Hierarchy(edges).ancestors(best)["ancestor"]]).unique()
