"""OWL as RDF/XML, which Protégé opens."""

import re
from collections.abc import Iterable, Iterator

import polars as pl

from kb.errors import OntogrowError
from kb.exports.nesting import blocks
from kb.exports.output import Output
from kb.exports.owl import added_triples, all_triples
from kb.exports.selection import TAIL, Selection
from kb.rdf import NAMESPACES, OWL, STRING

DECLARATIONS = "".join(f'\n     xmlns:{name}="{iri}"' for name, iri in NAMESPACES.items())
OWL_TYPE = re.compile(f'<rdf:type rdf:resource="{re.escape(OWL)}([A-Za-z]+)"/>')
LOCAL_NAME = r"[\p{L}_][\p{L}\d_.-]*$"
ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"}


def write(selection: Selection, output: Output) -> None:
    file = output.open()
    source = selection.only_file("rdfxml")
    text = source.text() if source else ""
    closing = re.search(r"</rdf:RDF\s*>(?:\s|<!--.*?-->)*\Z", text[-TAIL:], flags=re.DOTALL)
    if not closing:  # no file to copy, or none whose end can be found
        file.writelines(document(all_triples(selection, output.lost)))
        return
    start, end = text[: -len(closing[0])], closing[0]
    file.write(re.sub(r"""\A(\s*<\?xml[^>]*encoding=["'])[^"']*""", r"\1UTF-8", start, count=1))
    for block in blocks(added_triples(selection), RdfXml()):
        # The file's own prefixes may differ, so each block declares the ones that it uses.
        used = [name for name in NAMESPACES if f"<{name}:" in block]
        spaces = "".join(f' xmlns:{name}="{NAMESPACES[name]}"' for name in used)
        file.write(re.sub(r"\A<[\w:]+", rf"\g<0>{spaces}", block) + "\n")
    file.write(end)


def document(batches: Iterable[pl.DataFrame]) -> Iterator[str]:
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF{DECLARATIONS}>\n\n'
    yield from (f"{block}\n\n" for block in blocks(map(_checked, batches), RdfXml()))
    yield "</rdf:RDF>\n"


def _checked(triples: pl.DataFrame) -> pl.DataFrame:
    properties = triples["predicate"].unique().sort()
    for iri in properties.filter(~properties.str.contains(LOCAL_NAME)):
        raise OntogrowError(f"RDF/XML has no way to write the property {iri}. Export Turtle.")
    return triples


def _escaped(text: pl.Expr) -> pl.Expr:
    # XML 1.0 has no way to write most control characters.
    return text.str.replace_many(ESCAPES).str.replace_all(
        r"[\x00-\x08\x0b\x0c\x0e-\x1f\uFFFE\uFFFF]", " "
    )


class RdfXml:
    def name(self, iri: pl.Expr) -> pl.Expr:
        return pl.format(' rdf:about="{}"', _escaped(iri))

    def verb(self, iri: pl.Expr) -> pl.Expr:
        local = iri.str.extract(LOCAL_NAME, 0)
        space = iri.str.strip_suffix(local)
        prefix = space.replace_strict({iri: name for name, iri in NAMESPACES.items()}, default=None)
        return (prefix + ":" + local).fill_null(pl.format('{} xmlns="{}"', local, _escaped(space)))

    def line(self) -> pl.Expr:
        verb, datatype, text = pl.col("verb"), pl.col("datatype"), _escaped(pl.col("object"))
        detail = pl.coalesce(
            pl.format(' xml:lang="{}"', "language"),
            pl.when(datatype != STRING).then(pl.format(' rdf:datatype="{}"', _escaped(datatype))),
            pl.lit(""),
        )
        literal = pl.format("<{}{}>{}</{}>", verb, detail, text, verb.str.splitn(" ", 2).struct[0])
        resource = pl.format('<{} rdf:resource="{}"/>', verb, text)
        return pl.when(datatype.is_null()).then(resource).otherwise(literal)

    def block(self, name: str, lines: list[str], pad: str) -> str:
        tag = "rdf:Description"
        if lines and (kind := OWL_TYPE.fullmatch(lines[0])):
            tag, lines = f"owl:{kind[1]}", lines[1:]
        if not lines:
            return f"<{tag}{name}/>"
        gap = f"\n{pad}    "
        return f"<{tag}{name}>{gap}{gap.join(lines)}\n{pad}</{tag}>"

    def nested(self, verb: str, blocks: list[str], pad: str, *, is_list: bool) -> str:
        gap, kind = f"\n{pad}    ", ' rdf:parseType="Collection"' if is_list else ""
        return f"<{verb}{kind}>{gap}{gap.join(blocks)}\n{pad}</{verb.partition(' ')[0]}>"

    def blank(self, label: str) -> str:
        return f' rdf:nodeID="{label}"'

    def pointer(self, verb: str, label: str) -> str:
        return f'<{verb} rdf:nodeID="{label}"/>'
