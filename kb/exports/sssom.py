"""SSSOM: mappings between ontologies, from shared names and from cross-references."""

import hashlib

import polars as pl
import yaml

from kb.exports.output import Output
from kb.exports.selection import OWN_IRI, Selection, prefixes_in
from kb.prefixes import STANDARD, prefix_of
from kb.schema.ontology import EXACT_SCOPES, NAMES, TERMS

BUILT_IN = {"owl", "rdf", "rdfs", "semapv", "skos", "sssom", "xsd", "linkml"}
CURIE = r"^[A-Za-z_][A-Za-z0-9_.-]*:[A-Za-z0-9_][A-Za-z0-9_.~/:+=%()*@;-]*$"
# A shorter name is mostly an abbreviation, and two of those agree by chance.
MIN_NAME_LENGTH = 4

subject, other = pl.col("subject_id"), pl.col("object_id")


def write(selection: Selection, output: Output) -> None:
    terms = (
        selection.snapshot.scan(TERMS)
        .filter(~pl.col("obsolete"))
        .select("id", "xrefs", "ontology")
        .collect()
    )
    own = terms.filter(pl.col("ontology").is_in(selection.chosen))
    xrefs = own.select(subject_id="id", object_id="xrefs").explode("object_id").drop_nulls()
    rows = pl.concat(
        [
            _shared_names(selection, terms["id"], own["id"]),
            xrefs.with_columns(
                predicate_id=pl.lit("oboInOwl:hasDbXref"),
                mapping_justification=pl.lit("semapv:UnspecifiedMatching"),
            ),
        ],
        how="diagonal",
    )
    is_valid = subject.str.contains(CURIE) & other.str.contains(CURIE)
    invalid = rows.filter(~is_valid).height
    output.lost["mapping to something that is no CURIE, such as a URL"] += invalid
    rows = rows.filter(is_valid, subject != other)
    for side in ("subject", "object"):
        labels = selection.labels.rename({"object": f"{side}_id", "label": f"{side}_label"})
        rows = rows.join(labels, on=f"{side}_id", how="left")
    rows = rows.select(
        "subject_id",
        "subject_label",
        "predicate_id",
        "object_id",
        "object_label",
        "mapping_justification",
        "match_string",
    ).sort("subject_id", "predicate_id", "object_id")
    metadata = yaml.safe_dump(_metadata(rows, terms["id"], selection))
    output.write_sheet(rows, preamble="".join(f"#{line}\n" for line in metadata.splitlines()))


def _metadata(rows: pl.DataFrame, loaded_ids: pl.Series, selection: Selection) -> dict[str, object]:
    used = prefixes_in(pl.concat([rows["subject_id"], rows["predicate_id"], rows["object_id"]]))
    known = {*prefixes_in(loaded_ids), *STANDARD, *selection.prefixes}
    digest = hashlib.sha256(rows.write_csv().encode()).hexdigest()[:16]
    return {
        # A cross-reference names a database without its address. The Bioregistry resolves most.
        "curie_map": {
            name: selection.namespace(name) if name in known else f"https://bioregistry.io/{name}:"
            for name in used - BUILT_IN
        },
        "license": "https://w3id.org/sssom/license/unspecified",
        "mapping_set_id": f"{OWN_IRI}mappings:{digest}",
        "mapping_tool": "ontogrow",
    }


def _shared_names(selection: Selection, living: pl.Series, own: pl.Series) -> pl.DataFrame:
    """Each pair of terms with different prefixes and the same label or exact synonym."""
    names = (
        selection.snapshot.scan(NAMES)
        .filter(
            pl.col("scope").is_in(EXACT_SCOPES),
            pl.col("key").str.replace_all(" ", "").str.len_chars() >= MIN_NAME_LENGTH,
            pl.col("term").is_in(living.implode()),
        )
        .filter(pl.col("key").is_duplicated())
        .select(
            "term",
            "key",
            "text",
            prefix=prefix_of(pl.col("term")),
            is_own=pl.col("term").is_in(own.implode()),
        )
        .collect()
    )
    names = names.filter(pl.col("prefix").n_unique().over("key") > 1)
    pairs = names.join(names, on="key").filter(
        pl.col("prefix") != pl.col("prefix_right"),
        pl.col("is_own") & (~pl.col("is_own_right") | (pl.col("term") < pl.col("term_right"))),
    )
    return (
        pairs.group_by(subject_id="term", object_id="term_right")
        .agg(match_string=pl.col("text").min())
        .with_columns(
            predicate_id=pl.lit("skos:exactMatch"),
            mapping_justification=pl.lit("semapv:LexicalMatching"),
        )
    )
