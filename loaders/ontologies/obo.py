"""OBO 1.0 to 1.4, read as columns of lines, and tolerant of what real releases hold."""

import re
from collections import Counter
from pathlib import Path

import polars as pl

from kb.errors import InputError
from kb.prefixes import IRI, OBO, prefix_of
from kb.rdf import PART_OF
from loaders.ontologies.obo_lines import (
    FIRST_ID,
    IS_CONTEXTUAL,
    QUOTED,
    SECOND_ID,
    SYNONYM_TAGS,
    Clauses,
    id_in,
    plain_text,
    quoted_text,
    split_lines,
    synonym_scope,
    value,
    xref_id,
)
from loaders.ontologies.statements import LINKS, Statements, counted

READ_TAGS = {"id", "name", "def", "namespace", "xref", "is_obsolete", *SYNONYM_TAGS}
READ_TAGS |= {"is_a", "relationship", "alt_id", "replaced_by"}
# In a smaller file, parents that are never described were more likely left out on purpose.
MIN_TERMS_TO_JUDGE_A_CUT = 50


class OboFile:
    """A file's header, terms and relations."""

    def __init__(self, data: bytes, source: str | Path) -> None:
        self.lines = split_lines(data, source)
        self.terms, self.typedefs = Clauses(self.lines, "term"), Clauses(self.lines, "typedef")
        self.header: dict[str, list[str]] = {}
        for tag, entry in (
            self.lines.filter(stanza=0).select("tag", plain_text()).drop_nulls().rows()
        ):
            self.header.setdefault(tag, []).append(entry)
        self.name = self.first("ontology")
        short = (
            (self.name or Path(source).name.split(".")[0]).removesuffix(".obo").removesuffix(".owl")
        )
        # The namespace of the ids that have no prefix.
        self.home = (self.name.rstrip("#") if re.match(IRI, self.name) else OBO + short) + "#"
        idspaces = [entry.split() for entry in reversed(self.header.get("idspace", []))]
        self.prefixes = {words[0]: words[1] for words in idspaces if len(words) > 1}

        flags = self.typedefs("is_metadata_tag").filter(value.str.starts_with("true"))
        self.metadata_tags: list[str] = flags["subject"].to_list()
        # A relation with a short name takes the id in its xref, the Relation Ontology's if any.
        xrefs = self.typedefs("xref").select("subject", id=id_in(FIRST_ID))
        xrefs = xrefs.filter(~pl.col("subject").str.contains(":"), pl.col("id").str.contains(":."))
        preferred = prefix_of(pl.col("id")).is_in(["BFO", "RO"])
        best_last = xrefs.reverse().sort(preferred, maintain_order=True)
        self.relation_ids: dict[str, str] = {"part_of": PART_OF} | dict(best_last.rows())

    def first(self, tag: str) -> str:
        return self.header.get(tag, [""])[0]


def read_obo(data: bytes, source: str | Path) -> Statements:
    file = OboFile(data, source)
    lines, terms, links = file.lines, file.terms, _links(file)
    opens, subject = pl.col("opens"), pl.col("subject")
    names = terms("name").unique(["subject", "value"], keep="first", maintain_order=True)
    problems = {
        "skipped a line that is not `tag: value`": lines.filter(
            ~opens, value.is_null() | ~pl.col("tag").str.contains(r"^[\w.-]+$")
        ),
        "skipped a term without an id": lines.filter(opens, kind="term").join(
            terms.ids, on="stanza", how="anti"
        ),
        "read a second name as a synonym": names.filter(~subject.is_first_distinct()),
        "guessed at text with a missing quotation mark": terms("def", *SYNONYM_TAGS).filter(
            ~value.str.contains(QUOTED)
        ),
        "skipped a link without a target": links.filter(pl.col("object").is_null()),
        "began a term whose [Term] line is missing": lines.filter("unmarked"),
    }
    links = links.drop_nulls()
    if not data.endswith(b"\n"):
        _refuse_if_cut(lines, list(problems.values()), terms, links, source)

    def anchored(ids: pl.Expr) -> pl.Expr:
        has_prefix = ids.str.contains(":", literal=True)
        return pl.when(has_prefix).then(ids).otherwise(file.home + ids).name.keep()

    return Statements(
        "obo",
        _values(file).with_columns(anchored(subject)),
        links.select(list(LINKS)).with_columns(anchored(pl.col("subject", "object"))),
        name=file.name,
        version=file.first("data-version") or file.first("date"),
        prefixes=file.prefixes,
        imports=file.header.get("import", []),
        warnings=[note for cause, at in problems.items() for note in counted(cause, at["line"])],
        skipped=_skipped(file),
    )


