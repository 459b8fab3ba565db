"""OBO Graphs JSON: https://github.com/geneontology/obographs"""

import json
import shutil
import tempfile
from typing import IO, Any

import polars as pl

from kb import rdf
from kb.exports.output import Output
from kb.exports.selection import Selection
from kb.prefixes import expand
from kb.rdf import OIO, OWL, TYPE

Json = dict[str, Any]
TYPES = {
    OWL + "Class": "CLASS",
    OWL + "NamedIndividual": "INDIVIDUAL",
    OWL + "ObjectProperty": "PROPERTY",
}
SYNONYMS = set(rdf.SYNONYMS.values())


def write(selection: Selection, output: Output) -> None:
    if source := selection.only_file("obographs"):
        output.open().write(_with_additions(source.text(), selection))
    else:
        _write_from_tables(selection, output)


def _with_additions(text: str, selection: Selection) -> str:
    document = json.loads(text)
    graph = (document.get("graphs") or [document])[0]
    nodes = {node["id"]: node for node in graph.setdefault("nodes", [])}
    known = len(nodes)
    graph.setdefault("edges", []).extend(_add(selection.additions, nodes, selection))
    graph["nodes"] += list(nodes.values())[known:]
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


def _write_from_tables(selection: Selection, output: Output) -> None:
    """A batch at a time, so that a million terms are never in memory as JSON."""
    file = output.open()
    versions = (
        [{"pred": OWL + "versionInfo", "val": selection.version}] if selection.version else []
    )
    head = json.dumps({"id": selection.iri, "meta": {"basicPropertyValues": versions}})[:-1]
    file.write(f'{{"graphs": [{head}, "nodes": [')
    relations: set[str] = set()
    # Edges come after all the nodes, so they wait on the disk.
    with tempfile.TemporaryFile("w+", encoding="utf-8", dir=output.path.parent) as edges:
        node_list, edge_list = _Items(file), _Items(edges)
        for rows in selection.batches():
            nodes: dict[str, Json] = {}
            edge_list.extend(_add(rows, nodes, selection))
            node_list.extend(list(nodes.values()))
            relations.update(rows.select(_iri("via", selection)).to_series().drop_nulls().unique())
        node_list.extend([{"id": name, "type": "PROPERTY"} for name in sorted(relations)])
        file.write('\n], "edges": [')
        edges.seek(0)
        shutil.copyfileobj(edges, file)
    file.write("\n]}]}\n")
    output.lost += selection.skipped(selection.ontologies)


class _Items:
    """The inside of a JSON array, an item to a line."""

    def __init__(self, file: IO[str]) -> None:
        self._file, self._gap = file, "\n"
        self._encode = json.JSONEncoder(ensure_ascii=False).encode

    def extend(self, items: list[Json]) -> None:
        if items:
            self._file.write(self._gap + ",\n".join(map(self._encode, items)))
            self._gap = ",\n"


def _iri(column: str, selection: Selection) -> pl.Expr:
    return expand(pl.col(column), selection.prefixes, base=selection.base()).alias(column)


def _add(rows: pl.DataFrame, nodes: dict[str, Json], selection: Selection) -> list[Json]:
    """Put what the axioms say about nodes into `nodes`, and return the edges."""
    is_link = pl.col("datatype").is_null()
    rows = rows.select(
        *(_iri(column, selection) for column in ("subject", "predicate", "via")),
        pl.when(is_link).then(_iri("object", selection)).otherwise("object"),
        "notes",
        is_link,
    )
    edges = []
    individuals = set(rows.filter(object=OWL + "NamedIndividual")["subject"])
    for subject, predicate, via, value, notes, links in rows.iter_rows():
        node = nodes.get(subject) or nodes.setdefault(subject, {"id": subject})
        if predicate == TYPE and value in TYPES:
            node.setdefault("type", TYPES[value])
        elif predicate == rdf.LABEL:
            node["lbl"] = value
        elif predicate == rdf.SUBCLASS or (links and subject in individuals):
            relation = via or {rdf.SUBCLASS: "is_a", TYPE: "type"}.get(predicate, predicate)
            edges.append({"sub": subject, "pred": relation, "obj": value} | _noted(notes))
        else:
            _annotate(node.setdefault("meta", {}), predicate, {"val": value} | _noted(notes))
    return edges


def _annotate(meta: Json, predicate: str, entry: Json) -> None:
    if predicate == rdf.DEFINITION:
        meta["definition"] = entry
    elif predicate == rdf.DEPRECATED:
        meta["deprecated"] = True
    elif predicate == rdf.XREF:
        meta.setdefault("xrefs", []).append(entry)
    elif predicate in SYNONYMS:
        meta.setdefault("synonyms", []).append({"pred": predicate.removeprefix(OIO)} | entry)
    else:
        meta.setdefault("basicPropertyValues", []).append({"pred": predicate} | entry)


def _noted(notes: list[Json] | None) -> Json:
    if not notes:
        return {}
    xrefs = [note["object"] for note in notes if note["predicate"] == rdf.XREF]
    others = [
        {"pred": note["predicate"], "val": note["object"]}
        for note in notes
        if note["predicate"] != rdf.XREF
    ]
    noted: Json = {"xrefs": xrefs} if xrefs else {}
    if others:
        noted["meta"] = {"basicPropertyValues": others}
    return noted
