"""The index: every way to write each name, sorted by hash, with what tells terms apart."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from kb.hierarchy import Hierarchy
from kb.schema.ontology import ROOT
from learners.annotator import variants
from learners.annotator.context import describing_words
from learners.annotator.english import LARGE_TAXON, VAGUE_WORDS, derived_forms, word_frequencies
from learners.annotator.hashes import Filter, Hashes, phrase_hashes, rows_with, word_hashes
from learners.annotator.homonyms import mark_homonyms
from learners.annotator.rewording import rewordable, reworded_hashes

# Raise this when the same names would give another index, so that stored ones are built again.
INDEX_VERSION = 2
# How a mention comes to name its term, the most direct first.
MATCH = pl.Enum(["abbreviation", "name", "variant", "initial", "reworded", "derived", "clipped"])
SCOPE = pl.Enum(["label", "exact", "related", "narrow", "broad"])
# Terms below one of these are properly named by adjectives: "mild", "left", "white".
QUALITY = (
    r"(?i)^([a-z]+[ _]){0,2}"
    r"(attribute|characteristic|descriptor|modifier|property|qualifier|quality)$"
)
# InChI and SMILES: no prose has them, and they are half of all the words in ChEBI's names.
STRUCTURE = r"^InChI|^[^ ]{8,}[=@][^ ]*$"
# A term says nothing if half of its ontology, and at least this many terms, lie within it.
GENERIC_TERMS = 100


@dataclass(frozen=True)
class Index:
    """Plain tables, so that an index can be kept in files and sent to other machines."""

    # id, name, ontology, branch, is_taxon, is_quality, is_generic, is_wanted, subgroups
    terms: pl.DataFrame
    # hash, term (a row of `terms`), text, scope, match, cue, is_covered; by hash
    entries: pl.DataFrame
    bits: pl.DataFrame  # a Filter of the entries' hashes and of those of their beginnings
    nouns: pl.DataFrame  # form, noun: the hashes of an adjective and of its noun
    contexts: pl.DataFrame  # term, word: what speaks for a term that shares a name
    frequencies: pl.DataFrame  # word, zipf

    @cached_property
    def filter(self) -> Filter:
        return Filter(self.bits.to_series().to_numpy())

    @cached_property
    def _hashes(self) -> Hashes:
        return self.entries["hash"].to_numpy()

    def limited_to(self, ontologies: Collection[str]) -> "Index":
        """The same index, which finds only the terms of these ontologies."""
        known = set(self.terms["ontology"].unique())
        wanted = pl.col("ontology").is_in(list(known.intersection(ontologies)))
        return replace(self, terms=self.terms.with_columns(is_wanted=wanted))

    def with_ids(self, old: pl.Series, new: pl.Series) -> "Index":
        """The same index, but mentions of the `old` terms report the `new` ids."""
        return replace(self, terms=self.terms.with_columns(pl.col("id").replace(old, new)))

    def holds(self, hashes: pl.Series) -> pl.Series:
        distinct = hashes.unique().sort()
        found, _ = rows_with(self._hashes, distinct.to_numpy())
        return hashes.is_in(distinct.gather(found).implode())

    def look_up(self, hashes: pl.Series) -> pl.DataFrame:
        """The entries with one of these hashes, each with the columns of its term."""
        _, rows = rows_with(self._hashes, hashes.unique().sort().to_numpy())
        entries = self.entries[rows]
        terms = self.terms.drop("id", "name", "ontology")[entries["term"]]
        return entries.hstack(terms).filter("is_wanted").drop("is_wanted")


def build_index(names: pl.DataFrame, *, terms: pl.DataFrame, edges: pl.DataFrame) -> Index:
    """Index the names of the terms that are not obsolete, from the tables of a knowledge base."""
    edges = edges.filter(pl.col("object") != ROOT)
    edges = edges.with_columns(is_inner=pl.col("subject").is_in(edges["object"].unique().implode()))
    described = _described(terms, edges)
    listed = _listed(names, described)
    written = _with_variants(listed)
    hashes, beginnings = phrase_hashes(written["key"])
    phrases = rewordable(listed.filter(~pl.col("is_taxon")))
    nouns = _nouns_by_form(phrases["words"].explode().drop_nulls())
    reworded = reworded_hashes(phrases["words"], nouns)

    entries = pl.concat(
        [
            written.with_columns(hash=hashes),
            _as("reworded", phrases.drop("words")).with_columns(hash=reworded),
        ]
    )
    entries = entries.select(
        "hash", "term", "text", "scope", "match", "branch", pl.col("cue").hash()
    )
    entries = mark_homonyms(entries.sort("hash"), described, edges)
    vague = listed.filter(pl.col("key").is_in(VAGUE_WORDS))
    in_doubt = pl.concat([entries.filter("is_shared")["term"], vague["term"]])
    return Index(
        terms=described.drop("definition"),
        entries=entries.drop("branch", "is_shared"),
        bits=pl.DataFrame({"bits": Filter.of(np.concatenate([beginnings, reworded])).bits}),
        nouns=nouns,
        contexts=describing_words(in_doubt, described, edges),
        frequencies=word_frequencies(),
    )


def _nouns_by_form(words: pl.Series) -> pl.DataFrame:
    forms = derived_forms(words.unique()).unique("form", keep="first", maintain_order=True)
    return pl.DataFrame({column.name: word_hashes(column) for column in forms})


def _described(terms: pl.DataFrame, edges: pl.DataFrame) -> pl.DataFrame:
    # GO is three ontologies in one file.
    branch = pl.coalesce(pl.when(pl.col("ontology") == "GO").then("namespace"), "ontology")
    live = terms.filter(~pl.col("obsolete"), pl.col("id") != ROOT).with_columns(
        branch=branch.hash(),
        is_taxon=(pl.col("ontology") == "NCBITaxon") | pl.col("rank").is_not_null(),
    )
    others = live.filter(~pl.col("is_taxon"))
    their_edges = edges.filter(pl.col("subject").is_in(others["id"].implode()))
    wholes = Hierarchy(their_edges, ["is_a", "part_of"])
    qualities = wholes.descendants(others.filter(pl.col("name").str.contains(QUALITY))["id"])
    generic = (
        others.with_columns(half=pl.len().over("branch") / 2)
        .join(wholes.descendant_counts(), on="id")
        .filter(pl.col("descendants") >= pl.col("half").clip(GENERIC_TERMS))
    )
    # Leaves are nine tenths of a taxonomy, and not counting them saves as much of the time.
    sizes = Hierarchy(edges.filter("is_inner")).descendant_counts()
    sized = live.join(sizes, on="id", how="left", maintain_order="left")
    return sized.select(
        *("id", "name", "definition", "branch", "is_taxon"),
        ontology=pl.col("ontology").cast(pl.Enum(live["ontology"].unique().sort())),
        is_wanted=True,
        is_quality=pl.col("id").is_in(qualities["descendant"].implode()),
        is_generic=pl.col("id").is_in(generic["id"].implode()),
        subgroups=(pl.col("descendants") + 1).fill_null(0).cast(pl.UInt32),
    )


def _listed(names: pl.DataFrame, terms: pl.DataFrame) -> pl.DataFrame:
    """The names that can be looked for, each with the row of its term."""
    is_ncbi = pl.col("id").str.starts_with("NCBITaxon:")
    numbered = terms.select(
        *(pl.col("id").hash(), "branch", "is_taxon", "subgroups"),
        # NCBI writes the label of what is no organism in lower case: "plasmids", "unidentified".
        is_informal=is_ncbi & pl.col("name").str.contains(r"^\p{Ll}"),
    )
    listed = (
        names.filter(pl.col("key").str.contains(r"\p{L}"), ~pl.col("text").str.contains(STRUCTURE))
        .select("text", "key", pl.col("scope").cast(SCOPE), id=pl.col("term").hash())
        .join(numbered.with_row_index("term"), on="id", maintain_order="left")
        .filter(~pl.col("is_informal") | pl.col("text").str.contains(r"\p{Lu}"))
    )
    # Capitals mark no symbols in a terminology that is written in nothing else.
    text = pl.col("text")
    is_in_capitals = text.str.contains(r"\p{Lu}{4} ").any() & ~text.str.contains("[a-z]").any()
    styles = listed.filter(~pl.col("is_taxon")).group_by("branch").agg(loud=is_in_capitals)
    if loud := styles.filter("loud")["branch"].to_list():
        is_loud = pl.col("branch").is_in(pl.Series(loud, dtype=pl.UInt64).implode())
        listed = listed.with_columns(pl.when(is_loud).then(text.str.to_lowercase()).otherwise(text))
    return listed.drop("id", "is_informal").with_columns(cue=pl.lit(""))


def _as(match: str, names: pl.DataFrame) -> pl.DataFrame:
    return names.with_columns(match=pl.lit(match, MATCH))


def _with_variants(names: pl.DataFrame) -> pl.DataFrame:
    is_taxon, proper = pl.col("is_taxon"), names.filter(pl.col("scope") <= "exact")
    ordinary = proper.filter(~is_taxon)
    clipped = variants.without_first_word(ordinary)
    clipped = clipped.join(names.filter(~is_taxon), on=["branch", "key"], how="anti")
    familiar = proper.filter(~is_taxon | (pl.col("subgroups") >= LARGE_TAXON))
    return pl.concat(
        [
            _as("name", names),
            _as("variant", variants.respaced(ordinary)),
            _as("variant", variants.without_process_word(ordinary)),
            _as("initial", variants.with_genus_initial(proper.filter(is_taxon))),
            _as("derived", variants.derived(familiar)),
            _as("clipped", pl.concat([clipped, variants.derived(clipped)])),
        ]
    )
