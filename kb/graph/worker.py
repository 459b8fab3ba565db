"""Answers queries on one embedded graph file: a line of JSON in, a line of JSON out.

It runs as a process of its own, because the engine cannot interrupt every query, and a query
that exhausts memory must not take a web server down. It imports no more than the engine.
"""

import json
import sys
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

import ladybug

# Unless told otherwise, the engine ends a path at 30 steps without a word.
MAX_PATH_LENGTH = 200
BUFFER_BYTES = 2 * 2**30
QUERY_BYTES = 4 * 2**30
# The engine reserves this much address space. Its default of 8 TB fails in many containers.
MAX_FILE_BYTES = 2**36


def answer(connection: ladybug.Connection, request: dict[str, Any]) -> dict[str, Any]:
    connection.set_query_timeout(max(1, round(request["seconds"] * 1000)))
    result = connection.execute(request["cypher"], request["parameters"])
    assert isinstance(result, ladybug.QueryResult)  # the guard lets one statement through
    with result:
        limit = request["max_rows"]
        rows = result.get_all() if limit is None else result.get_n(limit + 1)
        return {"columns": result.get_column_names(), "rows": rows}


def plain(value: object) -> object:
    if isinstance(value, Decimal):  # a sum of integers
        return int(value) if value == int(value) else float(value)
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def connect(file: str) -> ladybug.Connection:
    database = ladybug.Database(
        file, read_only=True, buffer_pool_size=BUFFER_BYTES, max_db_size=MAX_FILE_BYTES
    )
    connection = ladybug.Connection(database)
    connection.execute(f"CALL var_length_extend_max_depth={MAX_PATH_LENGTH}")
    return connection


def cap_memory() -> None:
    """Lists and strings grow outside the engine's buffer, so the process needs a cap too."""
    if sys.platform == "linux":
        import resource

        pages = int(Path("/proc/self/statm").read_text().split()[0])
        cap = pages * resource.getpagesize() + QUERY_BYTES
        with suppress(ValueError):  # a lower cap is in force
            resource.setrlimit(resource.RLIMIT_AS, (cap, cap))


def main(file: str) -> None:
    connection = connect(file)
    cap_memory()
    print("ready", flush=True)
    for line in sys.stdin.buffer:
        try:
            reply = json.dumps(answer(connection, json.loads(line)), default=plain)
        except Exception as error:
            reply = json.dumps({"error": str(error) or type(error).__name__})
        print(reply, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
