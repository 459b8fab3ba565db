"""Axioms as the stanzas of an OBO file."""

from collections.abc import Mapping

import polars as pl

from kb import rdf
from kb.rdf import OWL, TYPE, end, predicate

# The order of the OBO 1.4 serialisation conventions.
TAG_ORDER = (
    "id is_anonymous name namespace alt_id def comment subset synonym xref builtin property_value "
    "instance_of is_a intersection_of union_of equivalent_to disjoint_from relationship "
    "created_by creation_date is_obsolete replaced_by consider"
).split()
TAGS = {
    rdf.LABEL: "name",
    rdf.NAMESPACE: "namespace",
    rdf.DEFINITION: "def",
    rdf.XREF: "xref",
    rdf.SUBCLASS: "is_a",
    rdf.DEPRECATED: "is_obsolete",
    rdf.REPLACED_BY: "replaced_by",
    TYPE: "instance_of",
} | dict.fromkeys(rdf.SYNONYMS.values(), "synonym")
KINDS = {
    OWL + "Class": "Term",
    OWL + "NamedIndividual": "Instance",
    OWL + "ObjectProperty": "Typedef",
}

via, tag = pl.col("via"), pl.col("tag")


def _escaped(text: pl.Expr, marks: str) -> pl.Expr:
    escapes = {"\n": "\\n", "\r": "\\n", "\t": "\\t"} | {mark: "\\" + mark for mark in "\\" + marks}
    return text.str.replace_many(escapes)


def _quoted(text: pl.Expr) -> pl.Expr:
    return '"' + _escaped(text, '"') + '"'


def _escaped_id(text: pl.Expr) -> pl.Expr:
    """Strict readers take an id that starts like a URL only if it is a valid one."""
    is_url = text.str.contains(r"^[A-Za-z]+://[\w./#?=&%:~+@;-]+$")
    escaped = _escaped(text, ' ,"!{}[]').str.replace("://", "\\://", literal=True)
    return pl.when(is_url).then(text).otherwise(escaped)


def _line(spelling: Mapping[str, str]) -> pl.Expr:
    """An axiom as a clause, given its `tag` and the `label` of its object."""

    def named(ids: pl.Expr) -> pl.Expr:
        return _escaped_id(ids.replace(spelling))

    def notes(keep: pl.Expr, text: pl.Expr) -> pl.Expr:
        kept = text.filter(keep & field["object"].is_not_null())
        return pl.col("notes").list.eval(kept).list.join(", ").fill_null("")

    field = pl.element().struct
    sources = "[" + notes(field["predicate"] == rdf.XREF, _escaped_id(field["object"])) + "]"
    key = field["predicate"].str.extract(r"([^/#:]*)$").replace({"IAO_0000112": "example"})
    qualifiers = notes(field["predicate"] != rdf.XREF, key + "=" + _quoted(field["object"]))
    scope = predicate.replace({iri: scope.upper() for scope, iri in rdf.SYNONYMS.items()})
    datatype = "xsd:" + pl.col("datatype").str.strip_prefix(rdf.XSD)
    setting = (_quoted(end) + " " + datatype).fill_null(named(end))
    value = (
        pl.when(tag == "def")
        .then(_quoted(end) + " " + sources)
        .when(tag == "synonym")
        .then(_quoted(end) + " " + scope + " " + sources)
        .when(tag == "name")
        .then(_escaped(end, "!{"))
        .when(tag == "relationship")
        .then(named(via) + " " + named(end))
        .when(tag == "property_value")
        .then(named(predicate) + " " + setting)
        .otherwise(named(end))
    )
    is_link = tag.is_in(["is_a", "relationship", "instance_of"])
    return pl.concat_str(
        tag + ": " + value,
        pl.when(qualifiers != "").then("{" + qualifiers + "}"),
        pl.when(is_link).then("! " + pl.col("label").str.replace_all(r"\s+", " ")),
        separator=" ",
        ignore_nulls=True,
    )


def clauses(rows: pl.DataFrame, labels: pl.DataFrame, spelling: Mapping[str, str]) -> pl.DataFrame:
    """Each stanza's `subject`, `kind` and `lines`, sorted. `spelling` is a file's own for an id."""
    is_kind = (predicate == TYPE) & end.is_in(list(KINDS))
    known = predicate.replace_strict(TAGS, default="property_value")
    labels = labels.filter(end.is_in(rows["object"].implode()))
    rows = rows.join(labels, on="object", how="left").with_columns(
        tag=pl.when(via.is_null()).then(known).otherwise(pl.lit("relationship"))
    )
    rows = rows.select(
        "subject",
        kind=pl.when(is_kind).then(end).replace(KINDS),
        order=tag.replace_strict(TAG_ORDER, range(len(TAG_ORDER))),
        line=pl.when(~is_kind).then(_line(spelling)),
    )
    return (
        rows.sort("subject", "order", "line")
        .group_by("subject", maintain_order=True)
        .agg(kind=pl.col("kind").max(), lines=pl.col("line").drop_nulls())
        .with_columns(
            _escaped_id(pl.col("subject").replace(spelling)), pl.col("kind").fill_null("Term")
        )
    )


def stanza_texts(stanzas: pl.DataFrame) -> pl.Series:
    lines = pl.concat_list("id: " + pl.col("subject"), "lines").list.join("\n")
    return stanzas.select(pl.format("[{}]\n{}\n\n", "kind", lines)).to_series()


def typedef(relation: str) -> str:
    if relation == "part_of":
        return (
            f"[Typedef]\nid: part_of\nname: part of\nxref: {rdf.PART_OF}\nis_transitive: true\n\n"
        )
    return f"[Typedef]\nid: {relation}\n\n"
