"""Opening a user's file, compressed or not, as bytes or as text."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from kb.errors import InputError

DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
# The first bytes tell, not the name: a browser may unpack a download and keep its ".gz".
MARKS = {b"\x1f\x8b": ".gz", b"BZh": ".bz2", b"\xfd7zXZ": ".xz"}
# Real ontologies and corpora unpack to at most about 60 times their size.
MAX_EXPANSION = 250
ALWAYS_ALLOWED_BYTES = 64 * 2**20
MAX_LINE_LENGTH = 50_000_000
# For files that cannot be streamed, such as plain text, PDF and workbooks.
MAX_WHOLE_BYTES = 256 * 2**20
CHUNK_BYTES = 2**20
ENCODING_SAMPLE_BYTES = 32 * 2**20
BINARY_SAMPLE_LENGTH = 2**14
# Text that went through an old system holds a stray control code; other data is full of them.
MAX_BINARY_SHARE = 0.01
# zipfile raises RuntimeError for a password, and NotImplementedError for a method it lacks.
ZIP_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


def plain_name(name: str | Path) -> Path:
    """A file's name without its compression suffix.

    >>> plain_name("data/GO.obo.GZ").name
    'GO.obo'
    """
    path = Path(name)
    return path.with_suffix("") if path.suffix.lower() in DECOMPRESSORS else path


def unpacked_limit(packed_size: int) -> int:
    return max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * packed_size)


class _Unpacked(io.RawIOBase):
    """A decompressing stream whose faults name `source`, and which cannot expand without end."""

    def __init__(self, stream: IO[bytes], source: Path, packed: IO[bytes]) -> None:
        self._stream, self._source, self._packed = stream, source, packed
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._stream.read(len(buffer))
        except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            raise InputError(self._source, f"the file is cut short or damaged ({error})") from error
        self._size += len(data)
        # Against what has been read so far, so that a large bomb is refused as soon as a small one.
        if self._size > unpacked_limit(self._packed.tell() if self._packed.seekable() else 0):
            raise InputError(self._source, f"it unpacks to over {MAX_EXPANSION} times its size")
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    """Stream a file's content. The stream can `peek`, but may not be able to `seek`."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(path, str(error.strerror).lower()) from error
    with file:
        start = file.peek()
        decompress = next(
            (DECOMPRESSORS[MARKS[mark]] for mark in MARKS if start.startswith(mark)), None
        )
        if decompress:
            yield io.BufferedReader(_Unpacked(decompress(file), path, file), CHUNK_BYTES)
        else:
            yield file


def read_whole(path: Path) -> bytes:
    return read_at_most(path, MAX_WHOLE_BYTES, f"it is over {MAX_WHOLE_BYTES >> 20} MB. Split it.")


def read_at_most(path: Path, size: int, cause: str) -> bytes:
    """A file's content, or an InputError with `cause` as soon as it passes `size`."""
    content = io.BytesIO()
    with open_bytes(path) as stream:
        while content.write(stream.read(CHUNK_BYTES)):
            if max(content.tell(), path.stat().st_size) > size:
                raise InputError(path, cause)
    return content.getvalue()


def office_parts(data: bytes, names: str, source: str | Path) -> Iterator[bytes]:
    """The parts of an Office file, which is a zip archive, whose names match a pattern."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
            if sum(part.file_size for part in parts) > unpacked_limit(len(data)):
                raise InputError(source, f"it unpacks to over {MAX_EXPANSION} times its size")
            for part in parts:
                if re.fullmatch(names, part.filename):
                    with archive.open(part) as stream:
                        yield stream.read(part.file_size)  # and no more, if the size is a lie
    except InputError:
        raise
    except ZIP_DAMAGE as error:
        raise InputError(source, "it is damaged, or needs a password") from error


def is_binary(text: str) -> bool:
    r"""
    >>> is_binary("Clear\0 lungs"), is_binary("C\0l\0e\0a\0r\0")
    (False, True)
    """
    start = text[:BINARY_SAMPLE_LENGTH].rstrip("\0")
    return len(re.findall(r"[\x00-\x06]", start)) > max(2, MAX_BINARY_SHARE * len(start))


def _encoding(start: bytes, source: str | Path) -> str:
    from charset_normalizer import from_bytes

    # What English text is saved in; among all code pages, a short file is anyone's guess.
    best = from_bytes(
        start, cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"], threshold=1
    ).best()
    if best is None:
        raise InputError(source, "this is not text in UTF-8, UTF-16 or Windows-1252")
    return "utf_8_sig" if best.encoding == "utf_8" else best.encoding


def decode(data: bytes, source: str | Path) -> str:
    """Bytes as text without a byte-order mark. Line ends stay as they are."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode(_encoding(data, source))


@contextmanager
def open_lines(path: Path) -> Iterator[Iterator[str]]:
    """Stream a text file's lines, with their line ends."""
    with open_bytes(path) as stream:
        start = stream.read(ENCODING_SAMPLE_BYTES)
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)  # a cut letter at the end is no fault
        encoding = "utf-8-sig"
    except UnicodeDecodeError:
        encoding = _encoding(start, path)
    with open_bytes(path) as stream:
        yield _lines(io.TextIOWrapper(stream, encoding, newline=""), path)


def _lines(text: IO[str], source: Path) -> Iterator[str]:
    number = 0
    try:
        while line := text.readline(MAX_LINE_LENGTH + 1):
            number += 1
            if len(line) > MAX_LINE_LENGTH:
                cause = f"the line is longer than {MAX_LINE_LENGTH:,} characters"
                raise InputError(source, cause, f"line {number}")
            yield line
    except UnicodeDecodeError as error:
        cause = f"the text stops being {error.encoding}. Save the file as UTF-8."
        raise InputError(source, cause, f"after line {number}") from error
