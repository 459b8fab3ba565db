"""KGX: a graph as nodes.tsv and edges.tsv, in the terms of the Biolink Model."""

import re
from itertools import starmap

import polars as pl

from kb import rdf
from kb.exports.additions import CONFIDENCE, SOURCE, citation
from kb.exports.output import Output, one_line
from kb.exports.selection import Selection
from kb.rdf import OWL, TYPE, end, predicate, subject
from kb.schema.ontology import MERGE

RELATIONS = {
    rdf.SUBCLASS: "rdfs:subClassOf",
    TYPE: "rdf:type",
    rdf.REPLACED_BY: "IAO:0100001",
    rdf.SKOS + "related": "skos:related",
}
# Any other relation is biolink:related_to, with its own id in the column `relation`.
PREDICATES = {
    "rdfs:subClassOf": "biolink:subclass_of",
    "rdf:type": "biolink:member_of",
    rdf.PART_OF: "biolink:part_of",
    "BFO:0000051": "biolink:has_part",
}
# A node's columns, by the predicates that fill them. In a list, a bar parts the values.
SINGLE_COLUMNS = {
    "name": rdf.LABEL,
    "description": rdf.DEFINITION,
    "deprecated": rdf.DEPRECATED,
    "confidence": CONFIDENCE,
}
LIST_COLUMNS = {
    "synonym": list(rdf.SYNONYMS.values()),
    **{f"{scope}_synonym": [iri] for scope, iri in rdf.SYNONYMS.items()},
    "xref": [rdf.XREF],
    "publications": [SOURCE],
}
# Programs read these files, so a name such as "-1 frameshift" stays as it is. Only a cell that
# could make a spreadsheet run something (a formula, a signed call or a DDE link) is marked as text.
FORMULA = r"""^[\s"]*([=@]|[+-].*([A-Za-z]\d*\(|\|.*!))"""


def write(selection: Selection, output: Output) -> None:
    stem = re.sub(r"(?i)([._-]?(nodes|edges))?\.tsv$", "", output.path.name)
    files = [
        output.open(output.path.with_name(f"{stem}_{part}.tsv".lstrip("_")))
        for part in ("nodes", "edges")
    ]
    accepted = selection.changes.filter(kind="term")["term"]

    def put(rows: pl.DataFrame, *, header: bool) -> None:
        for file, table in zip(files, (_nodes(rows), _edges(rows, accepted)), strict=True):
            cells, text = one_line(table), pl.col(pl.String)
            formulas = cells.select(text.str.contains(FORMULA).sum()).row(0)
            output.lost["text that looks like a formula (written after ')"] += sum(formulas)
            cells = cells.with_columns(text.str.replace(FORMULA, "'${0}"))
            file.write(cells.write_csv(separator="\t", quote_style="never", include_header=header))

    put(selection.additions.clear(), header=True)
    for rows in selection.batches():
        texts = rows.filter(predicate.is_in([*rdf.SYNONYMS.values(), rdf.XREF]))["object"]
        barred = texts.str.contains("|", literal=True).sum()
        output.lost["bar inside a name or xref (written as ¦)"] += int(barred)
        put(rows, header=False)
    output.lost += selection.skipped(selection.ontologies)


def _nodes(rows: pl.DataFrame) -> pl.DataFrame:
    def single(name: str, iri: str) -> pl.DataFrame:
        values = rows.filter(predicate == iri).select(subject.alias("id"), end.alias(name))
        return values.unique("id", keep="first")

    def listed(name: str, iris: list[str]) -> pl.DataFrame:
        values = rows.filter(predicate.is_in(iris))
        values = values.select(id=subject, value=end.str.replace_all(r"\|", "¦"))
        joined = pl.col("value").str.join("|").alias(name)
        return values.unique(maintain_order=True).group_by("id").agg(joined)

    columns = [*starmap(single, SINGLE_COLUMNS.items()), *starmap(listed, LIST_COLUMNS.items())]
    declared = rows.filter(predicate == TYPE, end.is_in([OWL + "Class", OWL + "NamedIndividual"]))
    nodes = declared.select(
        id=subject, category=pl.lit("biolink:NamedThing"), provided_by="ontology"
    )
    for values in columns:
        nodes = nodes.join(values, on="id", how="left", maintain_order="left")
    return nodes


def _edges(rows: pl.DataFrame, accepted: pl.Series) -> pl.DataFrame:
    links = rows.filter(
        pl.col("datatype").is_null(),
        ~end.str.starts_with(OWL),
        predicate.is_in(list(RELATIONS)) | (pl.col("ontology") == MERGE),
    )
    relation = pl.col("via").fill_null(predicate.replace(RELATIONS))
    is_learned = (pl.col("ontology") == MERGE) & (predicate != rdf.SUBCLASS)
    note = pl.element().struct
    cited = pl.col("notes").list.eval(citation(note["object"]).filter(note["predicate"] == SOURCE))
    is_accepted = subject.is_in(accepted.implode()) | pl.col("notes").is_not_null()
    return links.select(
        id=pl.format("{}-{}-{}", subject, relation, end),
        subject=subject,
        predicate=relation.replace_strict(PREDICATES, default="biolink:related_to"),
        object=end,
        relation=relation,
        knowledge_level=pl.when(is_learned)
        .then(pl.lit("prediction"))
        .otherwise(pl.lit("knowledge_assertion")),
        agent_type=pl.when(is_learned)
        .then(pl.lit("text_mining_agent"))
        .when(is_accepted)
        .then(pl.lit("manual_validation_of_automated_agent"))
        .when(pl.col("ontology") == MERGE)
        .then(pl.lit("automated_agent"))
        .otherwise(pl.lit("manual_agent")),
        primary_knowledge_source="infores:" + pl.col("ontology").str.to_lowercase(),
        publications=cited.list.join("|"),
    )
