"""The processes that answer queries on the embedded graph, and the form of their answers."""

import json
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from kb.graph.store import (
    Answer,
    OutdatedError,
    QueryError,
    Question,
    node,
    node_id,
    path,
    relationship,
)

MAX_WORKERS = 4
# The engine gets this long to stop a query by itself, before its process is ended.
GRACE_SECONDS = 0.5


class Worker:
    """One process running worker.py, which ends when its input closes."""

    def __init__(self, file: Path) -> None:
        self.file = file
        command = [sys.executable, "-P", str(Path(__file__).with_name("worker.py")), str(file)]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        if not self._output.readline():
            self.close()
            if file.exists():  # damaged, and perhaps so is the file that it was copied from
                for drawn in file.parent.glob(f"embedded.*{file.suffix}"):
                    drawn.unlink(missing_ok=True)
            raise OutdatedError

    def ask(self, question: Question) -> Answer:
        reply = self._exchange(question)
        ends: list[tuple[dict[str, Any], str]] = []
        rows = [[_plain(value, ends) for value in row] for row in reply["rows"]]
        self._name_ends(ends, question.seconds)
        return question.answer(reply["columns"], rows)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError):
            self._input.close()
        self._output.close()
        self._process.wait()

    def _exchange(self, question: Question) -> dict[str, Any]:
        request = json.dumps(vars(question), default=list).encode() + b"\n"
        deadline = time.monotonic() + question.seconds
        timer = threading.Timer(question.seconds + GRACE_SECONDS, self._process.kill)
        timer.start()
        try:
            self._input.write(request)
            self._input.flush()
            line = self._output.readline()
        except BaseException:
            self.close()
            raise
        finally:
            timer.cancel()
        if not line.endswith(b"\n"):
            self.close()
            line = b'{"error": "the engine gave up on it, probably for lack of memory"}'
        reply: dict[str, Any] = json.loads(line)
        if "error" not in reply:
            return reply
        if time.monotonic() >= deadline or reply["error"] == "Interrupted.":
            raise question.too_slow()
        raise QueryError(f"The query failed: {reply['error']}")

    def _name_ends(self, ends: list[tuple[dict[str, Any], str]], seconds: float) -> None:
        """The engine gives a relationship's ends as places in its tables; put their ids there."""

        def rows(cypher: str, **parameters: Any) -> Any:
            return self._exchange(Question(cypher, parameters, None, seconds))["rows"]

        if not ends:
            return
        offsets = defaultdict(set)
        for link, end in ends:
            offsets[link[end]["table"]].add(link[end]["offset"])
        labels, ids = dict(rows("CALL show_tables() RETURN id, name")), {}
        for table, wanted in offsets.items():
            label = labels[table]
            key = "key" if label == "Name" else "id"
            look_up = f"""UNWIND $wanted AS place MATCH (n:{label}) WHERE offset(id(n)) = place
                RETURN place, n.{key}"""
            for offset, value in rows(look_up, wanted=list(wanted)):
                ids[table, offset] = node_id(label, {key: value})
        for link, end in ends:
            link[end] = ids[link[end]["table"], link[end]["offset"]]


class WorkerPool:
    """Keeps workers between queries, for as long as their file is the current one."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._lock = threading.Lock()
        self._places = threading.Semaphore(MAX_WORKERS)

    @contextmanager
    def on(self, file: Path) -> Iterator[Worker]:
        with self._places:
            worker = self._take(file) or Worker(file)
            try:
                yield worker
            finally:
                with self._lock:
                    self._idle.append(worker)

    def close(self) -> None:
        self._take(None)

    def _take(self, file: Path | None) -> Worker | None:
        with self._lock:
            for worker in list(self._idle):
                if worker.file != file or not worker.is_alive():
                    self._idle.remove(worker)
                    worker.close()
            return self._idle.pop() if self._idle else None


def _plain(value: Any, ends: list[tuple[dict[str, Any], str]]) -> Any:
    if isinstance(value, list):
        return [_plain(item, ends) for item in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {"_NODES", "_RELS"}:
        if any(link["_ID"] is None for link in value["_RELS"]):
            return None  # an OPTIONAL MATCH found no path
        links = _plain(value["_RELS"], ends)
        # A variable-length relationship lists only the nodes between its ends.
        is_path = len(value["_NODES"]) > len(links)
        return path(_plain(value["_NODES"], ends), links) if is_path else links
    if not value.keys() >= {"_ID", "_LABEL"}:
        return {name: _plain(item, ends) for name, item in value.items()}
    properties = {name: item for name, item in value.items() if not name.startswith("_")}
    if "_SRC" not in value:
        return node(value["_LABEL"], properties)
    link = relationship(value["_LABEL"], value["_SRC"], value["_DST"], properties)
    ends += [(link, "_from"), (link, "_to")]
    return link
