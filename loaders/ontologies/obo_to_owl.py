"""All that an OBO file says, as OWL, for an export that must not lose comments or logic.

The mapping is at https://owlcollab.github.io/oboformat/doc/obo-syntax.html#5
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from kb import rdf
from kb.axioms import axioms, by_subject, note, to_triples
from kb.prefixes import IRI, OBO
from kb.rdf import OIO, OWL, RDFS, STRING, TYPE, XSD
from loaders.ontologies.obo import OboFile
from loaders.ontologies.obo_lines import (
    FIRST_ID,
    IS_CONTEXTUAL,
    SECOND_ID,
    SYNONYM_TAGS,
    Clauses,
    id_in,
    plain_text,
    quoted_text,
    synonym_scope,
    unescaped,
    value,
    xref_id,
)

# Any other tag becomes a text annotation in oboInOwl's namespace, as it does with OWLAPI.
TEXTS = {
    "name": rdf.LABEL,
    "comment": RDFS + "comment",
    "remark": RDFS + "comment",
    "namespace": rdf.NAMESPACE,
    "alt_id": OIO + "hasAlternativeId",
    "format-version": OIO + "hasOBOFormatVersion",
    "data-version": OWL + "versionInfo",
}
LINKS = {"replaced_by": rdf.REPLACED_BY, "subset": OIO + "inSubset"}
TERM_LINKS = {
    "is_a": rdf.SUBCLASS,
    "disjoint_from": OWL + "disjointWith",
    "equivalent_to": OWL + "equivalentClass",
}
TYPEDEF_LINKS = {
    "is_a": RDFS + "subPropertyOf",
    "disjoint_from": OWL + "propertyDisjointWith",
    "equivalent_to": OWL + "equivalentProperty",
    "inverse_of": OWL + "inverseOf",
    "domain": RDFS + "domain",
    "range": RDFS + "range",
}
CHARACTERISTICS = {
    f"is_{word}": f"{OWL}{word.title().replace('_', '')}Property"
    for word in "transitive symmetric asymmetric reflexive functional inverse_functional".split()
}
LISTS = {"intersection_of": OWL + "intersectionOf", "union_of": OWL + "unionOf"}
CHAINS = ["holds_over_chain", "equivalent_to_chain", "transitive_over"]
DECLARATIONS = {"subsetdef": OIO + "SubsetProperty", "synonymtypedef": OIO + "SynonymTypeProperty"}
SPECIAL = [
    *["id", "def", "xref", "is_obsolete", "property_value", "relationship", *SYNONYM_TAGS],
    *["ontology", "idspace", "import", "owl-axioms"],
    *[*LINKS, *TYPEDEF_LINKS, *CHARACTERISTICS, *LISTS, *CHAINS, *DECLARATIONS],
]
AFTER_TEXT = r'^"(?:[^"\\]|\\.)*"'

tag = pl.col("tag")
is_true = value.str.contains(r"(?i)^true\b")


def obo_as_triples(data: bytes, source: str | Path, lost: Counter[str]) -> Iterator[pl.DataFrame]:
    """Batches of triples, the header first. What they cannot say is counted in `lost`."""
    file = OboFile(data, source)
    iri = file.home.removesuffix("#") + ("" if re.match(IRI, file.name) else ".owl")
    header = file.lines.filter(stanza=0).drop_nulls("value").with_columns(subject=pl.lit(iri))
    lost["link that holds only in a context"] += file.terms.all.filter(IS_CONTEXTUAL).height
    lost["owl-axioms header"] += header.filter(tag="owl-axioms").height
    lost["[Instance] stanza"] += file.lines.filter("opens", kind="instance").height

    def batches() -> Iterator[list[pl.DataFrame]]:
        yield [*_header(header, iri), *_annotations(_with_notes(header))]
        yield [*_typedefs(file.typedefs, file), *_annotations(_with_notes(file.typedefs.all))]
        for (rows,) in by_subject([file.terms.all.filter(~IS_CONTEXTUAL)]):
            rows = _with_notes(rows)
            yield [*_terms(rows, file), *_annotations(rows)]

    end = pl.col("object")
    is_id = pl.col("datatype").is_null()
    with_relation_ids = (
        pl.col("subject", "predicate", "via").replace(file.relation_ids),
        pl.when(is_id).then(end.replace(file.relation_ids)).otherwise(end),
    )
    tables = (pl.concat(parts).with_columns(with_relation_ids) for parts in batches())
    return to_triples(tables, file.prefixes, base=file.home)


def _with_notes(rows: pl.DataFrame) -> pl.DataFrame:
    """Add `notes`: a clause's sources, synonym type, description and qualifiers."""
    rows = rows.with_row_index("row")
    quoting = rows.filter(tag.is_in(["def", *SYNONYM_TAGS])).with_columns(
        value.str.replace(AFTER_TEXT, "")
    )
    # Commas part the sources, unless escaped or inside a description.
    listed = value.str.extract(r'\[((?:[^\]"\\]|\\.|"[^"]*")*)\]').str.extract_all(
        r'(?:[^,"\\]|\\.|"[^"]*")+'
    )
    sources = quoting.select("row", value=listed).explode("value")
    braces = value.str.extract(r'\s\{((?:[^{}"]|"(?:[^"\\]|\\.)*")*)\}\s*(?:!.*)?$')
    settings = braces.str.extract_all(r'[^\s,=]+\s*=\s*(?:"(?:[^"\\]|\\.)*"|[^,]*)')
    pairs = rows.filter(value.str.contains("{", literal=True)).select("row", value=settings)
    key = value.str.extract(r"^([^\s=]+)")
    key = (
        pl.when(key.str.contains(":"))
        .then(key)
        .otherwise(OIO + key)
        .replace(OIO + "comment", RDFS + "comment")
    )
    setting = unescaped(value.str.extract(r'=\s*"?((?:[^"\\]|\\.)*)'))
    kind = value.str.extract(r"^\s*[A-Z]+\s+([^\s\[{!]+)")
    description = unescaped(value.str.extract(r'^[^"{!]*\s"((?:[^"\\]|\\.)*)"'))
    notes = pl.concat(
        [
            sources.select("row", notes=note(rdf.XREF, xref_id())),
            quoting.select("row", notes=note(OIO + "hasSynonymType", kind, None)),
            rows.filter(tag="xref").select("row", notes=note(rdf.LABEL, description)),
            pairs.explode("value").select("row", notes=note(key, setting)),
        ]
    )
    notes = notes.filter(pl.col("notes").struct["object"] != "").group_by("row").agg("notes")
    return rows.join(notes, on="row", how="left", maintain_order="left")