def _values(file: OboFile) -> pl.DataFrame:
    def field(name: str | pl.Expr, rows: pl.DataFrame, text: pl.Expr) -> pl.DataFrame:
        name = pl.lit(name) if isinstance(name, str) else name
        # Lazily, so that a part that an expression repeats is computed once.
        return (
            rows.lazy()
            .with_columns(field=name, value=text)
            .select("subject", "field", "value")
            .collect()
        )

    terms = file.terms
    ranks = terms("property_value").filter(value.str.contains("has_rank", literal=True))
    rank = value.str.extract(r"^\S*has_rank\s+\S*NCBITaxon[:_](\S+)").str.replace_all("_", " ")
    # Classes that only a logical axiom mentions are terms, as they are in OWL.
    mentions = pl.concat(
        [
            terms("intersection_of", "union_of", "disjoint_from", "equivalent_to"),
            terms("is_a", "relationship").filter(IS_CONTEXTUAL),
            file.typedefs("domain", "range").filter(~value.str.starts_with("xsd:")),
        ]
    ).select(subject=id_in(SECOND_ID).fill_null(id_in(FIRST_ID)))
    obsolete = terms("is_obsolete").filter(value.str.contains(r"(?i)^true\b"))
    return pl.concat(
        [
            field("term", pl.concat([terms.ids.select("subject"), mentions]), pl.lit("")),
            field("label", terms("name"), plain_text()),
            field("definition", terms("def"), quoted_text()),
            field(synonym_scope(), terms(*SYNONYM_TAGS), quoted_text()),
            field("namespace", terms("namespace"), plain_text()),
            field("namespace", terms.ids, pl.lit(file.first("default-namespace"))),
            field("xref", terms("xref"), xref_id()),
            field("rank", ranks, rank),
            field("obsolete", obsolete, pl.lit("true")),
        ]
    ).drop_nulls()


def _links(file: OboFile) -> pl.DataFrame:
    def link(rows: pl.DataFrame, relation: pl.Expr, target: pl.Expr) -> pl.DataFrame:
        is_implied = pl.col("tag") == "intersection_of"
        return rows.filter(~IS_CONTEXTUAL).select(
            "subject", "line", relation=relation, object=target, implied=is_implied
        )

    terms, first, second = file.terms, id_in(FIRST_ID), id_in(SECOND_ID)
    definitions = terms("intersection_of")
    relationships = pl.concat([terms("relationship"), definitions.filter(second.is_not_null())])
    relationships = relationships.filter(~first.is_in(file.metadata_tags).fill_null(False))
    relation = first.replace(file.relation_ids | {"part_of": "part_of"})
    return pl.concat(
        [
            link(terms("is_a", "alt_id", "replaced_by"), pl.col("tag"), first),
            link(relationships, relation, second),
            link(definitions.filter(second.is_null()), pl.lit("is_a"), first),
        ]
    )


def _skipped(file: OboFile) -> Counter[str]:
    tags = file.terms.all["tag"].value_counts().rows()
    skipped = Counter({tag: size for tag, size in tags if tag not in READ_TAGS})
    cited = file.terms("def", *SYNONYM_TAGS).filter(~value.str.ends_with("[]"))
    skipped["source of a definition or synonym"] = cited.height
    skipped["qualifier"] = file.terms.all.filter(value.str.contains('="', literal=True)).height
    skipped["definition of a relation"] = file.typedefs.ids.height
    skipped["[Instance] stanza"] = file.lines.filter("opens", kind="instance").height
    skipped["header line"] = sum(map(len, file.header.values())) - sum(
        tag in file.header for tag in ("format-version", "data-version", "ontology")
    )
    return +skipped


def _refuse_if_cut(
    lines: pl.DataFrame,
    problems: list[pl.DataFrame],
    terms: Clauses,
    links: pl.DataFrame,
    source: str | Path,
) -> None:
    """OBO has no end mark, so a missing last line break counts only with a second sign."""
    number, tag, entry = lines.select("line", "tag", "value").row(-1)
    unfinished = any(number in rows["line"] for rows in problems) or entry == ""
    if tag in ("def", "synonym") and entry:
        unfinished |= "[" in entry.rpartition('"')[2] and "]" not in entry.rpartition("[")[2]
    own = terms.ids.select(prefix_of(pl.col("subject"))).to_series().unique()
    lost = links.filter(prefix_of(pl.col("object")).is_in(own.implode()), relation="is_a").join(
        terms.ids, left_on="object", right_on="subject", how="anti"
    )
    if unfinished or (terms.ids.height >= MIN_TERMS_TO_JUDGE_A_CUT and lost.height):
        cause = "the file is cut short. If it is whole, end its last line with a line break."
        raise InputError(source, cause, f"line {number}")
