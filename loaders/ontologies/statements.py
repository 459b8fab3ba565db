"""What every syntax is read into, and the one way from there to an `Ontology`."""

import re
from collections import Counter
from dataclasses import dataclass, field

import polars as pl

from kb.prefixes import ALIASES, IRI, OBO, Prefixes, prefix_of, short_name
from kb.schema.ontology import OWN_EDGES, OWN_NAMES, OWN_TERMS, SCOPES, Ontology

# `relation` may also be alt_id. An `implied` link, as in a logical definition, counts only for a
# term with no stated parent: otherwise a reasoner has already written out the links that matter.
LINKS = OWN_EDGES.columns | {"implied": pl.Boolean}
PART_OF = (
    r"(?i)^BFO:0000050$|(^|[:#/])(UNDEFINED_|is_?|Anatomic_Structure_Is_Physical_)?part[_ ]?of$"
)


@dataclass
class Statements:
    """What one file says. Ids may be IRIs or CURIEs; of two values of a field, the first wins."""

    syntax: str
    # Columns subject, field and value. The fields: term (a bare declaration), label, each of
    # SCOPES, definition, namespace, rank, xref and obsolete.
    values: pl.DataFrame
    links: pl.DataFrame  # as LINKS
    name: str = ""  # the ontology's IRI, or the short name in an OBO header
    version: str = ""
    prefixes: dict[str, str] = field(default_factory=dict)
    imports: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # What the file holds and the tables do not, by kind: an export in another syntax lacks it.
    skipped: Counter[str] = field(default_factory=Counter)


def counted(problem: str, lines: pl.Series) -> list[str]:
    """One warning for all the lines that have the same problem, or none.

    >>> counted("no id", pl.Series([4, 9]))
    ['no id: 2 times (line 4, 9)']
    """
    if lines.is_empty():
        return []
    shown = ", ".join(map(str, lines.sort().head(5))) + (", ..." if len(lines) > 5 else "")
    times = "once" if len(lines) == 1 else f"{len(lines):,} times"
    return [f"{problem}: {times} (line {shown})"]


def assemble(files: list[Statements], prefixes: Prefixes, *, fallback_id: str) -> Ontology:
    """The ontology of the first file, with the files that it imports folded in."""
    main = files[0]
    tables = [_with_curies(file, prefixes) for file in files]
    values, links = (pl.concat(parts) for parts in zip(*tables, strict=True))
    values = values.filter(pl.col("value").ne_missing("") | (pl.col("field") == "term"))

    aliases = links.filter(relation="alt_id").filter(pl.col("subject") != pl.col("object"))
    aliases = aliases.with_columns(
        subject="object", relation=pl.lit("replaced_by"), object="subject"
    )
    edges = _edges(pl.concat([links.filter(pl.col("relation") != "alt_id"), aliases]))
    retired = aliases.select("subject", field=pl.lit("obsolete"), value=pl.lit("true"))
    values = pl.concat([values, retired])
    terms = _terms(values, edges)

    declared = {key: iri for file in reversed(files) for key, iri in file.prefixes.items()}
    in_use = pl.concat([terms["id"], edges["object"], edges["relation"].unique()]).to_frame("id")
    wanted = set(in_use.select(prefix_of(pl.col("id")).unique()).to_series())
    own_prefixes = {
        prefix: iri
        for prefix, iri in sorted((declared | prefixes.used).items())
        if prefix in wanted and iri != f"{OBO}{prefix}_"
    }
    return Ontology(
        id=_ontology_id(main.name, tables[0][0], own_prefixes) or fallback_id,
        version=main.version,
        syntax=main.syntax,
        terms=OWN_TERMS.conform(terms),
        names=OWN_NAMES.conform(_names(values, terms)),
        edges=edges,
        prefixes=own_prefixes,
        warnings=list(dict.fromkeys(main.warnings)),
    )


def _with_curies(file: Statements, prefixes: Prefixes) -> tuple[pl.DataFrame, pl.DataFrame]:
    values, links = file.values, file.links
    # Short relation names of OBO files, such as has_role, are IRIs like obo:chebi#has_role in OWL.
    relation = pl.col("relation").str.replace(rf"^{re.escape(OBO)}[^#]*#", "")
    relations = links.select(relation).to_series()
    ids = pl.concat([values["subject"], links["subject"], links["object"], relations])
    ids = prefixes.compress(ids, file.prefixes)
    subjects, objects, relations = (
        ids.slice(values.height + place * links.height, links.height) for place in range(3)
    )
    return (
        values.with_columns(subject=ids.head(values.height)),
        links.with_columns(subject=subjects, relation=relations, object=objects),
    )


