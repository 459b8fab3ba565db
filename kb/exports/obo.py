"""OBO: the source's own text with the additions put in, or else a new file from the tables."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO

import polars as pl

from kb.exports.obo_stanzas import TAG_ORDER, clauses, stanza_texts, typedef
from kb.exports.output import Output
from kb.exports.selection import Selection
from kb.prefixes import OBO, expand
from kb.rdf import PART_OF
from kb.schema.ontology import MERGE, OWN_TERMS, own

Key = tuple[str, str]  # of a stanza: its kind, such as Term, and its id

STANZA_START = r"(?m)^(?=[ \t]*\[\w+\])"
# A stanza or a header may hold each of these once.
SINGLE_TAGS = {"id", "name", "namespace", "def", "comment", "created_by", "creation_date"}
SINGLE_TAGS |= {"is_obsolete", "domain", "range"}
OWN_HEADER_TAGS = {"format-version", "data-version", "date", "saved-by", "auto-generated-by"}
OWN_HEADER_TAGS |= {"ontology", "default-namespace"}


def write(selection: Selection, output: Output) -> None:
    file = output.open()
    sources = {name: selection.files.get(name) for name in selection.ontologies}
    texts = {name: kept.text() for name, kept in sources.items() if kept and kept.syntax == "obo"}
    others = [name for name in sources if name not in texts]
    output.lost += selection.skipped(others)
    if not texts:
        file.write(_header(selection))
        file.writelines(_stanzas(selection.batches(), selection))
    elif len(sources) == 1:
        file.write(_with_additions(texts.popitem()[1], selection))
    else:
        _write_several(texts, others, selection, file)


def _write_several(
    texts: dict[str, str], others: list[str], selection: Selection, file: IO[str]
) -> None:
    """The OBO files as one. The terms that only `others` describe follow, without being held."""
    ids = [selection.snapshot.table(OWN_TERMS, own(name))["id"] for name in texts]
    is_shared = pl.col("subject").is_in(pl.concat([*ids, selection.additions["subject"]]).implode())
    shared = []

    def unshared() -> Iterator[pl.DataFrame]:
        for rows in selection.from_tables(others, selection.additions.clear()):
            shared.append(rows.filter(is_shared))
            yield rows.filter(~is_shared)

    with tempfile.TemporaryFile("w+", encoding="utf-8") as rest:
        relations = []
        for text in _stanzas(unshared(), selection):
            if text.startswith("[Typedef]"):
                relations.append(text)
            else:
                rest.write(text)
        texts[MERGE] = "".join([*_stanzas(shared, selection), *relations])
        file.write(_with_additions(_merged(texts, selection), selection))
        rest.seek(0)
        shutil.copyfileobj(rest, file)


def _header(selection: Selection) -> str:
    name = selection.iri.removeprefix(OBO).removesuffix(".owl").removeprefix("urn:")
    version = " ".join(selection.version.split())
    lines = ["format-version: 1.2", *([f"data-version: {version}"] if version else [])]
    lines += [f"idspace: {prefix} {iri}" for prefix, iri in sorted(selection.prefixes.items())]
    return "\n".join([*lines, f"ontology: {name.replace(':', '-')}"]) + "\n\n"


def _stanzas(batches: Iterable[pl.DataFrame], selection: Selection) -> Iterator[str]:
    relations: set[str] = set()
    spelling = {PART_OF: "part_of"}
    for rows in batches:
        relations.update(rows["via"].drop_nulls().unique().replace(spelling))
        yield from stanza_texts(clauses(rows, selection.labels, spelling))
    yield from map(typedef, sorted(relations))


def _key(stanza: str) -> Key:
    kind, name = re.search(r"\[(\w+)\]", stanza), re.search(r"(?mi)^\s*id\s*:\s*(\S+)", stanza)
    return kind[1].title() if kind else "", name[1] if name else ""


def _tag(line: str) -> str:
    return line.partition(":")[0].strip()


def _with_additions(text: str, selection: Selection) -> str:
    """Every character of `text` stays, so a diff shows the additions and nothing else."""
    additions = selection.additions
    if additions.is_empty():
        return text
    newline = "\r\n" if "\r\n" in text[: 2**16] else "\n"
    header, *stanzas = re.split(STANZA_START, re.sub(r"\r(?!\n)", "\n", text))
    keys = [_key(stanza) for stanza in stanzas]
    places = {key: place for place, key in enumerate(keys)}
    spelling = _spelling(selection, keys, stanzas)

    new: list[tuple[Key, str]] = []
    added = clauses(additions, selection.labels, spelling)
    for (name, kind, lines), whole in zip(added.rows(), stanza_texts(added), strict=True):
        if (place := places.get((kind, name))) is not None:
            stanzas[place] = _with_lines(stanzas[place], lines, newline)
        # Strict readers want a stanza for every parent, unless the file already does without.
        elif lines or not re.search(rf"\s{re.escape(name)}\s", text):
            new.append(((kind, name), whole))
    relations = sorted(set(additions["via"].drop_nulls().replace(spelling)))
    new += [
        (("Typedef", name), typedef(name)) for name in relations if ("Typedef", name) not in places
    ]
    return _interleaved(header, zip(keys, stanzas, strict=True), new, newline)


def _interleaved(
    header: str, old: Iterable[tuple[Key, str]], new: list[tuple[Key, str]], newline: str
) -> str:
    """Each new stanza goes before the first old one that sorts after it, below an empty line."""
    parts, waiting = [header], sorted(new, key=lambda item: _rank(item[0]), reverse=True)
    for key, stanza in [*old, (None, "")]:
        while waiting and (key is None or _rank(waiting[-1][0]) < _rank(key)):
            breaks = parts[-1].count("\n", len(parts[-1].rstrip()))
            gap = newline * (2 - breaks) if parts[-1] else ""
            parts.append(gap + waiting.pop()[1].replace("\n", newline))
        parts.append(stanza)
    return "".join(parts)


def _rank(key: Key) -> tuple[int, str]:
    return {"Term": 0, "Typedef": 1}.get(key[0], 2), key[1]


def _spelling(selection: Selection, keys: list[Key], stanzas: list[str]) -> dict[str, str]:
    """The file's own ids where they are not ours: short names of relations, IRIs, bare words."""
    names = {name for _, name in keys}
    spelling = {PART_OF: "part_of"}
    for (kind, name), stanza in zip(keys, stanzas, strict=True):
        if kind == "Typedef":
            spelling |= dict.fromkeys(re.findall(r"(?m)^xref: *(\S+)", stanza), name)
    used = pl.concat(selection.additions.select("subject", "object", "via").get_columns())
    ids = used.unique().drop_nulls().to_frame("id")
    for curie, iri in ids.with_columns(
        iri=expand(pl.col("id"), selection.prefixes, base="")
    ).rows():
        for form in (iri.rpartition("#")[2], iri, curie):
            if form in names:
                spelling[curie] = form
    return spelling


