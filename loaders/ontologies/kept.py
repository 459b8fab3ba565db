"""Reading an ontology's file a second time, for an export that needs more than the tables hold."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from loaders.files import decode
from loaders.ontologies import main_file, read_statements
from loaders.ontologies.classes import own_words
from loaders.ontologies.graphs import parse_graph
from loaders.ontologies.obo_to_owl import obo_as_triples
from loaders.ontologies.text import as_utf8, read_bytes


@dataclass
class KeptFile:
    """The knowledge base's copy of a source, as `kb.exports.selection.SourceFile` describes it."""

    path: Path
    name: str  # the file's name when it was loaded, which ids without a namespace depend on
    syntax: str
    is_foundry: bool  # then it is known to use the usual words, and need not be parsed to see

    def text(self) -> str:
        return decode(self._bytes(), self.path)

    def triples(self, lost: Counter[str]) -> Iterator[pl.DataFrame]:
        if self.syntax == "obo":
            return obo_as_triples(as_utf8(self._bytes(), self.path), self.name, lost)
        graph = parse_graph(as_utf8(self._bytes(), self.path), self.syntax, self.name)
        lost.update(graph.warnings)
        return iter([graph.triples])

    @cached_property
    def own_words(self) -> dict[str, str]:
        if self.syntax == "obo" or self.is_foundry:
            return {}
        return own_words(next(self.triples(Counter())))

    def skipped(self) -> Counter[str]:
        with main_file(self.path) as main:
            return read_statements(main).skipped

    def _bytes(self) -> bytes:
        with main_file(self.path) as main:
            return read_bytes(main)
