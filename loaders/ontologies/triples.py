"""RDF/XML, Turtle and N-Triples, parsed into a table of triples."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from urllib.parse import quote

import polars as pl
import pyoxigraph as ox

from kb.errors import InputError
from kb.rdf import FORMATS, TRIPLE
from loaders.files import plain_name
from loaders.ontologies.statements import counted

# XML entities stand for namespaces in real ontologies.
MAX_ENTITY_LENGTH = 500
# With more syntax errors than this, a file is unreadable rather than messy.
MAX_FAULTS = 20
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
        data = checked_xml(data, source)
    # Turtle includes N-Triples, and a file that starts like the one may go on like the other.
    form = FORMATS["turtle" if syntax == "ntriples" else syntax]
    parser = ox.parse(data, form, base_iri=base_of(source), lenient=True)
    faults: list[SyntaxError] = []
    rows = _rows(parser, faults, tolerated=0 if syntax == "rdfxml" else MAX_FAULTS)
    batches = [pl.DataFrame(schema=TRIPLE)]
    try:
        while batch := list(islice(rows, BATCH)):
            batches.append(pl.DataFrame(batch, schema=TRIPLE, orient="row"))
    except MemoryError as error:  # the parser's own limit on one token
        raise InputError(source, f"a value is too long ({error})") from error
    triples = pl.concat(batches)

    lines = pl.Series([fault.lineno or 0 for fault in faults], dtype=pl.Int64).unique()
    if faults:
        is_cut = syntax != "rdfxml" and max(lines) > data.rstrip().count(b"\n")
        is_cut |= "Unexpected end" in faults[-1].msg
        # One slip in a large file costs a statement. In a small one, it may cost most of them.
        if is_cut or syntax == "rdfxml" or len(faults) > min(MAX_FAULTS, triples.height / 10):
            fault = faults[-1] if is_cut else faults[0]
            cause = re.sub(r"^Parser error [^:]*: ", "", fault.msg)[:200]
            problem = "cut short" if is_cut else f"not valid {FORMATS[syntax].name}"
            place = f"line {fault.lineno}" if fault.lineno else _near(triples)
            raise InputError(source, f"the file is {problem} ({cause})", place)
    prefixes = parser.prefixes
    if syntax == "rdfxml":
        declared = re.findall(rb"""xmlns:([\w.-]+)\s*=\s*["']([^"'&]+)["']""", data[: 2**16])
        prefixes = {name.decode(): iri.decode() for name, iri in declared}
    warnings = counted("skipped the rest of a statement with a syntax error", lines)
    return Graph(triples, {name: iri for name, iri in prefixes.items() if name}, warnings)


def _near(triples: pl.DataFrame) -> str:
    named = triples["subject"].filter(~triples["subject"].str.starts_with("_:"))
    return f"after {named[-1]}" if len(named) else ""


def _rows(
    parser: ox.QuadParser, faults: list[SyntaxError], tolerated: int
) -> Iterator[tuple[str | None, ...]]:
    def name(node: object) -> str:
        return node.value if type(node) is ox.NamedNode else str(node)

    while len(faults) <= tolerated:
        try:
            for quad in parser:
                start, end = (name(quad.subject), quad.predicate.value), quad.object
                if type(end) is ox.Literal:
                    yield *start, end.value, end.datatype.value, end.language
                else:
                    yield *start, name(end), None, None
            return
        except SyntaxError as fault:
            faults.append(fault)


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
