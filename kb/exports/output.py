"""The files of one export, which appear together when it succeeds or not at all."""

import gzip
import io
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Self

import polars as pl

from kb.atomic import discard_drafts, replacing
from kb.errors import InputError
from kb.spreadsheets import as_cells


class Output:
    def __init__(self, path: Path) -> None:
        self.is_packed = path.suffix.lower() == ".gz"
        self.path = path.with_suffix("") if self.is_packed else path
        self.written: list[Path] = []
        self.lost: Counter[str] = Counter()  # what the format could not carry, by kind
        self._drafts, self._files = ExitStack(), ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        # Every file is closed, which is when a full disk shows, before any takes its place.
        self._drafts.push(self._files)
        self._drafts.__exit__(*failure)  # type: ignore[arg-type]

    def open(self, path: Path | None = None) -> IO[str]:
        path = Path(f"{path or self.path}{'.gz' if self.is_packed else ''}")
        if path.is_dir():
            raise InputError(path, "this is a folder. Name a file.")
        if not path.parent.is_dir():
            raise InputError(path.parent, "no such folder")
        self.written.append(path)
        discard_drafts(path.resolve())
        draft = self._drafts.enter_context(replacing(path.resolve()))
        file = self._files.enter_context(draft.open("wb"))
        stream = gzip.GzipFile("", "wb", 6, file, mtime=0) if self.is_packed else file
        return self._files.enter_context(io.TextIOWrapper(stream, "utf-8", newline=""))

    def write_sheet(self, rows: pl.DataFrame, *, preamble: str = "") -> None:
        """A table that people open in a spreadsheet."""
        separator = "," if self.path.suffix.lower() == ".csv" else "\t"
        file = self.open()
        file.write(preamble)
        file.write(one_line(as_cells(rows)).write_csv(separator=separator))


def one_line(rows: pl.DataFrame) -> pl.DataFrame:
    text = pl.col(pl.String).str.replace_all(r"[\t\r\n]+", " ")
    return rows.with_columns(text.replace("", None))
