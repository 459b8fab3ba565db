"""OWL axioms as rows, and the triples that stand for them.

The mapping is at https://www.w3.org/TR/owl2-mapping-to-rdf/
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import polars as pl

from kb.prefixes import expand
from kb.rdf import OWL, RDF, RDFS, STRING, TRIPLE, TYPE, end, predicate, subject

NOTES = pl.List(pl.Struct(dict.fromkeys(["predicate", "object", "datatype"], pl.String)))
# Ids may be CURIEs. The object is a literal if it has a datatype.
AXIOM: dict[str, Any] = {
    "subject": pl.String,
    "predicate": pl.String,
    "object": pl.String,
    "datatype": pl.String,
    "via": pl.String,  # the object is `via some object`
    "group": pl.String,  # the objects of one group make one list, as of an intersection
    "notes": NOTES,  # annotations of the axiom itself
}
SUBJECTS_PER_BATCH = 10_000
Column = str | pl.Expr | None


def axioms(
    rows: pl.DataFrame, predicate: Column, object: Column, *, keep: str = "", **more: Column
) -> pl.DataFrame:
    """One axiom for each row with an object. A string is a constant, not a column's name.

    `keep` names a further column of `rows` to carry along.
    """
    given = {"subject": subject, "predicate": predicate, "object": object, **more}
    columns = {name: _expression(given.get(name), kind) for name, kind in AXIOM.items()}
    return rows.with_columns(**columns).select(*AXIOM, *filter(None, [keep])).drop_nulls("object")


def note(predicate: str | pl.Expr, value: pl.Expr, datatype: Column = STRING) -> pl.Expr:
    """An annotation of an axiom, as an item of its `notes`."""
    return pl.struct(predicate=_expression(predicate), object=value, datatype=_expression(datatype))


def _expression(value: Column, kind: Any = pl.String) -> pl.Expr:
    return (value if isinstance(value, pl.Expr) else pl.lit(value)).cast(kind)


def by_subject(tables: list[pl.DataFrame]) -> Iterator[list[pl.DataFrame]]:
    """Slices of the tables, sorted in place, that hold the same subjects: this bounds memory."""
    for number in range(len(tables)):
        tables[number] = tables[number].sort("subject", maintain_order=True)
    subjects = pl.concat(table["subject"].unique() for table in tables).unique().sort()
    starts = subjects.gather_every(SUBJECTS_PER_BATCH)
    bounds = [[*table["subject"].search_sorted(starts, "left"), len(table)] for table in tables]
    for batch in range(len(starts)):
        yield [
            table[ends[batch] : ends[batch + 1]] for table, ends in zip(tables, bounds, strict=True)
        ]


def to_triples(
    batches: Iterable[pl.DataFrame], prefixes: Mapping[str, str], *, base: str
) -> Iterator[pl.DataFrame]:
    """Each batch's triples, then declarations of the properties that were used undeclared."""
    kinds: dict[str, str] = {}
    declared: set[str] = set()
    for rows in batches:
        triples = _batch_triples(rows, prefixes, base)
        declared.update(triples.filter(predicate == TYPE, end.str.ends_with("Property"))["subject"])
        relations = triples.filter(predicate == OWL + "onProperty")["object"].unique()
        kinds = dict.fromkeys(triples["predicate"].unique(), OWL + "AnnotationProperty") | kinds
        kinds |= dict.fromkeys(relations, OWL + "ObjectProperty")
        yield triples
    yield pl.DataFrame(
        [
            (name, TYPE, kind, None, None)
            for name, kind in kinds.items()
            if name not in declared and not name.startswith((RDF, RDFS, OWL))
        ],
        schema=TRIPLE,
        orient="row",
    )


