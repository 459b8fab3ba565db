"""OWL as Turtle."""

from collections.abc import Iterable, Iterator

import polars as pl

from kb.exports.nesting import blocks
from kb.exports.output import Output
from kb.exports.owl import added_triples, all_triples
from kb.exports.selection import Selection
from kb.rdf import NAMESPACES, STRING, TYPE

ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}


def write(selection: Selection, output: Output) -> None:
    file = output.open()
    if source := selection.only_file("turtle", "ntriples"):
        file.write(source.text())
        if selection.additions.height:
            file.writelines(["\n", *document(added_triples(selection))])
    else:
        file.writelines(document(all_triples(selection, output.lost)))


def document(batches: Iterable[pl.DataFrame]) -> Iterator[str]:
    yield "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in NAMESPACES.items())
    yield from (f"\n{block} .\n" for block in blocks(batches, Turtle()))


class Turtle:
    def name(self, iri: pl.Expr) -> pl.Expr:
        local = iri.str.extract(r"[/#][A-Za-z][A-Za-z0-9_]*$", 0).str.slice(1)
        prefixes = {space: name for name, space in NAMESPACES.items()}
        prefix = iri.str.strip_suffix(local).replace_strict(prefixes, default=None)
        # Sources are read leniently, and may hold an IRI with a space.
        return (prefix + ":" + local).fill_null("<" + iri.str.replace_all(" ", "%20") + ">")

    def verb(self, iri: pl.Expr) -> pl.Expr:
        return pl.when(iri == TYPE).then(pl.lit("a")).otherwise(self.name(iri))

    def line(self) -> pl.Expr:
        end, datatype = pl.col("object"), pl.col("datatype")
        special = pl.when(datatype != STRING).then(datatype)
        detail = pl.coalesce("@" + pl.col("language"), "^^" + self.name(special), pl.lit(""))
        literal = pl.format('"{}"{}', end.str.replace_many(ESCAPES), detail)
        resource = self.name(pl.when(datatype.is_null()).then(end))
        return pl.format("{} {}", "verb", resource.fill_null(literal))

    def block(self, name: str, lines: list[str], pad: str) -> str:
        body = f" ;\n{pad}    ".join(lines)
        return f"{name} {body}".rstrip(" ") if name else f"[ {body} ]"

    def nested(self, verb: str, blocks: list[str], pad: str, *, is_list: bool) -> str:
        body = f"\n{pad}    ".join(blocks)
        return f"{verb} ( {body} )" if is_list else f"{verb} {body}"

    def blank(self, label: str) -> str:
        return f"_:{label}"

    def pointer(self, verb: str, label: str) -> str:
        return f"{verb} _:{label}"