def _field(values: pl.DataFrame, name: str) -> pl.DataFrame:
    return values.filter(field=name).select(pl.col("subject").alias("id"), "value")


def _edges(links: pl.DataFrame) -> pl.DataFrame:
    relation = pl.col("relation")
    placed = links.filter(relation="is_a", implied=False)["subject"]
    kinds = links["relation"].unique()
    return (
        links.filter(~pl.col("implied") | ~pl.col("subject").is_in(placed.implode()))
        .drop("implied")
        .with_columns(relation.replace(kinds.filter(kinds.str.contains(PART_OF)), "part_of"))
        .filter(
            pl.col("object") != "owl:Thing",
            (pl.col("subject") != pl.col("object")) | ~relation.is_in(["is_a", "replaced_by"]),
        )
        .unique()
        .sort(pl.all())
    )


def _terms(values: pl.DataFrame, edges: pl.DataFrame) -> pl.DataFrame:
    # OWL declares the far end of an edge and OBO does not, so a bare declaration of one is dropped.
    declarations = _field(values, "term").join(edges, left_on="id", right_on="object", how="anti")
    described = values.filter(pl.col("field") != "term")["subject"]
    ids = pl.concat([declarations["id"], described.unique(), edges["subject"]]).unique().sort()
    terms = ids.filter(~ids.is_in(["owl:Thing", "owl:Nothing"])).to_frame("id")
    for name in ("label", "definition", "namespace", "rank", "obsolete"):
        first = _field(values, name).unique("id", keep="first").rename({"value": name})
        terms = terms.join(first, on="id", how="left", maintain_order="left")
    xrefs = _field(values, "xref").group_by("id").agg(xrefs=pl.col("value"))
    return terms.join(xrefs, on="id", how="left", maintain_order="left").with_columns(
        name="label",
        xrefs=pl.col("xrefs").list.unique().list.sort().fill_null([]),
        obsolete=pl.col("obsolete").is_not_null(),
    )


def _names(values: pl.DataFrame, terms: pl.DataFrame) -> pl.DataFrame:
    labels = terms.select(term="id", text="name", scope=pl.lit("label")).drop_nulls()
    further_labels = (
        _field(values, "label")
        .select(term="id", text="value", scope=pl.lit("exact"))
        .join(labels, on=["term", "text"], how="anti")
    )
    synonyms = values.filter(pl.col("field").is_in(SCOPES))
    synonyms = synonyms.select(term="subject", text="value", scope="field")
    return pl.concat([labels, further_labels, synonyms]).unique(maintain_order=True)


def _ontology_id(name: str, values: pl.DataFrame, prefixes: dict[str, str]) -> str:
    """The prefix of the ontology's own terms; or its name, if it only borrows other ontologies'."""
    labelled = values.filter(field="label")
    ids = (values if labelled.is_empty() else labelled).select(id=prefix_of(pl.col("subject")))
    sizes = ids.drop_nulls().group_by("id").len().sort("len", "id", descending=[True, False])
    candidates: list[str] = sizes["id"].to_list()
    commonest = candidates[0] if candidates else ""
    name = name.removeprefix(OBO.rstrip("/")).strip("/#")
    # TEMP is what OWLAPI calls an OBO file that has no name.
    if name in ("", "TEMP", "TEMP.owl") or (commonest in ALIASES and commonest in prefixes):
        return commonest
    if re.search(r"(^|/)(subsets|imports|components)/", name):
        return short_name(name)
    # go, go.owl, go-basic, go/go-basic.obo and go/releases/2024-01-17/go.owl are all GO.
    word = short_name(name) if re.match(IRI, name) else name
    words = {word.lower(), re.split(r"[/.-]", word)[0].lower()}
    for prefix in candidates:
        if prefix.lower() in words:
            return prefix
    home = re.sub(r"\.\w{3}$", "", name)
    for prefix in candidates:
        if prefixes.get(prefix, "").startswith(home):
            return prefix
    return short_name(name) if re.search(r"[/.]", name) else name
