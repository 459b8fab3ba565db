"""OBO 1.0 to 1.4, read as columns of lines, and tolerant of what real releases hold.

The grammar is at https://owlcollab.github.io/oboformat/doc/obo-syntax.html
"""

import re
from collections import Counter
from pathlib import Path

import polars as pl

from kb.errors import InputError
from kb.prefixes import IRI, OBO, prefix_of
from loaders.ontologies.statements import LINKS, SCOPES, Statements, counted

MAX_LINE_BYTES = 10 * 2**20

QUOTED = r'^"((?:[^"\\]|\\.)*)"'
# Unquoted text ends at a comment, or at qualifiers such as {source="PMID:1"}.
TRAILER = r'(\s+\{[^{}="\s]+\s*=.*\})?(\s+!(\s.*)?)?$'
FIRST_ID = r'^([^\s!{"]+)'
SECOND_ID = r'^\S+\s+([^\s!{"]+)'
ESCAPES = {r"\n": "\n", r"\t": "\t", r"\W": " "} | {f"\\{mark}": mark for mark in '\\":,()[]{}!'}
# OBO 1.0 had a tag for each scope of synonym, and other words for some tags.
OLD_TAGS = {"xref_analog": "xref", "xref_unk": "xref", "use_term": "consider"}
SYNONYM_TAGS = ["synonym", *(f"{scope}_synonym" for scope in SCOPES)]
READ_TAGS = {"id", "name", "def", "namespace", "xref", "is_obsolete", *SYNONYM_TAGS}
READ_TAGS |= {"is_a", "relationship", "alt_id", "replaced_by"}

value = pl.col("value")
# Such a clause holds only in some context, such as one species.
IS_CONTEXTUAL = value.str.contains("gci_filler|gci_predicate")


class Clauses:
    """The `tag: value` lines of one kind of stanza, each with its stanza's id as `subject`."""

    def __init__(self, lines: pl.DataFrame, kind: str) -> None:
        lines = lines.filter(pl.col("kind") == kind, pl.col("tag").is_not_null())
        ids = lines.filter(tag="id").select("stanza", subject=_id(FIRST_ID)).drop_nulls()
        self.ids = ids.unique("stanza", keep="first", maintain_order=True)
        self.all = lines.join(self.ids, on="stanza", maintain_order="left")
        self._by_tag = self.all.select("subject", "line", "tag", "value").partition_by(
            "tag", as_dict=True
        )

    def __call__(self, *tags: str) -> pl.DataFrame:
        none = self.all.select("subject", "line", "tag", "value").clear()
        return pl.concat(self._by_tag.get((tag,), none) for tag in tags)


def read_obo(data: bytes, source: str | Path) -> Statements:
    lines = split_lines(data, source)
    header: dict[str, list[str]] = {}
    for tag, entry in lines.filter(stanza=0).select("tag", _plain()).drop_nulls().iter_rows():
        header.setdefault(tag, []).append(entry)
    terms = Clauses(lines, "term")
    typedefs = Clauses(lines, "typedef")
    values = _values(terms, typedefs, default_namespace=header.get("default-namespace", [""])[0])
    links = _links(terms, typedefs)

    starts = lines.filter(pl.col("opens"), kind="term")
    problems = {
        "skipped a line that is not `tag: value`": lines.filter(~pl.col("opens"), value.is_null()),
        "skipped a term without an id": starts.join(terms.ids, on="stanza", how="anti"),
        "skipped a second id in one term": terms("id").filter(
            _id(FIRST_ID).ne_missing(pl.col("subject"))
        ),
        "read a second name as a synonym": terms("name")
        .unique(["subject", "value"], keep="first", maintain_order=True)
        .filter(~pl.col("subject").is_first_distinct()),
        "guessed at text with a missing quotation mark": terms("def", *SYNONYM_TAGS).filter(
            ~value.str.contains(QUOTED)
        ),
        "skipped a link without a target": links.filter(pl.col("object").is_null()),
    }
    links = links.drop_nulls()
    if not data.endswith(b"\n"):
        _refuse_if_cut(lines, list(problems.values()), terms, links, source)

    name = header.get("ontology", [""])[0]
    idspaces = [entry.split() for entry in reversed(header.get("idspace", []))]
    # An id without a prefix belongs to the ontology.
    home = (name if re.match(IRI, name) else OBO + (name or Path(source).name.split(".")[0])) + "#"
    ends = pl.col("subject", "object")
    return Statements(
        "obo",
        values.with_columns(_anchored(pl.col("subject"), home)),
        links.select(list(LINKS)).with_columns(_anchored(ends, home)),
        name=name,
        version=header.get("data-version", header.get("date", [""]))[0],
        prefixes={words[0]: words[1] for words in idspaces if len(words) > 1},
        imports=header.get("import", []),
        warnings=[note for cause, at in problems.items() for note in counted(cause, at["line"])],
        skipped=Counter(
            {
                tag: size
                for tag, size in terms.all["tag"].value_counts().iter_rows()
                if tag not in READ_TAGS
            }
        ),
    )


