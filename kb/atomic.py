"""Writing a file so that it is there whole or not at all."""

import glob
import io
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars as pl


def flush(path: Path) -> None:
    """Wait until a file, or a folder's list of files, is on the disk."""
    if os.name == "nt" and path.is_dir():
        return  # Windows cannot open a folder
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_parquet(rows: "pl.DataFrame", path: Path, **options: Any) -> None:
    """By way of memory, so that a full disk is an OSError: polars calls it a faulty file."""
    content = io.BytesIO()
    rows.write_parquet(content, **options)
    path.write_bytes(content.getbuffer())


def draft_of(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(4)}.{path.name}")


def discard_drafts(path: Path) -> None:
    """Delete the drafts of `path` that a killed process left behind."""
    for draft in path.parent.glob(f".{'[0-9a-f]' * 8}.{glob.escape(path.name)}"):
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        else:
            draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft's path; the draft takes the place of `path` if the block succeeds."""
    draft = draft_of(path)
    try:
        yield draft
        flush(draft)
        draft.replace(path)
        flush(path.parent)
    finally:
        draft.unlink(missing_ok=True)
