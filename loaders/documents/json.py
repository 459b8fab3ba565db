"""JSON Lines and JSON: objects with a text, or BioC documents."""

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

from kb.errors import InputError
from kb.schema.corpus import Document
from loaders.documents import bioc, records
from loaders.documents.file import File
from loaders.documents.records import Record

# Keys under which a file wraps its list of documents.
WRAPPERS = ("documents", "PubTator3", "data", "records", "results", "articles", "items")


def read(file: File) -> Iterator[Document]:
    found = _objects(file)
    first = list(itertools.islice(found, 1))
    found = itertools.chain(first, found)
    if first and "passages" in first[0][1] and "text" not in first[0][1]:
        for number, record in found:
            yield from bioc.document(record, file, number)
    else:
        yield from records.documents(found, file)


def _objects(file: File) -> Iterator[tuple[int, Record]]:
    """Each object, with its place among the file's objects."""
    objects = (record for line, value in _values(file) for record in _unwrapped(value, file, line))
    return enumerate(objects, 1)


def _values(file: File) -> Iterator[tuple[int, Any]]:
    if _is_one_value(file):
        text = file.text()
        try:
            yield 1, json.loads(text, strict=False)
        except (ValueError, RecursionError) as error:
            place = f"line {getattr(error, 'lineno', 1)}"
            raise InputError(file.name, _cause(error), place) from error
        return
    for number, line in file.lines():
        try:
            if line and not line.isspace():
                yield number, json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            file.skip(_cause(error), f"line {number}")


def _is_one_value(file: File) -> bool:
    """Whether the file is an array or an indented object, whatever its suffix says."""
    return bool(re.match(r"\s*(\[|\{([^\n\r]*[,\[{])? *[\n\r])", file.start()))


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    return f"broken JSON ({getattr(error, 'msg', error)})"


def _unwrapped(value: Any, file: File, line: int) -> Iterator[Record]:
    if value and isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = [{"text": text} for text in value]
    for item in value if isinstance(value, list) else [value]:
        if not isinstance(item, dict):
            file.skip("not a JSON object", f"line {line}")
        elif _is_frame(item):
            rows = next(iter(item.values()))
            yield from ({name: cells[row] for name, cells in item.items()} for row in rows)
        else:
            lists = (item[key] for key in WRAPPERS if isinstance(item.get(key), list))
            wrapped = [item] if "text" in item else next(lists, [item])
            yield from (one for one in wrapped if isinstance(one, dict))


def _is_frame(item: dict[str, Any]) -> bool:
    """Whether this is an object of columns, each with its cells by row, as pandas writes it."""
    first = next(iter(item.values()), None)
    return (
        isinstance(first, dict)
        and all(isinstance(cells, dict) and cells.keys() == first.keys() for cells in item.values())
        and all(row.isdecimal() for row in first)
    )
