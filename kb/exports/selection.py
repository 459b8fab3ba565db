"""What one export draws on: the chosen ontologies, their files, and what is added to them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import polars as pl

from kb import rdf
from kb.axioms import axioms, by_subject
from kb.decisions import unreleased
from kb.exports.additions import change_axioms, graph_axioms, link_axioms, with_sentences
from kb.folder import Snapshot
from kb.merging.sources import known_prefixes
from kb.merging.terms import merged_terms
from kb.prefixes import OBO, STANDARD, prefix_of
from kb.rdf import OWL, STRING, TYPE
from kb.schema import Table
from kb.schema.ontology import MERGE, ONTOLOGIES, OWN_EDGES, OWN_NAMES, OWN_TERMS, ROOT, TERMS, own

OWN_IRI = f"urn:{MERGE}:"
TAIL = 2**16  # the last characters of a source file, in which its closing mark is sought


class SourceFile(Protocol):
    """The file that an ontology was loaded from. The readers in `loaders` stand behind it."""

    syntax: str

    def text(self) -> str: ...

    def triples(self, lost: Counter[str]) -> Iterator[pl.DataFrame]:
        """All of it as OWL, in batches that share no blank node; what is not goes into `lost`."""

    @property
    def own_words(self) -> dict[str, str]:
        """The IRIs that it uses in place of the usual ones, such as skos:broader."""

    def skipped(self) -> Counter[str]:
        """What it holds and the tables do not, by kind."""


@dataclass
class Selection:
    snapshot: Snapshot
    chosen: Sequence[str]  # ids of loaded ontologies
    files: Mapping[str, SourceFile]  # a taxdump or a table has none
    content: str  # one of formats.CONTENTS
    sentences: bool = False

    @property
    def ontologies(self) -> Sequence[str]:
        """Those that are written in full."""
        return [] if self.content == "changes" else self.chosen

    def only_file(self, *syntaxes: str) -> SourceFile | None:
        """The file that the export can be a copy of, with the additions put in."""
        file = self.files.get(self.ontologies[0]) if len(self.ontologies) == 1 else None
        return file if file and file.syntax in syntaxes else None

    @cached_property
    def prefixes(self) -> dict[str, str]:
        ours = (
            {MERGE: OWN_IRI, "category": OWN_IRI + "category:"} if self.content == "graph" else {}
        )
        return ours | known_prefixes(self.snapshot)

    def namespace(self, prefix: str) -> str:
        return (STANDARD | self.prefixes).get(prefix, f"{OBO}{prefix}_")

    @property
    def iri(self) -> str:
        if self.content == "ontology" and len(self.chosen) == 1:
            return self.base(self.chosen[0]).replace("#", ".owl")
        return OWN_IRI + ("changes" if self.content == "changes" else "merged")

    @property
    def version(self) -> str:
        versions = dict(self.snapshot.table(ONTOLOGIES).select("id", "version").rows())
        return str(versions[self.ontologies[0]]) if len(self.ontologies) == 1 else ""

    def base(self, ontology: str = "") -> str:
        """The namespace of relations that have a short name and no id."""
        name = ontology or (self.chosen[0] if len(self.chosen) == 1 else MERGE)
        return f"{OBO}{name.partition('~')[0].lower()}#"

    @cached_property
    def changes(self) -> pl.DataFrame:
        changes = unreleased(self.snapshot, warn=True).filter(pl.col("ontology").is_in(self.chosen))
        changes = changes.sort("term", "kind", "name", "id", descending=[False, True, False, False])
        return with_sentences(changes, self.snapshot, wanted=self.sentences)

    @cached_property
    def additions(self) -> pl.DataFrame:
        """Axioms, each with the `ontology` that it is for."""
        parts = {name: change_axioms(self.changes.filter(ontology=name)) for name in self.chosen}
        parts[MERGE] = change_axioms(self.changes.clear())
        if self.content == "graph":
            parts[MERGE] = graph_axioms(self.snapshot, sentences=self.sentences)
        rows = pl.concat(part.with_columns(ontology=pl.lit(name)) for name, part in parts.items())
        return rows.unique(maintain_order=True).sort("subject", "predicate", "object", "via")

    @cached_property
    def labels(self) -> pl.DataFrame:
        """The `label` of each id, as `object`."""
        new = self.additions.filter(predicate=rdf.LABEL).select(object="subject", label="object")
        loaded = self.snapshot.scan(TERMS).select(object="id", label="name").drop_nulls().collect()
        return pl.concat([loaded, new.filter(pl.col("object") != ROOT)])

    def skipped(self, ontologies: Sequence[str]) -> Counter[str]:
        """What is lost when these ontologies are written from their tables."""
        files = (self.files[name] for name in ontologies if name in self.files)
        return sum((file.skipped() for file in files), Counter())

    def batches(self) -> Iterator[pl.DataFrame]:
        """The tables and the additions as axioms, sorted, with all about one subject together."""
        return self.from_tables(self.ontologies, self.additions)

    def from_tables(self, ontologies: Sequence[str], more: pl.DataFrame) -> Iterator[pl.DataFrame]:
        def gathered(table: Table) -> pl.DataFrame:
            columns = [*table.columns, pl.lit("").alias("ontology")]
            parts = [table.empty().lazy().select(columns)] + [
                self.snapshot.scan(table, own(name)).select(*table.columns, ontology=pl.lit(name))
                for name in ontologies
            ]
            return pl.concat(parts).collect()

        edges = gathered(OWN_EDGES)
        terms = merged_terms(gathered(OWN_TERMS), edges).filter(pl.col("id") != ROOT)
        synonyms = gathered(OWN_NAMES).filter(pl.col("scope") != "label")
        tables = [
            terms.rename({"id": "subject"}),
            synonyms.rename({"term": "subject"}),
            edges,
            more,
        ]
        del terms, synonyms, edges  # so that sorting `tables` frees the unsorted ones
        for terms, synonyms, edges, added in by_subject(tables):
            rows = pl.concat([_table_axioms(terms, synonyms, edges), added])
            rows = rows.unique(["subject", "predicate", "object", "via"], keep="first")
            yield rows.sort("subject", "predicate", "via", "object")


def prefixes_in(ids: pl.Series) -> set[str]:
    return set(pl.select(prefix_of(pl.lit(ids)).unique().drop_nulls()).to_series())


def _table_axioms(terms: pl.DataFrame, synonyms: pl.DataFrame, edges: pl.DataFrame) -> pl.DataFrame:
    def said(
        rows: pl.DataFrame, predicate: str | pl.Expr, text: pl.Expr, datatype: str | None = STRING
    ) -> pl.DataFrame:
        return axioms(rows, predicate, text, datatype=datatype, keep="ontology")

    rank = "NCBITaxon:" + pl.col("rank").str.replace_all(" ", "_")
    return pl.concat(
        [
            said(terms, TYPE, pl.lit(OWL + "Class"), None),
            said(terms, rdf.LABEL, pl.col("name")),
            said(terms, rdf.DEFINITION, pl.col("definition")),
            said(terms, rdf.NAMESPACE, pl.col("namespace")),
            said(terms, rdf.RANK, rank, None),
            said(
                terms.select("subject", "ontology", "xrefs").explode("xrefs"),
                rdf.XREF,
                pl.col("xrefs"),
            ),
            said(terms.filter("obsolete"), rdf.DEPRECATED, pl.lit("true"), rdf.XSD + "boolean"),
            said(synonyms, pl.col("scope").replace(rdf.SYNONYMS), pl.col("text")),
            link_axioms(edges).with_columns(edges["ontology"]),
        ]
    )
