"""A data frame of pandas or polars: a document in each row."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from kb.errors import InputError
from kb.schema.corpus import Document
from loaders.documents import records
from loaders.documents.file import Columns, File

NAME = "frame"


@runtime_checkable
class Frame(Protocol):
    @property
    def columns(self) -> Any: ...

    def __getitem__(self, column: Any, /) -> Any: ...


def read(frame: Frame, columns: Columns) -> Iterator[Document]:
    """A row without an id goes by its position, from 0. An index could hold patients' numbers."""
    cells = {str(name): frame[name] for name in frame.columns}
    if len(cells) < len(frame.columns):
        raise InputError(NAME, "two columns have the same name")
    rows = (dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True))
    return records.documents(enumerate(rows), File(NAME, Path(), columns))
