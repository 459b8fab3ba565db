"""Triples as blocks of text, one for each subject, in RDF/XML or Turtle.

pyoxigraph writes flat triples with random names for blank nodes. People and some readers need
restrictions nested inside their class, and a stable file needs no random names.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Protocol

import polars as pl

from kb.rdf import LABEL, OWL, RDF, TYPE, end, predicate, subject

INDENT = "    "
MAX_NESTING = 50


class Syntax(Protocol):
    """How one syntax spells a node and its properties. `pad` is the indentation."""

    def name(self, iri: pl.Expr) -> pl.Expr: ...

    def verb(self, iri: pl.Expr) -> pl.Expr: ...

    def line(self) -> pl.Expr:
        """The text of a triple whose object is no blank node, given the column `verb`."""

    def block(self, name: str, lines: list[str], pad: str) -> str: ...

    def nested(self, verb: str, blocks: list[str], pad: str, *, is_list: bool) -> str: ...

    def blank(self, label: str) -> str: ...

    def pointer(self, verb: str, label: str) -> str: ...


def blocks(batches: Iterable[pl.DataFrame], syntax: Syntax) -> Iterator[str]:
    """A block of text for each subject, sorted within each batch."""
    for number, triples in enumerate(batches):
        yield from _Nesting(triples, syntax, f"ontogrow{number}n").blocks()


class _Nesting:
    """Writes a blank node inside the node that points at it, if only one does."""

    def __init__(self, triples: pl.DataFrame, syntax: Syntax, stem: str) -> None:
        self.syntax = syntax
        verbs = triples.select(predicate.unique()).sort(
            predicate != TYPE, predicate != LABEL, predicate
        )
        verbs = verbs.with_columns(verb=syntax.verb(predicate)).with_row_index("order")
        triples = triples.join(verbs, on="predicate", maintain_order="left")
        is_blank = pl.col("datatype").is_null() & end.str.starts_with("_:")
        plain = triples.filter(~is_blank).select("subject", "order", line=syntax.line())
        plain = (
            plain.sort("order", "line")
            .group_by("subject")
            .agg(pl.col("line").unique(maintain_order=True))
        )
        # The nodes that are still to be written, with their plain properties.
        self.lines: dict[str, list[str]] = {
            node: [] for node in triples["subject"].unique(maintain_order=True).to_list()
        }
        self.lines.update(zip(plain["subject"].to_list(), plain["line"].to_list(), strict=True))
        links = (
            triples.filter(is_blank).select("subject", "verb", "object").unique(maintain_order=True)
        )
        # Each node's properties that point at a blank node.
        self.links: dict[str, list[tuple[str, str]]] = {}
        for node, verb, blank in links.rows():
            self.links.setdefault(node, []).append((verb, blank))
        self.uses = Counter(links["object"].to_list())

        named = triples.select(subject.unique()).filter(~subject.str.starts_with("_:"))
        self.names = dict(named.with_columns(name=syntax.name(subject)).rows())
        self.headers = set(triples.filter(predicate == TYPE, end == OWL + "Ontology")["subject"])
        firsts = triples.filter(predicate == RDF + "first", pl.col("datatype").is_null())
        cells = firsts.join(triples.filter(predicate == RDF + "rest"), on="subject")
        # Each cell of an RDF list, with its member and the next cell.
        self.cells = {
            cell: rest for cell, *rest in cells.select("subject", "object", "object_right").rows()
        }
        self.members = dict(cells.select("object", name=syntax.name(end)).rows())
        # The blank nodes that cannot be nested get names, in the order of their first use.
        self.labels: defaultdict[str, str] = defaultdict(lambda: f"{stem}{len(self.labels)}")

    def blocks(self) -> Iterator[str]:
        for node in sorted(self.names, key=lambda node: (node not in self.headers, node)):
            yield self._block(node, self.names[node], "")
        yield from sorted(
            self._block(node, "", "") for node in list(self.lines) if node not in self.uses
        )
        while self.lines:  # shared, too deep or in a cycle
            labelled = [node for node in self.labels if node in self.lines]
            for node in labelled or [next(iter(self.lines))]:
                yield self._block(node, self.syntax.blank(self.labels[node]), "")

    def _block(self, node: str, name: str, pad: str) -> str:
        lines = self.lines.pop(node, [])
        if links := self.links.get(node):
            lines += sorted(self._property(verb, blank, pad + INDENT) for verb, blank in links)
        return self.syntax.block(name, lines, pad)

    def _size(self, node: str) -> int:
        return len(self.lines.get(node, [])) + len(self.links.get(node, []))

    def _fits(self, node: str, pad: str) -> bool:
        depth = len(pad) // len(2 * INDENT)  # one indent for the property, one for its node
        return self.uses[node] == 1 and node not in self.labels and depth < MAX_NESTING

    def _property(self, verb: str, node: str, pad: str) -> str:
        if not self._fits(node, pad):
            return self.syntax.pointer(verb, self.labels[node])
        cells, inner = [node], pad + INDENT
        while cells[-1] in self.cells and self._fits(cells[-1], pad) and self._size(cells[-1]) == 2:
            cells.append(self.cells[cells[-1]][1])
        if cells.pop() != RDF + "nil":
            return self.syntax.nested(verb, [self._block(node, "", inner)], pad, is_list=False)
        members = []
        for cell in cells:
            del self.lines[cell]
            member = self.cells[cell][0]
            if not member.startswith("_:"):
                members.append(self.syntax.block(self.members[member], [], inner))
            elif self._fits(member, pad):
                members.append(self._block(member, "", inner))
            else:
                members.append(self.syntax.block(self.syntax.blank(self.labels[member]), [], inner))
        return self.syntax.nested(verb, members, pad, is_list=True)
