"""Plain text: the file is one document."""

from collections.abc import Iterator

from kb.schema.corpus import Document
from loaders.documents.file import File


def read(file: File) -> Iterator[Document]:
    yield Document(file.name, "", file.text())
