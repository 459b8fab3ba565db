"""Tables on their way to a spreadsheet, where a cell is flat and must never run as a formula."""

import json

import polars as pl


def flattened(frame: pl.DataFrame) -> pl.DataFrame:
    """Lists of text joined by `|`, and anything else nested as JSON."""

    def flat(column: pl.Series) -> pl.Series:
        if column.dtype == pl.List(pl.String):
            return column.list.join("|")
        values = [json.dumps(value, ensure_ascii=False, default=str) for value in column.to_list()]
        return pl.Series(column.name, values, pl.String)

    return frame.with_columns(flat(column) for column in frame if column.dtype.is_nested())


def as_cells(frame: pl.DataFrame) -> pl.DataFrame:
    """Flatten, and put an apostrophe before text that a spreadsheet would take for a formula.

    >>> as_cells(pl.DataFrame({"name": ["=1+1", "velmar rash"]}))["name"].to_list()
    ["'=1+1", 'velmar rash']
    """
    return flattened(frame).with_columns(pl.col(pl.String).str.replace(r"^\s*[=+\-@]", "'${0}"))