def _annotations(rows: pl.DataFrame) -> list[pl.DataFrame]:
    def say(
        tags: list[str], *parts: str | pl.Expr, datatype: str | pl.Expr | None = STRING
    ) -> pl.DataFrame:
        return axioms(
            rows.filter(tag.is_in(tags)), *parts, datatype=datatype, notes=pl.col("notes")
        )

    others = [name for name in rows["tag"].unique() if name not in SPECIAL]
    others = [name for name in others if re.fullmatch(r"[A-Za-z][\w-]*", name)]
    text = unescaped(value.str.extract(r'^\S+\s+"((?:[^"\\]|\\.)*)"'))
    datatype = value.str.extract(r'^\S+\s+(?:"(?:[^"\\]|\\.)*"|\S+)\s+(xsd:\w+)')
    datatype = datatype.fill_null(pl.when(text.is_not_null()).then(pl.lit(STRING)))
    return [
        say(others, tag.replace_strict(TEXTS, default=OIO + tag), plain_text()),
        say(["def"], rdf.DEFINITION, quoted_text()),
        say(SYNONYM_TAGS, synonym_scope().replace(rdf.SYNONYMS), quoted_text()),
        say(["xref"], rdf.XREF, xref_id()),
        say(list(LINKS), tag.replace(LINKS), id_in(FIRST_ID), datatype=None),
        say(
            ["property_value"], id_in(FIRST_ID), text.fill_null(id_in(SECOND_ID)), datatype=datatype
        ),
        say(
            ["is_obsolete"],
            rdf.DEPRECATED,
            pl.when(is_true).then(pl.lit("true")),
            datatype=XSD + "boolean",
        ),
    ]