def split_lines(data: bytes, source: str | Path) -> pl.DataFrame:
    """Each line that says something: its number, its stanza's number and kind, tag and value."""
    content = pl.col("content")
    lines = pl.Series("content", [data]).cast(pl.String).str.split("\n").explode().to_frame()
    lines = lines.with_row_index("line", offset=1)
    if (long := lines.filter(content.str.len_bytes() > MAX_LINE_BYTES)).height:
        cause = f"the line is longer than {MAX_LINE_BYTES // 2**20} MB"
        raise InputError(source, cause, f"line {long['line'][0]}")
    if lines["content"].str.ends_with("\\").any():
        lines = _join_continued(lines)
    parts = content.str.splitn(":", 2)
    return (
        lines.lazy()
        .with_columns(content.str.strip_chars())
        .filter(content != "", ~content.str.starts_with("!"))
        .with_columns(opens=content.str.contains(r"^\[\s*\w+\s*\]"), parts=parts)
        .select(
            "line",
            "opens",
            stanza=pl.col("opens").cum_sum(),
            kind=pl.when("opens")
            .then(content)
            .str.extract(r"(\w+)")
            .str.to_lowercase()
            .forward_fill(),
            tag=pl.when(~pl.col("opens"))
            .then(pl.col("parts").struct[0])
            .str.strip_chars_end()
            .str.to_lowercase()
            .replace(OLD_TAGS),
            value=pl.col("parts").struct[1].str.strip_chars_start(),
        )
        .collect()
    )


def _join_continued(lines: pl.DataFrame) -> pl.DataFrame:
    """A backslash at the end of a line carries the line on, unless a new clause follows."""
    content = pl.col("content")
    goes_on = content.str.contains(r"[^\\]\\$") & ~content.shift(-1).str.contains(r"^(\w+: |\[|$)")
    goes_on = goes_on.fill_null(False)
    return (
        lines.select(
            pl.when(~goes_on.shift(1, fill_value=False)).then("line").forward_fill(),
            pl.when(goes_on).then(content.str.strip_suffix("\\")).otherwise(content).name.keep(),
        )
        .group_by("line", maintain_order=True)
        .agg(content.str.join(""))
    )


