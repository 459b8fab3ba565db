"""What every part of the Python API shares: the folder, and the way a change is stored."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import polars as pl

from kb.corpus import Corpus
from kb.errors import InputError, OntogrowError
from kb.folder import Change, Folder, Snapshot
from kb.schema import RUNS
from kb.schema.corpus import Document

if TYPE_CHECKING:
    from loaders.documents.frame import Frame

Source = str | os.PathLike[str]


class Base:
    def __init__(
        self,
        folder: Source = "knowledge",
        *,
        neo4j: str | None = None,
        scheduler: str | None = None,
    ) -> None:
        """Name a knowledge base. The folder is created when something is first stored.

        `neo4j` is the address of a server that is to hold the graph, and the folder remembers
        it. `scheduler` is the address of a Dask scheduler for the work on each shard of text.
        """
        self.folder = Folder(folder)
        self.neo4j = neo4j
        self.scheduler = scheduler

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.folder.root)!r})"

    def _stored(self) -> Snapshot:
        if not self.folder.exists():
            raise InputError(
                self.folder.root,
                "there is no knowledge base here. Start one with `run`, `load` or `read`.",
            )
        return self.folder.read()

    def _text(self, snapshot: Snapshot) -> Corpus:
        corpus = Corpus(snapshot, scheduler=self.scheduler)
        if not corpus:
            raise OntogrowError("There is no text to learn from. Add some with `read`.")
        return corpus

    def _documents_in(
        self, sources: Iterable["Source | Frame"], **reading: Any
    ) -> Iterator[Document]:
        from loaders.documents import read_documents

        return read_documents(sources, cache=self.folder.root / "cache" / "fetched", **reading)

    @contextmanager
    def _changing(self, command: str, settings: Mapping[str, object]) -> Iterator[Change]:
        """Store a command's tables and the graph drawn from them, together or not at all."""
        from kb.graph import updating_graph

        with self.folder.write() as change, updating_graph(change, neo4j=self.neo4j):
            before = dict(change.files)
            yield change
            if change.files != before:
                _record_run(change, command, settings)


def _record_run(change: Change, command: str, settings: Mapping[str, object]) -> None:
    from importlib.metadata import version

    runs = change.table(RUNS)
    run = {
        "id": runs.height + 1,
        "command": command,
        "settings": json.dumps(settings, default=str, sort_keys=True),
        "version": version("ontogrow"),
    }
    change.put(RUNS, pl.concat([runs, pl.DataFrame([run], schema=RUNS.columns)]))
