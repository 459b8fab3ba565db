"""The NCBI taxonomy dump, with the ids and synonym scopes of the NCBITaxon ontology."""

from pathlib import Path

import polars as pl

from kb.errors import InputError
from kb.schema.ontology import OWN_TERMS, Ontology
from loaders.files import plain_name
from loaders.ontologies.statements import counted
from loaders.ontologies.text import as_utf8, read_bytes

PREFIX = "NCBITaxon"
FILES = ("nodes.dmp", "names.dmp", "merged.dmp")
# Any other class of name is a related synonym.
SCOPES = {
    "scientific name": "label",
    "equivalent name": "exact",
    "common name": "exact",
    "genbank common name": "exact",
    "acronym": "broad",
    "genbank acronym": "broad",
}
NOT_NAMES = ["authority", "includes", "type material"]


def dump_files(folder: Path) -> dict[str, Path]:
    found = {plain_name(path).name.lower(): path for path in sorted(folder.iterdir(), reverse=True)}
    return {name: found[name] for name in FILES if name in found}


def read_taxdump(folder: Path) -> Ontology:
    files = dump_files(folder)
    for name in ("nodes.dmp", "names.dmp"):
        if name not in files:
            raise InputError(
                folder, f"a taxdump needs {name}. Otherwise name a file, not a folder."
            )
    warnings: list[str] = []
    nodes = _rows(files["nodes.dmp"], {"id": 0, "parent": 1, "rank": 2}, warnings)
    nodes = nodes.unique("id", keep="first", maintain_order=True)
    names = _rows(files["names.dmp"], {"id": 0, "text": 1, "kind": 3}, warnings)
    merged = nodes.select("id", "parent").clear()
    if "merged.dmp" in files:
        merged = _rows(files["merged.dmp"], {"id": 0, "parent": 1}, warnings)
        merged = merged.unique("id", maintain_order=True).join(nodes, on="id", how="anti")

    names = names.filter(~pl.col("kind").is_in(NOT_NAMES)).select(
        "id", "text", scope=pl.col("kind").replace_strict(SCOPES, default="related")
    )
    labels = names.filter(scope="label").unique("id", keep="first").select("id", name="text")
    taxa = nodes.join(labels, on="id", how="left", maintain_order="left")
    # A file cut at the end of a line shows only in what the other file still mentions.
    if taxa["name"].null_count() > taxa.height / 100 + 1:
        cause = f"the file is cut short: {taxa['name'].null_count():,} taxa have no name"
        raise InputError(files["names.dmp"], cause)
    if (lost := nodes.join(nodes, left_on="parent", right_on="id", how="anti")).height:
        if labels.height > nodes.height:
            cause = f"the file is cut short: taxon {lost['parent'][0]} is missing"
            raise InputError(files["nodes.dmp"], cause)
        warnings.append(f"{lost.height:,} taxa have a parent that is not in nodes.dmp")

    terms = pl.concat(
        [taxa.with_columns(obsolete=False), merged.with_columns(obsolete=True)], how="diagonal"
    )
    edges = terms.filter(pl.col("id") != pl.col("parent")).select(
        subject=_curie("id"),
        relation=pl.when("obsolete").then(pl.lit("replaced_by")).otherwise(pl.lit("is_a")),
        object=_curie("parent"),
    )
    terms = terms.with_columns(
        id=_curie("id"), definition=None, namespace=pl.lit("ncbi_taxonomy"), xrefs=[]
    )
    names = names.join(nodes, on="id", how="semi").unique(maintain_order=True)
    names = names.select(term=_curie("id"), text="text", scope="scope")
    return Ontology(PREFIX, "", "taxdump", OWN_TERMS.conform(terms), names, edges, {}, warnings)


def _curie(column: str) -> pl.Expr:
    return f"{PREFIX}:" + pl.col(column).cast(pl.String)


def _rows(path: Path, places: dict[str, int], warnings: list[str]) -> pl.DataFrame:
    data = as_utf8(read_bytes(path), path)
    if data[:100].strip() and not data[-100:].rstrip().endswith(b"|"):
        raise InputError(path, "the file is cut short", "last line")
    # Fields end in a tab and a bar, so with tabs as separators every other column is a bar.
    rows = pl.read_csv(
        data,
        has_header=False,
        separator="\t",
        quote_char=None,
        schema={str(place): pl.String for place in range(2 * max(places.values()) + 1)},
        truncate_ragged_lines=True,
        extra_columns="ignore",
        missing_columns="insert",
        raise_if_empty=False,
    ).select(pl.col(str(2 * place)).alias(name) for name, place in places.items())
    rows = rows.with_row_index("line", offset=1).filter(pl.col("id").str.strip_chars() != "")
    numbers = [name for name in ("id", "parent") if name in places]
    rows = rows.with_columns(pl.col(numbers).str.strip_chars().cast(pl.UInt32, strict=False))
    messy = rows.filter(pl.any_horizontal(pl.all().is_null()))["line"]
    if len(messy) > rows.height / 2:
        raise InputError(path, "fields are not parted by tab, bar, tab", f"line {messy[0]}")
    warnings += counted(f"skipped an incomplete row of {path.name}", messy)
    return rows.drop_nulls().drop("line")
