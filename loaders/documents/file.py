"""An open file, as each format's reader gets it."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kb.errors import InputError
from loaders.files import decode

# For whatever is held in memory in one piece: a line, or a file that cannot be streamed.
MAX_PIECE_BYTES = 256 * 2**20
CHUNK_BYTES = 2**20


class WrongKindError(InputError):
    """A file that holds no documents, such as a picture or an ontology."""


@dataclass(frozen=True)
class Columns:
    """The columns of a table, or keys of a JSON record, that the user has named."""

    text: Sequence[str] = ()
    id: str | None = None


@dataclass(frozen=True)
class File:
    # Its path. Also the id of a document that is the whole file and has no id of its own.
    name: str
    stream: io.BufferedReader
    columns: Columns

    def numbered(self, number: int) -> str:
        """An id for one of several documents in this file."""
        return f"{self.name}#{number}"

    def content(self) -> bytes:
        data = self.stream.read(MAX_PIECE_BYTES + 1)
        if len(data) > MAX_PIECE_BYTES:
            raise InputError(self.name, f"it is over {MAX_PIECE_BYTES >> 20} MB. Split it.")
        return data

    def text(self) -> str:
        return decode(self.content(), self.name)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line without its ending, numbered from 1."""
        number = 0
        for chunk in self._chunks():
            for line in io.StringIO(decode(chunk, self.name), newline=None):
                number += 1
                yield number, line.removesuffix("\n")

    def _chunks(self) -> Iterator[bytes]:
        if b"\0" in self.stream.peek()[:4]:
            yield self.content()  # UTF-16 cannot be cut at a line feed's byte
        while chunk := self.stream.read(CHUNK_BYTES):
            rest = self.stream.readline(MAX_PIECE_BYTES)
            if len(rest) == MAX_PIECE_BYTES:
                raise InputError(self.name, f"a line is over {MAX_PIECE_BYTES >> 20} MB long")
            yield chunk + rest
