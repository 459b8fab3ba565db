"""Names that an ontology does not list but writers use.

Each function takes and returns rows of names. A `cue` is a word that the variant leaves out.
"""

import polars as pl

from learners.annotator.english import derived_forms

# The end of a name stands for it if this share of the names with that end go on in the same way.
CLIPPING_SHARE = 0.6
CLIPPING_USES = 2
# An adjective sets a thing apart from its like, and is never left out: "right coronary artery".
QUALIFIER = r"(al|ar|ic|ous|ary|ive|ed|ior|er|left|right)$"
ACTION = r"(ion|sis|ment)"
# Prefixes that are written with a hyphen or without.
PREFIXES = "anti|co|down|extra|inter|intra|micro|multi|non|over|post|pre|re|sub|trans|up"


def with_genus_initial(species: pl.DataFrame) -> pl.DataFrame:
    """ "E. coli" for "Escherichia coli"."""
    binomials = species.filter(pl.col("text").str.contains(r"^[A-Z][a-z]+ [a-z]{3,}$"))
    return binomials.with_columns(
        pl.col("text").str.replace(r"[a-z]+ ", ". "),
        pl.col("key").str.replace(r"^(.)\S*", "${1}"),
        cue=pl.col("key").str.split(" ").list.first(),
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


def without_process_word(names: pl.DataFrame) -> pl.DataFrame:
    """ "Notch signaling" for "Notch signaling pathway"."""
    ending = rf"( \S+(ing|{ACTION})) (pathway|process)$"
    return names.filter(pl.col("text").str.contains(ending)).with_columns(
        pl.col("text", "key").str.replace(ending, "${1}")
    )


def without_first_word(names: pl.DataFrame) -> pl.DataFrame:
    """ "Outer segment" for "photoreceptor outer segment", if the ontology knows hardly any other.

    Of single words only those for actions qualify: "expression", but not "fiber".
    """
    word = pl.col("word")

    def joined(size: int) -> pl.Expr:
        """The phrase that ends at each word, if it lies within one name."""
        phrase = pl.concat_str([word.shift(back) for back in range(size)[::-1]], separator=" ")
        return pl.when(pl.col("name") == pl.col("name").shift(size - 1)).then(phrase)

    ordinary = names.filter(pl.col("text").str.contains(r"^[\p{L} _]+$"))
    words = ordinary.select("branch", word=pl.col("key").str.split(" ")).with_row_index("name")
    words = words.explode("word")
    phrases = pl.concat(words.select("branch", key=joined(size)) for size in (1, 2, 3))
    uses = phrases.group_by("branch", "key").len("uses")
    parts = pl.col("key").str.splitn(" ", 2).struct
    return (
        ordinary.filter(pl.col("key").str.contains(rf"^\S{{4,}} (\S+{ACTION}|\S{{4,}} \S{{4,}})$"))
        .join(uses, on=["branch", "key"])
        .with_columns(cue=parts[0], key=parts[1], text=parts[1], whole="uses")
        .drop("uses")
        .join(uses, on=["branch", "key"])
        .filter(pl.col("whole") >= CLIPPING_SHARE * pl.col("uses"))
        .filter(pl.col("whole") >= CLIPPING_USES, ~pl.col("cue").str.contains(QUALIFIER))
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
