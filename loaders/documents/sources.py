"""From what a user names to a stream of documents, with a report on what was left out."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from kb.errors import InputError, OntogrowError
from kb.folder import Folder
from kb.progress import log
from kb.schema.corpus import Document
from loaders.documents import archives, frame
from loaders.documents.file import Columns, File, WrongKindError
from loaders.documents.formats import reader_for
from loaders.documents.frame import Frame

QUERY = re.compile(r"(europepmc|pubmed):(.*)", re.IGNORECASE | re.DOTALL)
DEFAULT_LIMIT = 1000
NAMED_AT_MOST = 10
SURROGATE = re.compile("[\ud800-\udfff]")


def read_documents(
    sources: Iterable[str | os.PathLike[str] | Frame],
    *,
    text_columns: Sequence[str] = (),
    id_column: str | None = None,
    limit: int = DEFAULT_LIMIT,
    full_text: bool = True,
    cache: Path | None = None,
) -> Iterator[Document]:
    """Stream the documents of files, folders, data frames, `europepmc:QUERY` and `pubmed:QUERY`.

    A wrong path is an InputError at once. A fault in a lone file, or finding no document at all,
    is an InputError while reading; one bad file among many is named and skipped.

    `text_columns` and `id_column` apply to tables and JSON. A query brings at most `limit` hits,
    and keeps its replies in `cache`, so that it can resume.
    """
    given = [source if isinstance(source, Frame) else _checked(source) for source in sources]
    if not given:
        raise OntogrowError("Name a file, a folder or a query to read.")
    if limit < 1:
        raise OntogrowError("The limit on a query's hits must be 1 or more.")
    columns = Columns([text_columns] if isinstance(text_columns, str) else text_columns, id_column)
    return _Reading(given, columns, limit, full_text, cache).documents()


def _checked(source: str | os.PathLike[str]) -> str:
    name = os.fspath(source)
    if query := QUERY.match(name):
        if not query[2].strip():
            raise InputError(name, "the query is empty")
    # Path's own methods raise an error for a name that is too long, or for an unknown "~user".
    elif name != "-" and not os.path.exists(os.path.expanduser(name)):  # noqa: PTH110, PTH111
        hint = ". Download it first." if "://" in name else ""
        raise InputError(name, f"no such file or folder{hint}")
    return name


@dataclass
class _Reading:
    sources: list[str | Frame]
    columns: Columns
    limit: int
    full_text: bool
    cache: Path | None
    found: int = 0
    empty: list[str] = field(default_factory=list)
    other_kinds: list[str] = field(default_factory=list)

    def documents(self) -> Iterator[Document]:
        for source in self.sources:
            yield from self._source(source)
        if self.other_kinds:
            log.warning("Skipped, as files of another kind: %s", _some(self.other_kinds))
        if not self.found:
            names = [source if isinstance(source, str) else frame.NAME for source in self.sources]
            raise InputError(_some(names), "no document with any text was found")
        if self.empty:
            log.warning("Skipped, as documents without text: %s", _some(self.empty))

    def _source(self, source: str | Frame) -> Iterator[Document]:
        if not isinstance(source, str):
            yield from self._with_text(frame.read(source, self.columns))
        elif query := QUERY.match(source):
            from loaders.documents.literature import search

            hits = search(
                query[1].lower(), query[2].strip(), self.limit, self.full_text, self.cache
            )
            yield from self._with_text(hits)
        elif source == "-":
            with archives.scratch() as folder:
                with (folder / "stdin").open("wb") as copy:
                    shutil.copyfileobj(sys.stdin.buffer, copy)
                yield from self._file(File("stdin", folder / "stdin", self.columns), named=True)
        elif (path := Path(os.path.expanduser(source))).is_dir():  # noqa: PTH111
            for inner in _files_below(path):
                yield from self._file(File(_name(inner), inner, self.columns))
        elif path.is_file():
            yield from self._file(File(_name(path), path, self.columns), named=True)
        else:
            raise InputError(source, "this is not a regular file. To read a pipe, name `-`.")

    def _file(self, file: File, *, named: bool = False) -> Iterator[Document]:
        """`named` is for a file that the user named, rather than one in a folder or archive."""
        before = self.found
        try:
            if archives.is_archive(file.name):
                for member in archives.members(file):
                    if isinstance(member, InputError):
                        log.warning("Skipped %s", member)
                    else:
                        yield from self._file(member)
            else:
                yield from self._with_text(reader_for(file)(file))
            if file.faults and self.found == before:
                raise file.faults[0]
        except InputError as error:
            fault = file.named_in(error)
            if named and len(self.sources) == 1:
                raise fault from error
            if isinstance(error, WrongKindError) and not named:
                self.other_kinds.append(file.name)
            else:
                log.warning("Skipped %s%s", "the rest of " if self.found > before else "", fault)
        if self.found > before:
            for fault in file.faults:
                log.warning("Skipped %s", fault)

    def _with_text(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            if any(part and not part.isspace() for part in (document.text, document.title)):
                self.found += 1
                yield storable(document)
            else:
                self.empty.append(document.id)


def _files_below(folder: Path) -> Iterator[Path]:
    """In a fixed order, without hidden files, and without a knowledge base kept inside."""

    def report(error: OSError) -> None:
        log.warning("Skipped %s: %s", error.filename, str(error.strerror).lower())

    seen = set()
    for parent, folders, files in os.walk(folder, onerror=report, followlinks=True):
        real = Path(parent).resolve()
        if real in seen or Folder(real).exists():
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not archives.is_hidden(name))
        for path in (Path(parent, name) for name in sorted(files) if not archives.is_hidden(name)):
            if path.is_file():
                yield path
            else:
                log.warning("Skipped %s: this is not a regular file", path)


def _name(path: Path) -> str:
    """A path in one spelling, which is short for files below the working folder."""
    full, here = Path(os.path.abspath(path)), Path.cwd()  # noqa: PTH100 (links keep their names)
    return (full.relative_to(here) if full.is_relative_to(here) else full).as_posix()


def storable(document: Document) -> Document:
    """JSON's escapes and file names can hold half a UTF-16 pair, which no table can store."""
    sections = (block.section for block in document.blocks)
    try:
        "".join([document.id, document.title, document.text, *sections]).encode()
    except UnicodeEncodeError:
        mended = partial(SURROGATE.sub, "\ufffd")
        blocks = tuple(block._replace(section=mended(block.section)) for block in document.blocks)
        names = mended(document.id), mended(document.title)
        return Document(*names, mended(document.text), blocks, document.parse)
    return document


def _some(names: Sequence[str]) -> str:
    rest = len(names) - NAMED_AT_MOST
    return ", ".join(names[:NAMED_AT_MOST]) + (f" and {rest:,} more" if rest > 0 else "")
