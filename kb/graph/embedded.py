"""The graph in a Ladybug file inside the knowledge base's folder.

The engine's transactions do not survive a crash, so a file is never written once it has its
name. The lower layer has a file of its own, and each state is a copy of it with the upper layer
added: nothing is ever deleted from a graph.
"""

import errno
import glob
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from cypher import Engine, schema
from kb.atomic import replacing, write_parquet
from kb.errors import OntogrowError
from kb.folder import Snapshot
from kb.graph.drawing import Layer, asserted_layer, asserted_state
from kb.graph.growth import grown_layer
from kb.graph.pool import WorkerPool
from kb.graph.store import FOLDER, Answer, Question

FULL_DISK_BYTES = 2**24
# The engine reads a row group per thread.
PARCEL: dict[str, Any] = {
    "compression": "uncompressed",
    "statistics": False,
    "row_group_size": 2**15,
}


class EmbeddedStore:
    engine: Engine = "embedded"

    def __init__(self, root: Path) -> None:
        self._folder = root / FOLDER
        self._workers = WorkerPool()

    def check(self) -> None:
        pass

    def shows(self, state: str) -> bool:
        return self._file(state).exists()

    def draw(self, snapshot: Snapshot, state: str) -> None:
        lower = self._file(asserted_state(snapshot))
        if not lower.exists():
            _write(lower, asserted_layer(snapshot), start=None)
        layer = grown_layer(snapshot)
        layer.nodes["Ontogrow"] = pl.DataFrame({"id": ["graph"], "state": state})
        _write(self._file(state), layer, start=lower)

    def files(self, snapshot: Snapshot, state: str) -> set[str]:
        return {self._file(name).name for name in (asserted_state(snapshot), state)}

    def ask(self, question: Question, state: str) -> Answer:
        with self._workers.on(self._file(state)) as worker:
            return worker.ask(question)

    def close(self) -> None:
        self._workers.close()

    def _file(self, state: str) -> Path:
        return self._folder / f"embedded.{state}.lbug"


def _write(file: Path, layer: Layer, *, start: Path | None) -> None:
    """Write a graph file: a layer added to a copy of `start`, or to an empty graph."""
    import ladybug

    from kb.graph.worker import BUFFER_BYTES, MAX_FILE_BYTES

    with replacing(file) as draft:
        if start:
            shutil.copyfile(start, draft)
        # Rows go by way of a file: given a frame, the engine spends a second importing pandas.
        parcel = draft.with_suffix(".parquet")
        pattern = glob.escape(parcel.as_posix()).replace("\\", "\\\\").replace("'", "\\'")
        try:
            with (
                ladybug.Database(
                    draft, buffer_pool_size=BUFFER_BYTES, max_db_size=MAX_FILE_BYTES
                ) as database,
                ladybug.Connection(database) as connection,
            ):
                if not start:
                    connection.execute(";".join(schema("embedded")))
                for opening, rows, closing in _statements(layer):
                    if rows.height:
                        write_parquet(rows, parcel, **PARCEL)
                        connection.execute(f"{opening} FROM '{pattern}' {closing}")
                connection.execute("CHECKPOINT")
        except RuntimeError as error:
            # The engine words a full disk in many ways, some of which claim success.
            if shutil.disk_usage(file.parent).free < FULL_DISK_BYTES:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from error
            raise OntogrowError(
                f"The graph cannot be written: {error}\n"
                f"It is safe to delete {file.parent}: the graph is then drawn afresh."
            ) from error


def _statements(layer: Layer) -> Iterator[tuple[str, pl.DataFrame, str]]:
    """Each table of rows, between the Cypher that goes before it and after it."""
    for label, rows in layer.nodes.items():
        yield f"COPY {label}({', '.join(rows.columns)})", rows, ""
    for link, rows in layer.links.items():
        properties = f"({', '.join(rows.columns[2:])})" if rows.width > 2 else ""
        yield f"COPY {link.type}{properties}", rows, f"(from='{link.start}', to='{link.end}')"
    if layer.flags is not None:
        flags = ", ".join(f"t.{flag} = {flag}" for flag in layer.flags.columns[1:])
        yield "LOAD", layer.flags, f"MATCH (t:Term {{id: id}}) SET {flags}"