def _header(rows: pl.DataFrame, iri: str) -> list[pl.DataFrame]:
    declared = rows.filter(tag.is_in(list(DECLARATIONS))).with_columns(subject=id_in(FIRST_ID))
    declared = declared.drop_nulls("subject")
    label = unescaped(value.str.extract(r'"((?:[^"\\]|\\.)*)"'))
    imported = id_in(FIRST_ID)
    stem = imported.str.replace(r"\.(obo|owl)$", "")
    imported = pl.when(imported.str.contains(IRI)).then(imported).otherwise(OBO + stem + ".owl")
    return [
        axioms(pl.DataFrame({"subject": [iri]}), TYPE, OWL + "Ontology"),
        axioms(rows.filter(tag="import"), OWL + "imports", imported),
        axioms(declared, TYPE, OWL + "AnnotationProperty"),
        axioms(declared, TYPE, OWL + "AnnotationProperty", subject=tag.replace(DECLARATIONS)),
        axioms(declared, RDFS + "subPropertyOf", tag.replace(DECLARATIONS)),
        axioms(declared, rdf.LABEL, label, datatype=STRING),
    ]


def _terms(rows: pl.DataFrame, file: OboFile) -> list[pl.DataFrame]:
    notes = pl.col("notes")
    first, second = id_in(FIRST_ID), id_in(SECOND_ID)
    relationships = rows.filter(tag="relationship")
    is_note = first.is_in(file.metadata_tags)
    members = rows.filter(tag.is_in(list(LISTS)))
    logic = pl.concat(
        [
            axioms(
                rows.filter(tag.is_in(list(TERM_LINKS))),
                tag.replace(TERM_LINKS),
                first,
                notes=notes,
            ),
            axioms(relationships.filter(~is_note), rdf.SUBCLASS, second, via=first, notes=notes),
            axioms(
                members,
                tag.replace(LISTS),
                second.fill_null(first),
                via=pl.when(second.is_not_null()).then(first),
                group=tag,
            ),
        ]
    )
    aliases = rows.filter(tag="alt_id").select(subject=first, object="subject").drop_nulls()
    ids = rows.select(pl.col("subject").unique())
    known = file.terms.ids["subject"].implode()
    outside = logic.select(subject="object").filter(~pl.col("subject").is_in(known))
    classes = pl.concat([ids, outside, aliases.select("subject")])
    unplaced = ids.join(rows.filter(tag="namespace"), on="subject", how="anti")
    return [
        logic,
        axioms(classes, TYPE, OWL + "Class"),
        axioms(ids, OIO + "id", pl.col("subject"), datatype=STRING),
        axioms(unplaced, rdf.NAMESPACE, file.first("default-namespace") or None, datatype=STRING),
        axioms(relationships.filter(is_note), first, second, notes=notes),
        axioms(aliases, rdf.DEPRECATED, "true", datatype=XSD + "boolean"),
        axioms(aliases, rdf.REPLACED_BY, pl.col("object")),
        axioms(aliases, OBO + "IAO_0000231", OBO + "IAO_0000227"),  # the reason: terms merged
    ]


def _typedefs(typedefs: Clauses, file: OboFile) -> list[pl.DataFrame]:
    subject, first = pl.col("subject"), id_in(FIRST_ID)
    is_note = subject.is_in(file.metadata_tags)
    kind = pl.when(is_note).then(pl.lit("AnnotationProperty")).otherwise(pl.lit("ObjectProperty"))
    # `transitive_over: S` on R is the chain R, S.
    is_over = tag == "transitive_over"
    steps = pl.when(is_over).then(pl.concat_list(subject, first))
    chains = typedefs(*CHAINS).with_columns(
        step=steps.otherwise(pl.concat_list(first, id_in(SECOND_ID)))
    )
    shorthands = typedefs.ids.filter(subject.is_in(list(file.relation_ids)))
    return [
        axioms(typedefs.ids, TYPE, OWL + kind),
        axioms(shorthands, OIO + "shorthand", subject, datatype=STRING),
        axioms(typedefs(*TYPEDEF_LINKS), tag.replace(TYPEDEF_LINKS), first),
        axioms(typedefs(*CHARACTERISTICS).filter(is_true), TYPE, tag.replace(CHARACTERISTICS)),
        axioms(typedefs("relationship"), first, id_in(SECOND_ID)),
        axioms(
            chains.explode("step"), OWL + "propertyChainAxiom", pl.col("step"), group=pl.col("line")
        ),
    ]
