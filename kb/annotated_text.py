"""Documents with their mentions, in the formats that text-mining tools exchange."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import IO, Any, NamedTuple

import polars as pl
from lxml import etree

from kb.schema import Table
from kb.schema.corpus import Document
from kb.spreadsheets import as_cells

MENTIONS = Table(
    "mentions",
    {
        "document": pl.String,
        "field": pl.String,  # text or title
        "start": pl.Int64,  # in code points within the field
        "end": pl.Int64,
        "text": pl.String,
        "term": pl.String,
        "name": pl.String,
        "ontology": pl.String,
        "match": pl.String,
    },
)

# Some documents, and their mentions in order, with `row` as the document's place in the list.
Batch = tuple[list[Document], pl.DataFrame]

# Each becomes one space, so offsets hold.
LINE_BREAKS = re.compile("[\t-\r\x1c-\x1e\x85\u2028\u2029]")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Passage(NamedTuple):
    text: str
    mentions: list[dict[str, Any]]  # `start` counts within the passage


def _passages(batches: Iterable[Batch]) -> Iterator[tuple[str, Passage, Passage]]:
    """The id, title and body of each document. Both formats put one space between the two."""
    for documents, mentions in batches:
        by_row = mentions.partition_by("row", as_dict=True)
        for row, document in enumerate(documents):
            cut = len(document.title) if document.holds_its_title else 0
            if cut == len(document.title) and document.text[cut : cut + 1].isspace():
                cut += 1
            title, body = Passage(document.title, []), Passage(document.text[cut:], [])
            for found in by_row[row,].to_dicts() if (row,) in by_row else ():
                if found["field"] == "title" or found["start"] < cut:
                    title.mentions.append(found)
                else:
                    body.mentions.append(found | {"start": found["start"] - cut})
            yield document.id, title, body


def write_json_lines(batches: Iterable[Batch], file: IO[bytes]) -> None:
    for _, mentions in batches:
        file.write(MENTIONS.conform(mentions).write_ndjson().encode())


def write_tsv(batches: Iterable[Batch], file: IO[bytes]) -> None:
    file.write(MENTIONS.empty().write_csv(separator="\t").encode())
    for _, mentions in batches:
        cells = as_cells(MENTIONS.conform(mentions))
        file.write(cells.write_csv(separator="\t", include_header=False).encode())


def write_pubtator(batches: Iterable[Batch], file: IO[bytes]) -> None:
    for given_id, title, body in _passages(batches):
        name = re.sub(r"[|\s]", "_", given_id)
        rows: list[list[object]] = [[f"{name}|t|{title.text}"], [f"{name}|a|{body.text}"]]
        for offset, passage in ((0, title), (len(title.text) + 1, body)):
            for found in passage.mentions:
                start, text = offset + found["start"], found["text"]
                rows.append(
                    [name, start, start + len(text), text, found["ontology"], found["term"]]
                )
        lines = ("\t".join(LINE_BREAKS.sub(" ", str(cell)) for cell in row) for row in rows)
        file.write("\n".join([*lines, "\n"]).encode())


def write_bioc(batches: Iterable[Batch], file: IO[bytes]) -> None:
    with etree.xmlfile(file, encoding="UTF-8") as xml:
        xml.write_declaration()
        xml.write_doctype('<!DOCTYPE collection SYSTEM "BioC.dtd">')
        with xml.element("collection"):
            for tag, text in (("source", "ontogrow"), ("date", ""), ("key", "")):
                with xml.element(tag):
                    xml.write(text)
            xml.write("\n")
            for document in _passages(batches):
                xml.write(_bioc_document(*document), pretty_print=True)
    file.write(b"\n")


def _bioc_document(name: str, title: Passage, body: Passage) -> etree._Element:
    def add(parent: etree._Element, tag: str, text: object, **attributes: str) -> None:
        etree.SubElement(parent, tag, attributes).text = NOT_IN_XML.sub(" ", str(text))

    root = etree.Element("document")
    add(root, "id", name)
    offset, numbers = 0, count(1)
    for kind, (text, mentions) in [("title", title)] * bool(title.text) + [("abstract", body)]:
        passage = etree.SubElement(root, "passage")
        add(passage, "infon", kind, key="type")
        add(passage, "offset", offset)
        add(passage, "text", text)
        for found in mentions:
            annotation = etree.SubElement(passage, "annotation", id=str(next(numbers)))
            add(annotation, "infon", found["ontology"], key="type")
            add(annotation, "infon", found["term"], key="identifier")
            place = {"offset": str(offset + found["start"]), "length": str(len(found["text"]))}
            etree.SubElement(annotation, "location", place)
            add(annotation, "text", found["text"])
        offset += len(text) + 1
    return root


WRITERS = {
    "jsonl": write_json_lines,
    "tsv": write_tsv,
    "bioc": write_bioc,
    "pubtator": write_pubtator,
}
