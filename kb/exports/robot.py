"""A ROBOT template of the accepted changes: http://robot.obolibrary.org/template"""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

from kb.exports.additions import citation
from kb.exports.output import Output
from kb.exports.selection import Selection, prefixes_in
from kb.prefixes import STANDARD
from kb.progress import log
from kb.rdf import PART_OF
from kb.schema.ontology import SCOPES

ALWAYS_WRITTEN = ("ID", "Name", "Parent")
LINKS = {"is_a": ("Parent", "SC %"), "part_of": ("Part of", f"SC {PART_OF} some %")}
# A template that starts with > annotates the axiom to its left.
CITED = ">A oboInOwl:hasDbXref SPLIT=|"

kind, relation, orcid = pl.col("kind"), pl.col("relation"), pl.col("contributor")
sources = pl.col("documents").list.eval(citation(pl.element()).str.replace_all(r"\|", "%7C"))
sentences = pl.col("sentences").list.eval(pl.element().str.replace_all(r"\|", "/"))


class Column(NamedTuple):
    heading: str
    template: str
    value: pl.Expr
    where: pl.Expr  # the changes for which it is filled


def write(selection: Selection, output: Output) -> None:
    changes = selection.changes
    columns = list(_columns(sorted({"is_a", *changes.filter(kind != "synonym")["relation"]})))
    rows = changes.select(pl.when(c.where).then(c.value).alias(c.heading) for c in columns)
    templates = pl.DataFrame({column.heading: column.template for column in columns})
    used = [cells.name for cells in rows if (cells != "").any() or cells.name in ALWAYS_WRITTEN]
    output.write_sheet(pl.concat([templates, rows]).select(used))
    if rows.select(pl.any_horizontal(pl.all().str.contains(r"^[=+\-@]")).any()).item():
        log.warning(
            "A cell that a spreadsheet would run starts with an added apostrophe. "
            "Remove it before ROBOT reads it."
        )
    log.info("Build it with: %s", _command(selection, output.path))


def _columns(relations: list[str]) -> Iterator[Column]:
    is_new, name, definition = kind == "term", pl.col("name"), pl.col("definition")
    yield Column("ID", "ID", pl.col("term"), pl.lit(True))
    yield Column("Name", "LABEL", name, is_new)
    # Ids, because a name with a quotation mark cannot be written in a class expression.
    parents = pl.col("parents").list.join("|")
    for link in relations:
        other = f"AI {link}" if link.startswith("skos:") else f"SC {link} some %"
        heading, template = LINKS.get(link, (link, other))
        yield Column(heading, f"{template} SPLIT=|", parents, relation == link)
        yield from _axiom_credit(heading, (kind == "edge") & (relation == link))
    yield Column("Definition", "A IAO:0000115", definition, is_new)
    yield Column("Definition source", CITED, sources.list.join("|"), definition.is_not_null())
    for scope in SCOPES:
        heading = f"{scope.title()} synonym"
        has_scope = (kind == "synonym") & (pl.col("scope") == scope)
        yield Column(heading, f"A oboInOwl:has{scope.title()}Synonym", name, has_scope)
        yield from _axiom_credit(heading, has_scope)
    yield Column("Source", "A dc:source SPLIT=|", sources.list.join("|"), is_new)
    yield from _credit(is_new)


def _credit(where: pl.Expr) -> Iterator[Column]:
    yield Column("Contributor", "AI dc:contributor", orcid, where)
    yield Column("Reviewer", "A dc:contributor", pl.col("reviewer"), where & orcid.is_null())
    yield Column("Date", "AT dc:date^^xsd:dateTime", pl.col("decided_at"), where)
    yield Column("Sentences", "A IAO:0000112 SPLIT=|", sentences.list.join("|"), where)


def _axiom_credit(heading: str, where: pl.Expr) -> Iterator[Column]:
    yield Column(f"{heading} source", CITED, sources.list.join("|"), where)
    for title, template, value, filled in _credit(where):
        yield Column(f"{heading} {title.lower()}", f">{template}", value, filled)


def _command(selection: Selection, template: Path) -> str:
    changes = selection.changes
    ids = pl.concat([changes["term"], changes["parents"].explode(), changes["relation"]])
    words = ["robot", "template"]
    for prefix in sorted(prefixes_in(ids) - set(STANDARD)):
        words += ["--prefix", f"{prefix}: {selection.namespace(prefix)}"]
    return shlex.join([*words, "--template", str(template), "--output", "changes.owl"])
