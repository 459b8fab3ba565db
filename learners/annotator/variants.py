"""Names that an ontology does not list but writers use. Each function returns rows of names."""

import polars as pl

from learners.annotator.english import derived_forms

# A word stands for a name if that name is part of this share of all names with the word.
CLIPPING_SHARE = 0.6
# Prefixes that are written with a hyphen or without.
PREFIXES = "anti|co|down|extra|inter|intra|micro|multi|non|over|post|pre|re|sub|trans|up"


def with_genus_initial(species: pl.DataFrame) -> pl.DataFrame:
    """ "E. coli" for "Escherichia coli"."""
    binomials = species.filter(pl.col("text").str.contains(r"^[A-Z][a-z]+ [a-z]{3,}$"))
    return binomials.with_columns(
        pl.col("text").str.replace(r"[a-z]+ ", ". "),
        pl.col("key").str.replace(r"^(.)\S*", "${1}"),
    )


def respaced(names: pl.DataFrame) -> pl.DataFrame:
    """ "Noncoding RNA" for "non-coding RNA", and the other way round."""
    key = pl.col("key")
    prefixed = names.filter(key.str.contains(rf"^({PREFIXES}) ?\p{{L}}{{4}}\S*( \S+){{0,2}}$"))
    is_split = key.str.contains(f"^({PREFIXES}) ")
    return prefixed.with_columns(
        key=pl.when(is_split)
        .then(key.str.replace(" ", ""))
        .otherwise(key.str.replace(f"^({PREFIXES})", "${1} "))
    )


def clipped(names: pl.DataFrame) -> pl.DataFrame:
    """ "Sertoli" for "Sertoli cell": a word that the ontology hardly uses without the other."""
    uses = (
        names.select("branch", word=pl.col("key").str.split(" "))
        .with_row_index("name")
        .explode("word")
        .with_columns(
            pair=pl.when(pl.col("name") == pl.col("name").shift(-1)).then(
                pl.col("word") + " " + pl.col("word").shift(-1)
            )
        )
    )
    of_words = uses.group_by("branch", "word").agg(uses=pl.len())
    of_pairs = uses.group_by("branch", key="pair").agg(together=pl.len())
    return (
        names.filter(pl.col("key").str.contains(r"^\p{L}{4,} \p{L}{4,}$"))
        .join(of_pairs, on=["branch", "key"])
        .with_columns(word=pl.col("key").str.split(" "))
        .explode("word")
        .join(names, left_on=["branch", "word"], right_on=["branch", "key"], how="anti")
        .join(of_words, on=["branch", "word"])
        .filter(pl.col("together") >= CLIPPING_SHARE * pl.col("uses"), pl.col("together") >= 5)
        .with_columns(key="word", text="word")
        .select(names.columns)
    )


def derived(names: pl.DataFrame) -> pl.DataFrame:
    """ "Mitotic" for "mitosis"."""
    nouns = names.filter(pl.col("text").str.contains(r"^\p{L}\p{Ll}+$"))
    return (
        nouns.join(derived_forms(nouns["key"]), left_on="key", right_on="noun")
        .with_columns(key="form", text="form")
        .select(names.columns)
    )