def _batch_triples(rows: pl.DataFrame, prefixes: Mapping[str, str], base: str) -> pl.DataFrame:
    rows = _with_iris(rows, ["subject", "predicate", "via"], prefixes, base).with_row_index(
        "number"
    )
    noted = rows.filter(pl.col("notes").list.len() > 0, pl.col("group").is_null())
    noted = noted.with_columns(node=_blank("a"))
    notes = noted.select("notes", subject="node").explode("notes").unnest("notes")
    notes = _with_iris(notes.drop_nulls("object"), ["predicate"], prefixes, base)
    # An annotated axiom repeats its restriction.
    (rows, restrictions), (noted, repeated) = _restricted(rows, "r"), _restricted(noted, "t")
    node = pl.col("node")
    return pl.concat(
        [
            _triples(rows.filter(pl.col("group").is_null()), subject, predicate, end, literal=True),
            *restrictions,
            *repeated,
            *_lists(rows.drop_nulls("group")),
            _triples(noted, node, TYPE, OWL + "Axiom"),
            _triples(noted, node, OWL + "annotatedSource", subject),
            _triples(noted, node, OWL + "annotatedProperty", predicate),
            _triples(noted, node, OWL + "annotatedTarget", end, literal=True),
            _triples(notes, subject, predicate, end, literal=True),
        ]
    )


def _with_iris(
    rows: pl.DataFrame, columns: list[str], prefixes: Mapping[str, str], base: str
) -> pl.DataFrame:
    """Expand the CURIEs in `columns`, in the datatypes and in the objects that are no literals."""
    is_id = pl.col("datatype").is_null()
    ids = [*(rows[name] for name in columns), rows.filter(is_id)["object"], rows["datatype"]]
    short = pl.concat(part.unique() for part in ids).unique().drop_nulls().to_frame("id")
    full = short.select(expand(pl.col("id"), prefixes, base=base)).to_series()
    return rows.with_columns(
        pl.col(*columns, "datatype").replace(short["id"], full),
        object=pl.when(is_id).then(end.replace(short["id"], full)).otherwise(end),
    )


def sharing_restrictions(triples: pl.DataFrame) -> pl.DataFrame:
    """Annotations point at the axiom's own restriction, not at a copy.

    OWLAPI reads both forms; horned-owl reads only this one.
    """
    own = pl.when(pl.col("datatype").is_null()).then(end.str.replace("^_:t", "_:r")).otherwise(end)
    return triples.filter(~subject.str.starts_with("_:t")).with_columns(object=own)


def _blank(letter: str) -> pl.Expr:
    """A row's node: a for its axiom, r its restriction, t a copy of that, l a list, c a class."""
    return f"_:{letter}" + pl.col("number").cast(pl.String)


def _triples(rows: pl.DataFrame, *parts: str | pl.Expr, literal: bool = False) -> pl.DataFrame:
    values = [*parts, pl.col("datatype") if literal else None, None]
    return rows.with_columns(
        _expression(value).alias(name) for name, value in zip(TRIPLE, values, strict=True)
    ).select(list(TRIPLE))


def _restricted(rows: pl.DataFrame, letter: str) -> tuple[pl.DataFrame, list[pl.DataFrame]]:
    """The rows with a blank node for each `via some object`, and the triples of those nodes."""
    some, node = rows.drop_nulls("via"), _blank(letter)
    return rows.with_columns(object=pl.when(pl.col("via").is_null()).then(end).otherwise(node)), [
        _triples(some, node, TYPE, OWL + "Restriction"),
        _triples(some, node, OWL + "onProperty", pl.col("via")),
        _triples(some, node, OWL + "someValuesFrom", end),
    ]


def _lists(members: pl.DataFrame) -> list[pl.DataFrame]:
    cell, key = _blank("l"), ["subject", "predicate", "group"]
    members = members.filter(pl.len().over(key) > 1)  # OWL has no list of one
    members = members.with_columns(rest=cell.shift(-1).over(key).fill_null(RDF + "nil"))
    heads = members.unique(key, keep="first")
    is_chain = predicate == OWL + "propertyChainAxiom"
    classes, whole = heads.filter(~is_chain), _blank("c")
    return [
        _triples(members, cell, RDF + "first", end),
        _triples(members, cell, RDF + "rest", pl.col("rest")),
        _triples(heads.filter(is_chain), subject, predicate, cell),
        _triples(classes, subject, OWL + "equivalentClass", whole),
        _triples(classes, whole, TYPE, OWL + "Class"),
        _triples(classes, whole, predicate, cell),
    ]
