"""A table of id, name and parent, as CSV, TSV or a workbook."""

import re
from pathlib import Path

import polars as pl

from kb.errors import InputError
from kb.prefixes import RADLEX
from loaders.files import plain_name
from loaders.ontologies.statements import Statements, counted
from loaders.tables import read_table

REQUIRED = {
    "id": ("term id", "class id", "concept id", "identifier", "curie", "iri", "rid", "code"),
    "name": ("label", "preferred label", "preferred name", "term name", "term"),
    "parent": ("parents", "parent id", "parent ids", "parent rid", "parent code", "is a"),
}
OPTIONAL = {"synonyms": ("synonym",), "definition": ("definitions",), "obsolete": ()}
# Spreadsheets mark a root with a dash or a word for nothing.
NO_PARENT = r"(?i)^(-+|0|none|null|n/?a|nan)$"
ITEM = pl.col("item")


def read_term_table(path: Path) -> Statements:
    try:
        rows = read_table(path, REQUIRED, OPTIONAL)
    except InputError as error:
        if error.place or not error.cause.startswith("no row"):
            raise
        cause = "this is not OBO, OWL, SKOS, OBO Graphs or a table headed id, name and parent"
        raise InputError(path, cause) from error
    # Without a name, a row may be a note below the table, a total, or a heading inside it.
    is_link = pl.col("parent").is_not_null() & pl.col("id").str.contains(r"[\d:]")
    is_term = pl.col("id").is_not_null() & (pl.col("name").is_not_null() | is_link)
    warnings = counted("skipped a row that lacks an id or a name", rows.filter(~is_term)["line"])
    rows = rows.filter(is_term)
    if rows.is_empty():
        raise InputError(path, "the table has no terms")
    stem = re.sub(r"\W+", "_", plain_name(path).stem)

    def curie(text: pl.Expr) -> pl.Expr:
        return (
            pl.when(text.str.contains(":"))
            .then(text)
            .when(text.str.contains(r"^RID\d+$"))
            .then(RADLEX + text)
            .otherwise(f"{stem}:" + text)
        )

    def field(name: str, table: pl.DataFrame, column: str) -> pl.DataFrame:
        return table.select(subject=curie(pl.col("id")), field=pl.lit(name), value=column)

    parents = _parents(rows)
    is_unknown = ~ITEM.is_in(rows["id"].implode()) & ~ITEM.str.contains(":")
    warnings += counted("a parent is not in the table", parents.filter(is_unknown)["line"])

    obsolete = rows.filter(pl.col("obsolete").str.contains(r"(?i)^(true|yes|1)$"))
    values = [
        field("term", rows, "id"),
        field("label", rows, "name"),
        field("exact", _each(rows, "synonyms"), "item"),
        field("definition", rows, "definition"),
        field("obsolete", obsolete, "obsolete"),
    ]
    links = parents.select(
        subject=curie(pl.col("id")), relation=pl.lit("is_a"), object=curie(ITEM), implied=False
    )
    return Statements("table", pl.concat(values).drop_nulls(), links, warnings=warnings)


def _each(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    """A row of `id`, `line` and `item` for each of the values that a column parts with bars."""
    items = rows.select("id", "line", item=pl.col(column).str.split("|")).explode("item")
    return items.with_columns(ITEM.str.strip_chars()).filter(ITEM != "")


def _parents(rows: pl.DataFrame) -> pl.DataFrame:
    """A parent is given by its id or, if no id is written like that, by its name."""
    ids = rows["id"].implode()
    is_id = ITEM.is_in(ids)
    named = rows.unique(["id", "name"]).filter(pl.col("name").is_unique()).drop_nulls("name")
    # pandas writes a column of numbers with a gap in it as "7.0".
    whole = ITEM.str.normalize("NFKC").str.strip_suffix(".0")
    by_name = ITEM.replace(named["name"], named["id"])
    as_id = pl.when(whole.is_in(ids)).then(whole).otherwise(by_name)
    parents = _each(rows, "parent").with_columns(pl.when(is_id).then(ITEM).otherwise(as_id))
    several = ITEM.str.contains(r"^[^\s,;]+(\s*[,;]\s*[^\s,;]+)+$") & ~is_id
    parts = pl.when(several).then(ITEM.str.extract_all(r"[^\s,;]+")).otherwise(pl.concat_list(ITEM))
    parents = parents.with_columns(item=parts).explode("item")
    return parents.filter(is_id | ~ITEM.str.contains(NO_PARENT))
