"""The graph in a Ladybug file inside the knowledge base's folder.

The engine's transactions do not survive a crash, so a file is never written once it has its
name. The lower layer has a file of its own, and each state is a copy of it with the upper layer
added: nothing is ever deleted from a graph.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from cypher import Engine, schema
from kb.atomic import replacing
from kb.errors import OntogrowError
from kb.folder import Snapshot
from kb.graph.drawing import Layer, asserted_layer, asserted_state
from kb.graph.growth import grown_layer
from kb.graph.pool import WorkerPool
from kb.graph.store import FOLDER, Answer, Question

if TYPE_CHECKING:
    import ladybug

SET_FLAGS = """LOAD FROM $rows MATCH (t:Term {id: id})
    SET t.is_seed = is_seed, t.is_category = is_category, t.mutex_group = mutex_group,
        t.parent_category = parent_category"""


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
            with _writing(lower) as connection:
                connection.execute(";".join(schema("embedded")))
                _add(connection, asserted_layer(snapshot))
        layer = grown_layer(snapshot)
        layer.nodes["Ontogrow"] = pl.DataFrame({"id": ["graph"], "state": state})
        with _writing(self._file(state), start=lower) as connection:
            _add(connection, layer)

    def files(self, snapshot: Snapshot, state: str) -> set[str]:
        return {self._file(name).name for name in (asserted_state(snapshot), state)}

    def ask(self, question: Question, state: str) -> Answer:
        with self._workers.on(self._file(state)) as worker:
            return worker.ask(question)

    def close(self) -> None:
        self._workers.close()

    def _file(self, state: str) -> Path:
        return self._folder / f"embedded.{state}.lbug"


@contextmanager
def _writing(file: Path, start: Path | None = None) -> Iterator["ladybug.Connection"]:
    import ladybug

    from kb.graph.worker import BUFFER_BYTES, MAX_FILE_BYTES

    with replacing(file) as draft:
        if start:
            shutil.copyfile(start, draft)
        try:
            with (
                ladybug.Database(
                    draft, buffer_pool_size=BUFFER_BYTES, max_db_size=MAX_FILE_BYTES
                ) as database,
                ladybug.Connection(database) as connection,
            ):
                yield connection
                connection.execute("CHECKPOINT")
        except RuntimeError as error:
            raise OntogrowError(f"The graph cannot be written in {file.parent}: {error}") from error


def _add(connection: "ladybug.Connection", layer: Layer) -> None:
    def copy(table: str, rows: pl.DataFrame, properties: list[str], options: str = "") -> None:
        if rows.height:
            columns = f"({', '.join(properties)})" if properties else ""
            connection.execute(f"COPY {table}{columns} FROM $rows {options}", {"rows": rows})

    for label, rows in layer.nodes.items():
        copy(label, rows, rows.columns)
    for link, rows in layer.links.items():
        copy(link.type, rows, rows.columns[2:], f"(from='{link.start}', to='{link.end}')")
    if layer.flags is not None and layer.flags.height:
        connection.execute(SET_FLAGS, {"rows": layer.flags})
