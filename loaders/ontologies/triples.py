"""RDF/XML, Turtle and N-Triples, parsed into a table of triples."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import polars as pl
import pyoxigraph as ox

from kb.errors import InputError
from kb.rdf import FORMATS, TRIPLE
from loaders.files import plain_name
from loaders.ontologies.mending import parse_mending

# XML entities stand for namespaces in real ontologies.
MAX_ENTITY_LENGTH = 500
BATCH = 100_000


@dataclass
class Graph:
    """What an OWL or SKOS file holds, whatever its syntax."""

    triples: pl.DataFrame
    prefixes: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def base_of(source: str | Path) -> str:
    """What relative IRIs resolve against. It must not depend on where the file lies."""
    return f"http://localhost/{quote(plain_name(source).stem.split('.')[0])}"


def parse_rdf(data: bytes, syntax: str, source: str | Path) -> Graph:
    if syntax == "rdfxml":
        graph = _parse(checked_xml(data, source), FORMATS[syntax], source)
        declared = re.findall(rb"""xmlns:([\w.-]+)\s*=\s*["']([^"'&]+)["']""", data[: 2**16])
        graph.prefixes = {name.decode(): iri.decode() for name, iri in declared}
        return graph
    # Turtle includes N-Triples, and a file that starts like the one may go on like the other.
    graph, warnings = parse_mending(
        data, lambda text: _parse(text, FORMATS["turtle"], source), _turtle_stand_in
    )
    graph.warnings = warnings
    return graph


def _parse(data: bytes, form: ox.RdfFormat, source: str | Path) -> Graph:
    parser = ox.parse(data, form, base_iri=base_of(source), lenient=True)
    batches = []
    batch: list[tuple[str | None, ...]] = []
    try:
        for quad in parser:
            batch.append(_row(quad))
            if len(batch) == BATCH:
                batches.append(pl.DataFrame(batch, schema=TRIPLE, orient="row"))
                batch.clear()
    except SyntaxError as error:
        cause = re.sub(r"^Parser error [^:]*: ", "", repr(" ".join(error.msg.split()))[1:-1])[:200]
        place = f"line {error.lineno}" if error.lineno else f"after {batch[-1][0]}" if batch else ""
        problem = f"the file is cut short or not valid {form.name} ({cause})"
        raise InputError(source, problem, place) from error
    except MemoryError as error:  # the parser's own limit on one token
        raise InputError(source, f"a value is too long ({error})") from error
    batches.append(pl.DataFrame(batch, schema=TRIPLE, orient="row"))
    return Graph(pl.concat(batches), {name: iri for name, iri in parser.prefixes.items() if name})


def _row(quad: ox.Quad) -> tuple[str | None, ...]:
    start, end = quad.subject, quad.object
    subject = start.value if type(start) is ox.NamedNode else str(start)
    if type(end) is ox.Literal:
        return subject, quad.predicate.value, end.value, end.datatype.value, end.language
    node = end.value if type(end) is ox.NamedNode else str(end)
    return subject, quad.predicate.value, node, None, None


def _turtle_stand_in(before: bytes, line: bytes, after: bytes) -> bytes | None:
    """A whole statement or a whole property can go. A subject's first line cannot."""
    if line.startswith(b"@") or line.count(b"[") != line.count(b"]"):
        return None
    if before.endswith(b";") and line.endswith(b"."):
        return b"" if after.startswith(b"]") else b"."
    return b"" if before[-1:] == line[-1:] and line.endswith((b".", b";")) else None


def checked_xml(data: bytes, source: str | Path) -> bytes:
    """The document without its claim of an encoding, if it is whole and its entities harmless."""
    data = re.sub(rb"\A\s*<\?xml[^>]*\?>", b"", data, count=1)
    lengths: dict[bytes, int] = {}
    for found in re.finditer(rb"""<!ENTITY\s*(?:([^\s%"']+)\s+(?:"([^"]*)"|'([^']*)'))?""", data):
        if found[1] is None:
            raise InputError(source, "it declares an external XML entity, and those are never read")
        text = found[2] or found[3] or b""
        inner = sum(lengths.get(name, 0) for name in re.findall(rb"&([^;&]+);", text))
        lengths[found[1]] = len(text) + inner
        if lengths[found[1]] > MAX_ENTITY_LENGTH:
            raise InputError(source, f"an XML entity is over {MAX_ENTITY_LENGTH} characters long")
    root = re.search(
        rb"<([A-Za-z_][\w:.-]*)[^>]*>", re.sub(rb"(?s)<!--.*?(-->|\Z)", b"", data[: 2**18])
    )
    if not root or not (root[0].endswith(b"/>") or b"</" + root[1] in data[-(2**16) :]):
        raise InputError(source, "the file is cut short", "last line")
    return data
