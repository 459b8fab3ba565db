"""The lines of an OBO file as columns, and expressions that take their values apart.

The grammar is at https://owlcollab.github.io/oboformat/doc/obo-syntax.html
"""

from pathlib import Path

import polars as pl

from kb.errors import InputError
from kb.rdf import SYNONYMS
from loaders.files import MAX_LINE_LENGTH

QUOTED = r'^"((?:[^"\\]|\\.)*)"'
# Unquoted text ends at a comment, or at qualifiers such as {source="PMID:1"}.
TRAILER = r'(\s+\{[^{}="\s]+\s*=.*\})?(\s+!(\s.*)?)?$'
FIRST_ID = r'^((?:[^\s!{"\\]|\\.)+)'
SECOND_ID = r'^\S+\s+((?:[^\s!{"\\]|\\.)+)'
ESCAPES = {r"\n": "\n", r"\t": "\t", r"\W": " "} | {f"\\{mark}": mark for mark in '\\":,()[]{}! '}
# OBO 1.0 had a tag for each scope of synonym, and other words for some tags.
OLD_TAGS = {"xref_analog": "xref", "xref_unk": "xref", "use_term": "consider"}
SYNONYM_TAGS = ["synonym", *(f"{scope}_synonym" for scope in SYNONYMS)]

value = pl.col("value")
# Such a clause holds only in some context, such as one species.
IS_CONTEXTUAL = value.str.contains("gci_filler|gci_predicate").fill_null(False)


class Clauses:
    """The `tag: value` lines of one kind of stanza, each with its stanza's id as `subject`."""

    def __init__(self, lines: pl.DataFrame, kind: str) -> None:
        lines = lines.filter(value.is_not_null(), ~pl.col("opens"), kind=kind)
        ids = lines.filter(tag="id").select("stanza", subject=id_in(FIRST_ID)).drop_nulls()
        self.ids = ids.unique("stanza", keep="first", maintain_order=True)
        self.all = lines.join(self.ids, on="stanza", maintain_order="left").select(
            "subject", "line", "tag", "value"
        )
        self._by_tag = self.all.partition_by("tag", as_dict=True)

    def __call__(self, *tags: str) -> pl.DataFrame:
        return pl.concat(self._by_tag.get((tag,), self.all.clear()) for tag in tags)


def split_lines(data: bytes, source: str | Path) -> pl.DataFrame:
    """Each line that says something: its number, its stanza's number and kind, tag and value."""
    content = pl.col("content")
    lines = pl.Series("content", [data]).cast(pl.String).str.split("\n").explode().to_frame()
    lines = lines.with_row_index("line", offset=1)
    if (long := lines.filter(content.str.len_bytes() > MAX_LINE_LENGTH)).height:
        cause = f"the line is longer than {MAX_LINE_LENGTH:,} characters"
        raise InputError(source, cause, f"line {long['line'][0]}")
    if lines["content"].str.ends_with("\\").any():
        lines = _join_continued(lines)
    parts, opens = pl.col("parts").struct, pl.col("opens")
    lines = (
        lines.lazy()
        .with_columns(content.str.strip_chars())
        .filter(content != "", ~content.str.starts_with("!"))
        .with_columns(
            opens=content.str.contains(r"^\[\s*\w+\s*\]"), parts=content.str.splitn(":", 2)
        )
        .select(
            "line",
            "opens",
            stanza=opens.cum_sum(),
            kind=pl.when(opens)
            .then(content)
            .str.extract(r"(\w+)")
            .str.to_lowercase()
            .forward_fill(),
            tag=pl.when(~opens)
            .then(parts[0])
            .str.strip_chars_end()
            .str.to_lowercase()
            .replace(OLD_TAGS),
            value=parts[1].str.strip_chars_start(),
        )
        .collect()
    )
    # A second id starts a stanza of its own: its clauses must not go to the term above it.
    is_id = pl.col("tag").eq_missing("id")
    id_stanza = pl.when(is_id).then("stanza")
    unmarked = id_stanza.eq_missing(id_stanza.forward_fill().shift()) & is_id
    return lines.with_columns(unmarked=unmarked & (pl.col("stanza") > 0)).with_columns(
        pl.col("stanza") + pl.col("unmarked").cum_sum()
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


def unescaped(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(ESCAPES).str.strip_chars()


def plain_text() -> pl.Expr:
    return unescaped(value.str.replace(TRAILER, ""))


def quoted_text() -> pl.Expr:
    # Without both quotation marks, the text runs up to its scope or its list of sources.
    unclosed = pl.when(~value.str.contains(QUOTED)).then(value)
    loose = unclosed.str.replace(r"\s*(\s(EXACT|NARROW|BROAD|RELATED)\b.*|\[[^\[]*\])$", "")
    # A quotation mark that nobody escaped is followed by neither a scope nor the sources.
    closed = r'^"(?:[^"\\]|\\.)*"(?:\s*(?:$|[\[{!])|\s+(?i:EXACT|NARROW|BROAD|RELATED)\b)'
    inner = pl.when(~value.str.contains(closed)).then(value).str.extract(r'^"(.*)"[^"]*\[')
    whole = value.str.extract(QUOTED, 0).str.strip_prefix('"').str.strip_suffix('"')
    return unescaped(pl.coalesce(inner, whole, loose.str.strip_chars('"“”')))


def id_in(pattern: str) -> pl.Expr:
    return unescaped(value.str.extract(pattern))


def xref_id() -> pl.Expr:
    """Real cross-references hold spaces, so one ends only where something else begins."""
    return unescaped(value.str.replace(r'\s+["{!].*', ""))


def synonym_scope() -> pl.Expr:
    after_text = value.str.replace(r'^"(?:[^"\\]|\\.)*"', "")
    stated = after_text.str.extract(r"(?i)^[^\[{!]*?\b(exact|narrow|broad|related)\b")
    return pl.coalesce(
        stated.str.to_lowercase(),
        pl.when(pl.col("tag") != "synonym").then(pl.col("tag").str.strip_suffix("_synonym")),
        pl.lit("related"),
    )
