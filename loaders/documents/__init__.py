"""Documents from files and folders."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from kb.errors import InputError
from kb.progress import log
from kb.schema.corpus import Document
from loaders.documents import json_lines, plain
from loaders.documents.file import Columns, File
from loaders.files import open_bytes, plain_name

READERS = {".txt": plain.read, ".md": plain.read, ".jsonl": json_lines.read}


def read_documents(
    sources: Iterable[str | os.PathLike[str]],
    *,
    text_columns: Sequence[str] = (),
    id_column: str | None = None,
    limit: int = 1000,
    full_text: bool = True,
    cache: Path | None = None,
) -> Iterator[Document]:
    paths = [Path(source) for source in sources]
    for path in paths:
        if not path.exists():
            raise InputError(path, "no such file or folder")
    return _read(paths, Columns(text_columns, id_column))


def _read(paths: list[Path], columns: Columns) -> Iterator[Document]:
    files = [f for p in paths for f in (sorted(p.rglob("*")) if p.is_dir() else [p]) if f.is_file()]
    for path in files:
        try:
            reader = READERS.get(plain_name(path).suffix.lower())
            if reader is None:
                raise InputError(path, "this is not a kind of document that can be read")
            with open_bytes(path) as stream:
                yield from reader(File(str(path), stream, columns))
        except InputError as error:
            if len(files) == 1:
                raise
            log.warning("Skipped %s", error)
