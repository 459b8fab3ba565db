"""JSON Lines: one document on each line."""

import json
from collections.abc import Iterator

from kb.errors import InputError
from kb.schema.corpus import Document
from loaders.documents.file import File


def read(file: File) -> Iterator[Document]:
    for number, line in file.lines():
        if line.strip():
            try:
                record = json.loads(line)
                text = record["text"]
            except (ValueError, KeyError, TypeError) as error:
                raise InputError(
                    file.name, "not a JSON object with a text", f"line {number}"
                ) from error
            yield Document(
                str(record.get("id", file.numbered(number))), record.get("title") or "", text
            )
