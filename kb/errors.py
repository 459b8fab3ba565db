"""Faults that a user can mend. The command line prints them as one plain message."""

from pathlib import Path


class OntogrowError(ValueError):
    """A request that cannot be met; the message says why and what to do."""


class InputError(OntogrowError):
    """A file or address that cannot be read.

    >>> str(InputError("go.obo", "the file ends inside a stanza", "line 12"))
    'go.obo, line 12: the file ends inside a stanza'
    """

    def __init__(self, source: str | Path, cause: str, place: str = "") -> None:
        # All three go to the base class so that the error survives a trip from a worker process.
        super().__init__(source, cause, place)
        self.source, self.cause, self.place = source, cause, place

    def __str__(self) -> str:
        return f"{self.source}{', ' if self.place else ''}{self.place}: {self.cause}"


class BusyError(OntogrowError):
    """Another process is writing to the knowledge base."""
