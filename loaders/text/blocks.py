"""The stretches of documents that no sentence crosses: titles, paragraphs, headings and items."""

from collections.abc import Iterator, Sequence

import polars as pl

from kb.schema.corpus import Block, Document

COLUMNS = {
    "document": pl.UInt32,
    "start": pl.UInt32,
    "text": pl.String,
    "kind": pl.String,
    "section": pl.String,  # null where the headings in the text must tell
    "is_sentence": pl.Boolean,  # a parse that came with the document says so
}
# A line with its end, and the empty lines after it.
LINE = r"[^\r\n]*(?:[\r\n]\s*|$)"
EMPTY_LINE = r"\n\s*\n|\r[^\S\n]*\r"
BULLET = "[-*•◦▪●·–]"
MARKED = rf"^(?:{BULLET}|\(?(?:\d{{1,2}}|[a-z])[.)])\s"
LABELLED = r"^\p{Lu}[\p{L} /&-]{1,40}:(?:\s|$)"
# Editors, mail programs and report systems wrap lines between these widths.
NARROWEST_WRAP, WIDEST_WRAP = 35, 135
LONGEST_HEADING = 100


def find_blocks(documents: Sequence[Document]) -> pl.DataFrame:
    """Every block in reading order. `start` counts in the title for a title, else in the text."""
    rows = [(row, *block) for row, document in enumerate(documents) for block in _given(document)]
    given = pl.DataFrame(rows, COLUMNS, orient="row").with_row_index("source")
    is_plain = (pl.col("kind") == "prose") & ~pl.col("is_sentence")
    blocks = [given.filter(~is_plain), _blocks_of_plain_text(given.filter(is_plain))]
    return pl.concat(blocks).sort("source", maintain_order=True).drop("source")


def _given(document: Document) -> Iterator[tuple[int, str, str, str | None, bool]]:
    text = document.text
    if document.title and not document.holds_its_title:
        yield 0, document.title, "title", "", False
    if document.parse is not None:
        spans = document.parse.group_by("sentence", maintain_order=True).agg(
            pl.col("start").min(), pl.col("end").max()
        )
        for _, start, end in spans.iter_rows():
            yield start, text[start:end], "prose", "", True
    else:
        has_sections = any(block.section for block in document.blocks)
        for start, end, kind, section in document.blocks or [Block(0, len(text), "prose")]:
            yield start, text[start:end], kind, section if has_sections else None, False


def _blocks_of_plain_text(texts: pl.DataFrame) -> pl.DataFrame:
    text, length, source = pl.col("text"), pl.col("length"), pl.col("source")
    lines = (
        texts.with_columns(text.str.extract_all(LINE))
        .explode("text")
        .with_columns(length=text.str.len_chars(), line=text.str.strip_chars())
        .with_columns(
            start=pl.col("start") + length.cum_sum().over(source) - length,
            width=pl.col("line").str.len_chars(),
            ends_paragraph=text.str.contains(EMPTY_LINE) | source.is_last_distinct(),
        )
        .filter(pl.col("width") > 0)
    )
    block = (~_is_wrapped().shift(fill_value=False)).cum_sum()
    blocks = (
        lines.with_columns(block=block)
        .group_by("block", maintain_order=True)
        .agg(
            pl.first("source", "document", "start", "section", "is_sentence"),
            pl.last("ends_paragraph"),
            text.str.join(),
        )
        .with_columns(line=text.str.strip_chars())
    )
    section = pl.when(source.is_first_distinct()).then("section")
    return blocks.with_columns(kind=_kind(), section=section).select(texts.columns)


def _is_wrapped() -> pl.Expr:
    """Whether a line was broken only because the next word did not fit."""
    width, following = pl.col("width"), pl.col("line").shift(-1)
    margin = width.max().over("source")
    next_word = following.str.extract(r"^(\S+)").str.len_chars()
    # Not the whole margin: proportional type and a few long lines blur it.
    is_full = margin.is_between(NARROWEST_WRAP, WIDEST_WRAP) & (width + next_word >= 0.8 * margin)
    # A narrow column is told from a list by its several words a line and its final stop.
    last_line = pl.when("ends_paragraph").then("line").backward_fill()
    is_column = pl.col("line").str.contains(r"\s\S+\s.*[^:]$") & last_line.str.contains("[.!?]$")
    runs_on = ((width >= NARROWEST_WRAP) | is_column) & following.str.contains(r"^\p{Ll}")
    starts_afresh = following.str.contains(f"{MARKED}|{LABELLED}")
    return (~pl.col("ends_paragraph") & ~starts_afresh & (is_full | runs_on)).fill_null(False)


def _kind() -> pl.Expr:
    line, ends_paragraph = pl.col("line"), pl.col("ends_paragraph")
    is_bare = (line.str.len_chars() <= LONGEST_HEADING) & ~line.str.contains(r"""[.!?;]["”)]?$|:""")
    bare_above = (is_bare & ~ends_paragraph).shift(fill_value=False)
    bare_below = is_bare.shift(-1, fill_value=False) & ~ends_paragraph
    is_last = pl.col("source").is_last_distinct()
    return (
        pl.when(line.str.contains(r"^#{1,6} "))
        .then(pl.lit("heading"))
        .when(line.str.contains(MARKED) | is_bare & (bare_above | bare_below))
        .then(pl.lit("item"))
        .when(is_bare & ~is_last & line.str.contains(r"^[\d. ]*\p{Lu}"))
        .then(pl.lit("heading"))
        .otherwise(pl.lit("prose"))
    )