def _unescaped(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(ESCAPES).str.strip_chars()


def _plain() -> pl.Expr:
    return _unescaped(value.str.replace(TRAILER, ""))


def _quoted() -> pl.Expr:
    # Without both quotation marks, the text runs up to its scope or its list of sources.
    loose = value.str.replace(r"\s*(\s(EXACT|NARROW|BROAD|RELATED)\b.*|\[[^\[]*\])$", "")
    return _unescaped(value.str.extract(QUOTED).fill_null(loose.str.strip_chars('"')))


def _id(pattern: str) -> pl.Expr:
    return _unescaped(value.str.extract(pattern))


def _anchored(ids: pl.Expr, home: str) -> pl.Expr:
    return pl.when(ids.str.contains(":", literal=True)).then(ids).otherwise(home + ids).name.keep()


def _values(terms: Clauses, typedefs: Clauses, default_namespace: str) -> pl.DataFrame:
    def field(name: str | pl.Expr, rows: pl.DataFrame, text: pl.Expr) -> pl.DataFrame:
        name = pl.lit(name) if isinstance(name, str) else name
        return rows.lazy().select("subject", field=name, value=text).collect()

    scope = pl.coalesce(
        value.str.extract(
            r'"\s+((?i)EXACT|NARROW|BROAD|RELATED)\b[^"]*(?:\[.*)?$'
        ).str.to_lowercase(),
        pl.col("tag").str.extract(r"^(\w+)_synonym"),
        pl.lit("related"),
    )
    xref = _unescaped(value.str.replace(r'\s+["{!].*', ""))
    rank = value.str.extract(r"^\S*has_rank\s+\S*NCBITaxon[:_](\S+)").str.replace_all("_", " ")
    # Classes that only a logical axiom mentions are terms, as they are in OWL.
    mentions = pl.concat(
        [
            terms("intersection_of", "union_of", "disjoint_from", "equivalent_to"),
            terms("is_a", "relationship").filter(IS_CONTEXTUAL),
            typedefs("domain", "range"),
        ]
    )
    mentions = mentions.select(subject=_id(SECOND_ID).fill_null(_id(FIRST_ID)))
    obsolete = terms("is_obsolete").filter(value.str.contains(r"(?i)^true\b"))
    return pl.concat(
        [
            field("term", pl.concat([terms.ids.select("subject"), mentions]), pl.lit("")),
            field("label", terms("name"), _plain()),
            field("definition", terms("def"), _quoted()),
            field(scope, terms(*SYNONYM_TAGS), _quoted()),
            field("namespace", terms("namespace"), _plain()),
            field("namespace", terms.ids, pl.lit(default_namespace)),
            field("xref", terms("xref"), xref),
            field("rank", terms("property_value"), rank),
            field("obsolete", obsolete, pl.lit("true")),
        ]
    ).drop_nulls()


def _links(terms: Clauses, typedefs: Clauses) -> pl.DataFrame:
    def link(rows: pl.DataFrame, relation: pl.Expr, target: str) -> pl.DataFrame:
        always = rows.filter(~IS_CONTEXTUAL)
        return always.select(
            "subject",
            "line",
            relation=relation,
            object=_id(target),
            implied=pl.col("tag") == "intersection_of",
        )

    # A relation with a short name takes the id in its xref, as it does in OWL.
    xrefs = typedefs("xref").select("subject", id=_id(FIRST_ID))
    xrefs = xrefs.filter(~pl.col("subject").str.contains(":")).drop_nulls()
    preferred = prefix_of(pl.col("id")).is_in(["BFO", "RO"]).fill_null(False)
    xrefs = xrefs.sort(~preferred, maintain_order=True).unique("subject", keep="first")
    xrefs = xrefs.filter(pl.col("subject") != "part_of")
    notes = typedefs("is_metadata_tag").filter(value.str.starts_with("true"))["subject"]
    differentiae = terms("intersection_of").filter(_id(SECOND_ID).is_not_null())
    relationships = pl.concat([terms("relationship"), differentiae])
    relationships = relationships.filter(~_id(FIRST_ID).is_in(notes.implode()))
    genera = terms("intersection_of").filter(_id(SECOND_ID).is_null())
    return pl.concat(
        [
            link(terms("is_a", "alt_id", "replaced_by"), pl.col("tag"), FIRST_ID),
            link(relationships, _id(FIRST_ID).replace(xrefs["subject"], xrefs["id"]), SECOND_ID),
            link(genera, pl.lit("is_a"), FIRST_ID),
        ]
    )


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
    # In a small file, parents that are never described are more likely left out on purpose.
    own = terms.ids.select(prefix_of(pl.col("subject"))).to_series().unique()
    lost = links.filter(prefix_of(pl.col("object")).is_in(own.implode()), relation="is_a").join(
        terms.ids, left_on="object", right_on="subject", how="anti"
    )
    if unfinished or (terms.ids.height >= 50 and lost.height):
        cause = "the file is cut short. If it is whole, end its last line with a line break."
        raise InputError(source, cause, f"line {number}")
