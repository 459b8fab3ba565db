"""Triples as blocks of text, one for each subject, in RDF/XML or Turtle.

pyoxigraph writes flat triples with random names for blank nodes. People and some readers need
restrictions nested inside their class, and a stable file needs no random names.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Protocol

import polars as pl

from kb.rdf import LABEL, OWL, RDF, TYPE

MAX_NESTING = 50

subject, predicate, end = pl.col("subject"), pl.col("predicate"), pl.col("object")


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
        is_blank = pl.col("datatype").is_null() & end.str.starts_with("_:")
        verbs = triples.select(predicate.unique()).with_columns(verb=syntax.verb(predicate))
        triples = triples.unique(maintain_order=True).join(
            verbs, "predicate", maintain_order="left"
        )
        triples = triples.with_columns(blank=pl.when(is_blank).then(end), line=syntax.line())
        self.uses = Counter(triples["blank"].drop_nulls().to_list())
        named = triples.select(subject.unique()).filter(~subject.str.starts_with("_:"))
        self.names = dict(named.with_columns(name=syntax.name(subject)).rows())
        self.headers = set(triples.filter(predicate == TYPE, end == OWL + "Ontology")["subject"])
        firsts = triples.filter(predicate == RDF + "first", pl.col("datatype").is_null())
        cells = firsts.join(triples.filter(predicate == RDF + "rest"), on="subject")
        self.cells = {
            cell: rest for cell, *rest in cells.select("subject", "object", "object_right").rows()
        }
        self.members = dict(cells.select("object", name=syntax.name(end)).rows())

        self.rows: dict[str, list[tuple[str, str, str | None]]] = {
            node: [] for node in triples["subject"].unique(maintain_order=True)
        }
        order = [
            predicate != TYPE,
            predicate != LABEL,
            predicate,
            is_blank,
            pl.when(~is_blank).then("line"),
        ]
        columns = triples.sort(order, maintain_order=True).select(
            "subject", "verb", "line", "blank"
        )
        for node, verb, line, blank in columns.iter_rows():
            self.rows[node].append((verb, line, blank))
        self.labels: defaultdict[str, str] = defaultdict(lambda: f"{stem}{len(self.labels)}")

    def blocks(self) -> Iterator[str]:
        for node in sorted(self.names, key=lambda node: (node not in self.headers, node)):
            yield self._block(node, self.names[node], "")
        yield from sorted(
            self._block(node, "", "") for node in list(self.rows) if node not in self.uses
        )
        while self.rows:  # shared, too deep or in a cycle
            waiting = [node for node in self.labels if node in self.rows] or [next(iter(self.rows))]
            for node in waiting:
                yield self._block(node, self.syntax.blank(self.labels[node]), "")

    def _block(self, node: str, name: str, pad: str) -> str:
        rows = self.rows.pop(node, [])
        lines = [
            self._property(verb, blank, pad + "    ") if blank else line
            for verb, line, blank in rows
        ]
        if len(rows) > 1 and any(blank for *_, blank in rows):
            # Among nested nodes of one property, only the text can give an order.
            place = {verb: index for index, (verb, *_) in enumerate(rows)}
            keys = [
                (place[verb], bool(blank), line)
                for (verb, _, blank), line in zip(rows, lines, strict=True)
            ]
            lines = [line for *_, line in sorted(keys)]
        return self.syntax.block(name, lines, pad)

    def _fits(self, node: str, pad: str) -> bool:
        return self.uses[node] == 1 and node not in self.labels and len(pad) < 8 * MAX_NESTING

    def _property(self, verb: str, node: str, pad: str) -> str:
        if not self._fits(node, pad):
            return self.syntax.pointer(verb, self.labels[node])
        cells, inner = [node], pad + "    "
        while (
            cells[-1] in self.cells
            and self._fits(cells[-1], pad)
            and len(self.rows[cells[-1]]) == 2
        ):
            cells.append(self.cells[cells[-1]][1])
        if cells.pop() != RDF + "nil":
            return self.syntax.nested(verb, [self._block(node, "", inner)], pad, is_list=False)
        members = []
        for cell in cells:
            del self.rows[cell]
            member = self.cells[cell][0]
            if not member.startswith("_:"):
                members.append(self.syntax.block(self.members[member], [], inner))
            elif self._fits(member, pad):
                members.append(self._block(member, "", inner))
            else:
                members.append(self.syntax.block(self.syntax.blank(self.labels[member]), [], inner))
        return self.syntax.nested(verb, members, pad, is_list=True)
