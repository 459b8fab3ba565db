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


def read_term_table(path: Path) -> Statements:
    try:
        rows = read_table(path, REQUIRED, OPTIONAL)
    except InputError as error:
        if error.place or not error.cause.startswith("no row"):
            raise
        cause = "this is not OBO, OWL, SKOS, OBO Graphs or a table headed id, name and parent"
        raise InputError(path, cause) from error
    # A row with one cell is a note below the table, or a heading inside it.
    is_term = pl.col("id").is_not_null() & pl.coalesce("name", "parent").is_not_null()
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

    def each(column: str) -> pl.DataFrame:
        items = rows.select("id", "line", item=pl.col(column).str.split("|")).explode("item")
        return items.with_columns(pl.col("item").str.strip_chars()).filter(pl.col("item") != "")

    def field(name: str, table: pl.DataFrame, column: str) -> pl.DataFrame:
        return table.select(subject=curie(pl.col("id")), field=pl.lit(name), value=column)

    # A parent is given by its id or, if no id is written like that, by its name.
    item = pl.col("item")
    named = rows.unique(["id", "name"]).filter(pl.col("name").is_unique()).drop_nulls("name")
    is_id = item.is_in(rows["id"].implode())
    parents = each("parent").with_columns(
        pl.when(is_id).then(item).otherwise(item.replace(named["name"], named["id"]))
    )
    several = item.str.contains(r"^[^\s,;]+(\s*[,;]\s*[^\s,;]+)+$") & ~is_id
    parts = pl.when(several).then(item.str.extract_all(r"[^\s,;]+")).otherwise(pl.concat_list(item))
    parents = parents.with_columns(item=parts).explode("item")
    # Spreadsheets mark a root with a dash or a word for nothing.
    parents = parents.filter(is_id | ~item.str.contains(r"(?i)^(-+|0|none|null|n/?a|nan)$"))
    unknown = parents.filter(~is_id, ~item.str.contains(":"))
    warnings += counted("a parent is not in the table", unknown["line"])
    obsolete = rows.filter(pl.col("obsolete").str.contains(r"(?i)^(true|yes|1)$"))
    values = [
        field("term", rows, "id"),
        field("label", rows, "name"),
        field("exact", each("synonyms"), "item"),
        field("definition", rows, "definition"),
        field("obsolete", obsolete, "obsolete"),
    ]
    links = parents.select(
        subject=curie(pl.col("id")), relation=pl.lit("is_a"), object=curie(item), implied=False
    )
    return Statements("table", pl.concat(values).drop_nulls(), links, warnings=warnings)
