"""A file as each format's reader gets it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kb.errors import InputError
from loaders.files import decode, open_bytes, open_lines, read_whole

MAX_FAULTS = 1000
START_BYTES = 2**15


class WrongKindError(InputError):
    """A file of a kind that holds no documents, such as a picture or an ontology."""


@dataclass(frozen=True)
class Columns:
    """The columns of a table, or keys of a JSON object, that the user has named."""

    text: Sequence[str] = ()
    id: str | None = None


@dataclass(frozen=True)
class File:
    name: str  # for messages, and the id of a document that has none of its own
    path: Path  # for a member of an archive, a scratch copy
    columns: Columns = field(default_factory=Columns)
    faults: list[InputError] = field(default_factory=list)

    def numbered(self, number: int) -> str:
        """An id for one of several documents in this file."""
        return f"{self.name}#{number}"

    def named_in(self, error: InputError) -> InputError:
        """The same fault, with this file's name in place of its path."""
        return (
            InputError(self.name, error.cause, error.place) if error.source == self.path else error
        )

    def skip(self, cause: str, place: str) -> None:
        """Note a bad record, so that the good ones around it can still be read."""
        self.faults.append(InputError(self.name, cause, place))
        if len(self.faults) > MAX_FAULTS:
            raise InputError(self.name, f"over {MAX_FAULTS:,} records are faulty: {cause}", place)

    def start(self) -> str:
        """The ASCII letters of the file's first lines, which are enough to tell its format."""
        with open_bytes(self.path) as stream:
            return stream.read(START_BYTES).replace(b"\0", b"").decode("ascii", "ignore")

    def content(self) -> bytes:
        return read_whole(self.path)

    def text(self) -> str:
        return decode(self.content(), self.name)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line without its ending, numbered from 1."""
        with open_lines(self.path) as lines:
            for number, line in enumerate(lines, 1):
                # Files that were joined keep their byte-order marks.
                yield number, line.rstrip("\r\n").removeprefix("\ufeff")
