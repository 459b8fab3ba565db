"""The lines of an OBO file as columns, and expressions that take their values apart.

The grammar is at https://owlcollab.github.io/oboformat/doc/obo-syntax.html
"""

from pathlib import Path

import polars as pl

from kb.errors import InputError
from kb.rdf import SYNONYMS
from loaders.files import MAX_LINE_LENGTH

QUOTED = r'^"((?:[^"\\]|\\.)*)"'
AFTER_QUOTE = r"(?:\s*(?:$|[\[{!])|\s+(?i:EXACT|NARROW|BROAD|RELATED)(?:\s|\[|$))"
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
    lines = pl.read_lines(data, name="content").with_row_index("line", offset=1)
    if (long := lines.filter(content.str.len_bytes() > MAX_LINE_LENGTH)).height:
        cause = f"the line is longer than {MAX_LINE_LENGTH:,} characters"
        raise InputError(source, cause, f"line {long['line'][0]}")
    if lines["content"].str.ends_with("\\").any():
        lines = _join_continued(lines)
    opens, head = pl.col("opens"), pl.col("head")
    lines = (
        lines.with_columns(content.str.strip_chars())
        .filter(content != "", ~content.str.starts_with("!"))
        .with_columns(content.str.splitn(":", 2).struct.rename_fields(["head", "value"]))
        .unnest("content")
    )
    # A million lines have a few dozen different heads.
    heads = lines.select(head.unique()).with_columns(
        kind=head.str.extract(r"^\[\s*(\w+)\s*\]").str.to_lowercase(),
        tag=head.str.strip_chars_end().str.to_lowercase().replace(OLD_TAGS),
    )
    heads = heads.with_columns(opens=pl.col("kind").is_not_null())
    lines = lines.join(heads, on="head", how="left", maintain_order="left").select(
        "line",
        "opens",
        "tag",
        value.str.strip_chars_start(),
        pl.col("kind").forward_fill(),
        stanza=opens.cum_sum(),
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
    """Capturing with a pattern is slow, so only the rare values with escapes or faults get one."""
    odd = pl.when(~value.str.contains(rf'^"[^"\\]*"{AFTER_QUOTE}')).then(value)
    escaped = odd.str.extract(QUOTED + AFTER_QUOTE)
    with_inner_marks = odd.str.extract(r'^"(.*)"[^"]*\[')
    # Without both quotation marks, the text runs up to its scope or its list of sources.
    unclosed = odd.str.replace(r"\s*(\s(EXACT|NARROW|BROAD|RELATED)\b.*|\[[^\[]*\])$", "")
    mended = pl.coalesce(
        escaped, with_inner_marks, odd.str.extract(QUOTED), unclosed.str.strip_chars('"“”')
    )
    return unescaped(mended).fill_null(value.str.splitn('"', 3).struct[1].str.strip_chars())


def id_in(pattern: str) -> pl.Expr:
    return unescaped(value.str.extract(pattern))


def xref_id() -> pl.Expr:
    """Real cross-references hold spaces, so one ends only where something else begins."""
    return unescaped(value.str.replace(r'\s+["{!].*', ""))


def synonym_scope() -> pl.Expr:
    """The word after the text or, where that is not closed, before the sources."""
    after_text = value.str.replace_many({"\\\\": "", '\\"': ""}).str.splitn('"', 3).struct[2]
    word = after_text.str.strip_chars_start().str.head(5).str.to_lowercase()
    usual = word.replace_strict({scope[:5]: scope for scope in SYNONYMS}, default=None)
    odd = pl.when(usual.is_null()).then(value)
    return pl.coalesce(
        usual,
        odd.str.extract(r'\s(EXACT|NARROW|BROAD|RELATED)\s[^"]*$').str.to_lowercase(),
        pl.when(pl.col("tag") != "synonym").then(pl.col("tag").str.strip_suffix("_synonym")),
        pl.lit("related"),
    )
