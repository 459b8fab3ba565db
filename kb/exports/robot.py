"""A ROBOT template of the accepted changes: http://robot.obolibrary.org/template"""

import shlex

import polars as pl

from kb.exports.additions import citation
from kb.exports.output import Output
from kb.exports.selection import Selection
from kb.prefixes import OBO, STANDARD, prefix_of
from kb.progress import log
from kb.rdf import PART_OF, SYNONYMS

kind, relation = pl.col("kind"), pl.col("relation")


def write(selection: Selection, output: Output) -> None:
    changes = selection.changes
    is_new, name = kind == "term", pl.col("name")
    # Ids, because a name with a quotation mark cannot be written in a class expression.
    parents = pl.col("parents").list.join("|")
    sources = (
        pl.col("documents")
        .list.eval(citation(pl.element()).str.replace_all(r"\|", "%7C"))
        .list.join("|")
    )
    orcid = pl.col("contributor")
    credit = {
        "Contributor": ("AI dc:contributor", orcid),
        "Reviewer": ("A dc:contributor", pl.when(orcid.is_null()).then("reviewer")),
        "Date": ("AT dc:date^^xsd:dateTime", pl.col("decided_at")),
        "Sentences": (
            "A IAO:0000112 SPLIT=|",
            pl.col("sentences").list.eval(pl.element().str.replace_all(r"\|", "/")).list.join("|"),
        ),
    }
    columns: dict[str, tuple[str, pl.Expr]] = {}

    def add(heading: str, template: str, value: pl.Expr, where: pl.Expr) -> None:
        columns[heading] = template, pl.when(where).then(value)

    def add_credit(heading: str, where: pl.Expr) -> None:
        """A template that starts with > annotates the axiom to its left."""
        add(f"{heading} source", ">A oboInOwl:hasDbXref SPLIT=|", sources, where)
        for title, (template, value) in credit.items():
            add(f"{heading} {title.lower()}", ">" + template, value, where)

    add("Name", "LABEL", name, is_new)
    for link in sorted({"is_a", *changes.filter(kind != "synonym")["relation"]}):
        heading = {"is_a": "Parent", "part_of": "Part of"}.get(link, link)
        template = {"is_a": "SC %", "part_of": f"SC {PART_OF} some %"}.get(
            link, f"SC {link} some %"
        )
        template = f"AI {link}" if link.startswith("skos:") else template
        add(heading, f"{template} SPLIT=|", parents, relation == link)
        add_credit(heading, (kind == "edge") & (relation == link))
    add("Definition", "A IAO:0000115", pl.col("definition"), is_new)
    add(
        "Definition source",
        ">A oboInOwl:hasDbXref SPLIT=|",
        sources,
        pl.col("definition").is_not_null(),
    )
    for scope in SYNONYMS:
        heading, has_scope = (
            f"{scope.title()} synonym",
            (kind == "synonym") & (pl.col("scope") == scope),
        )
        add(heading, f"A oboInOwl:has{scope.title()}Synonym", name, has_scope)
        add_credit(heading, has_scope)
    add("Source", "A dc:source SPLIT=|", sources, is_new)
    for title, (template, value) in credit.items():
        add(title, template, value, is_new)

    rows = changes.select(ID="term", **{heading: value for heading, (_, value) in columns.items()})
    used = [
        column.name
        for column in rows
        if (column != "").any() or column.name in ("ID", "Name", "Parent")
    ]
    templates = pl.DataFrame(
        {"ID": "ID"} | {heading: template for heading, (template, _) in columns.items()}
    )
    output.write_sheet(pl.concat([templates, rows]).select(used))
    if rows.select(pl.any_horizontal(pl.all().str.contains(r"^[=+\-@]")).any()).item():
        log.warning(
            "A cell that a spreadsheet would run starts with an added apostrophe. "
            "Remove it before ROBOT reads it."
        )
    ids = pl.concat([changes["term"], changes["parents"].explode(), changes["relation"]]).to_frame(
        "id"
    )
    prefixes = sorted(
        set(ids.select(prefix_of(pl.col("id")).drop_nulls()).to_series()) - set(STANDARD)
    )
    flags = [
        word
        for name in prefixes
        for word in ("--prefix", f"{name}: {selection.prefixes.get(name, f'{OBO}{name}_')}")
    ]
    log.info(
        "Build it with: %s",
        shlex.join(
            ["robot", "template", *flags, "--template", str(output.path), "--output", "changes.owl"]
        ),
    )
