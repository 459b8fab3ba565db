"""Zip and tar archives, unpacked into a folder that lasts as long as the reading."""

import lzma
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from kb.errors import InputError
from loaders.files import plain_name, unpacked_limit
from loaders.ontologies.taxdump import FILES as TAXDUMP_FILES
from loaders.tables import TABLE_SUFFIXES, WORKBOOK_SUFFIXES

ONTOLOGY_SUFFIXES = [".obo", ".owl", ".ttl", ".rdf", ".ofn", ".owx", ".omn", ".nt", ".json", ".xml"]
MAX_MEMBERS = 10_000


def is_archive(path: Path) -> bool:
    if re.search(r"(?i)\.(zip|tgz|tar(\.\w+)?)$", path.name):
        return True
    if not path.is_file() or path.suffix.lower() in WORKBOOK_SUFFIXES:
        return False
    return zipfile.is_zipfile(path)  # a download need not have a suffix


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """The folder with the archive's ontology files. Errors name the archive, not the folder."""
    with tempfile.TemporaryDirectory(prefix="ontogrow-") as temporary:
        folder = Path(temporary)
        try:
            _unpack(path, folder)
        except (
            zipfile.BadZipFile,
            tarfile.TarError,
            EOFError,
            zlib.error,
            lzma.LZMAError,
        ) as error:
            raise InputError(path, "the archive is cut short or damaged") from error
        except RuntimeError as error:
            raise InputError(
                path, "the archive is encrypted, or packed in an unknown way"
            ) from error
        while len(inside := list(folder.iterdir())) == 1 and inside[0].is_dir():
            folder = inside[0]
        try:
            yield folder
        except InputError as error:
            source = str(error.source).replace(temporary, str(path))
            raise InputError(source, error.cause, error.place) from error


def _unpack(path: Path, folder: Path) -> None:
    allowance = unpacked_limit(path.stat().st_size)
    for number, (name, size, stream) in enumerate(_members(path)):
        allowance -= size
        if allowance < 0 or number >= MAX_MEMBERS:
            raise InputError(path, f"it unpacks to far above its size or {MAX_MEMBERS:,} files")
        # Steps that lead elsewhere are dropped, so nothing lands outside the folder.
        steps = PurePosixPath(name.replace("\\", "/").replace(":", "_")).parts
        steps = tuple(step for step in steps if step.strip("./"))
        if steps and stream and not steps[-1].startswith(".") and _is_wanted(steps[-1]):
            target = folder.joinpath(*steps)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(stream.read(size))


def _is_wanted(name: str) -> bool:
    plain = plain_name(name.lower())
    return plain.name in TAXDUMP_FILES or plain.suffix in {*ONTOLOGY_SUFFIXES, *TABLE_SUFFIXES}


def _members(path: Path) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            for entry in archive.infolist():
                with archive.open(entry) as stream:
                    yield entry.filename, entry.file_size, None if entry.is_dir() else stream
    else:
        with tarfile.open(path, "r|*") as tar:
            for member in tar:
                yield member.name, member.size, tar.extractfile(member) if member.isfile() else None