def _with_lines(stanza: str, lines: list[str], newline: str) -> str:
    body = stanza.rstrip()
    rows = body.split(newline)
    for line in lines:
        earlier = TAG_ORDER[: TAG_ORDER.index(_tag(line)) + 1]
        last = max(
            (place for place, row in enumerate(rows) if _tag(row) in earlier), default=len(rows)
        )
        while last + 1 < len(rows) and rows[last].endswith("\\"):  # the line goes on
            last += 1
        rows.insert(last + 1, line)
    return newline.join(rows) + stanza[len(body) :]


def _merged(texts: dict[str, str], selection: Selection) -> str:
    """Several files as one, with one stanza for each id. An id's own ontology comes first."""
    header = dict.fromkeys(_header(selection).strip().split("\n"))
    found: list[tuple[bool, Key, list[str]]] = []
    for name, text in texts.items():
        top, *stanzas = re.split(STANZA_START, re.sub(r"\r\n?", "\n", text))
        header |= dict.fromkeys(
            line for line in top.split("\n") if line.strip() and _tag(line) not in OWN_HEADER_TAGS
        )
        namespaces = re.findall(r"(?m)^default-(namespace:.*)", top)[:1]
        for stanza in stanzas:
            key = _key(stanza)
            if namespaces and "\nnamespace:" not in stanza:
                stanza = _with_lines(stanza, namespaces, "\n")
            found.append((not key[1].startswith(f"{name}:"), key, stanza.strip().split("\n")))
    merged: dict[Key, list[str]] = {}
    for _, key, lines in sorted(found, key=lambda item: item[0]):
        if (held := merged.setdefault(key, lines)) is not lines:
            taken = SINGLE_TAGS & set(map(_tag, held))
            held += [line for line in lines if line not in held and _tag(line) not in taken]
    blocks = [list(header), *(merged[key] for key in sorted(merged, key=_rank))]
    return "".join("\n".join(lines) + "\n\n" for lines in blocks)
