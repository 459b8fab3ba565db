"""Zip and tar archives. Members are copied, one at a time, to a scratch file of our own naming."""

import re
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from kb.errors import InputError
from loaders.documents.file import File
from loaders.files import (
    CHUNK_BYTES,
    MAX_EXPANSION,
    ZIP_DAMAGE,
    open_bytes,
    plain_name,
    unpacked_limit,
)

MAX_NESTING = 2

Opener = Callable[[], IO[bytes] | None]


def is_archive(name: str) -> bool:
    return plain_name(name).suffix.lower() in (".zip", ".tar", ".tgz")


def is_hidden(name: str) -> bool:
    """What systems and editors leave beside a user's files."""
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder that only this user can read."""
    with tempfile.TemporaryDirectory(prefix="ontogrow-") as folder:
        yield Path(folder)


def members(archive: File) -> Iterator[File | InputError]:
    """Each member, which lasts until the next one is taken, or why it cannot be unpacked."""
    return _Unpacking(archive).members(archive, 1)


class _Unpacking:
    def __init__(self, archive: File) -> None:
        # One allowance for all members at all depths: many small bombs are a bomb too.
        self.allowance = unpacked_limit(archive.path.stat().st_size)

    def members(self, archive: File, depth: int) -> Iterator[File | InputError]:
        with scratch() as folder:
            for inner, opener in self._entries(archive):
                if any(is_hidden(part) and part != ".." for part in PurePosixPath(inner).parts):
                    continue
                suffix = re.sub(r"[^.\w]", "", plain_name(inner).suffix)[:10]
                name = f"{archive.name}/{inner.removeprefix('./')}"
                member = File(name, folder / f"member{suffix}", archive.columns)
                try:
                    self._copy(opener, member)
                    if not is_archive(name):
                        yield member
                    elif depth < MAX_NESTING:
                        yield from self.members(member, depth + 1)
                    else:
                        yield InputError(name, f"archives are nested over {MAX_NESTING} deep")
                except InputError as error:
                    if self.allowance < 0:
                        raise
                    yield member.named_in(error)

    def _entries(self, archive: File) -> Iterator[tuple[str, Opener]]:
        with _naming_damage(archive):
            if archive.path.suffix.lower() == ".zip":
                with zipfile.ZipFile(archive.path) as zipped:
                    for entry in sorted(zipped.infolist(), key=lambda entry: entry.filename):
                        if not entry.filename.endswith("/"):
                            yield entry.filename, partial(zipped.open, entry)
            else:
                # Left to itself, tarfile would unpack without a limit.
                with open_bytes(archive.path) as stream, tarfile.open(None, "r|", stream) as tar:
                    for info in tar:
                        if info.isfile():  # links and devices are never followed
                            yield info.name, partial(tar.extractfile, info)

    def _copy(self, opener: Opener, member: File) -> None:
        with member.path.open("wb") as copy:
            for chunk in _chunks(opener, member):
                self._spend(len(chunk), member)
                copy.write(chunk)
        with open_bytes(member.path) as stream:
            while not stream.seekable() and (chunk := stream.read(CHUNK_BYTES)):
                self._spend(len(chunk), member)  # the member is compressed itself

    def _spend(self, size: int, member: File) -> None:
        self.allowance -= size
        if self.allowance < 0:
            raise InputError(
                member.name, f"the archive unpacks to over {MAX_EXPANSION} times its size"
            )


def _chunks(opener: Opener, member: File) -> Iterator[bytes]:
    with _naming_damage(member):
        stream = opener()
        while stream and (chunk := stream.read(CHUNK_BYTES)):
            yield chunk


@contextmanager
def _naming_damage(file: File) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (tarfile.TarError, *ZIP_DAMAGE) as error:
        cause = "it needs a password" if "encrypted" in str(error) else error
        raise InputError(file.name, f"it cannot be unpacked ({cause})") from error
