"""OBO: the source's own text with the additions put in, or else a new file from the tables."""

import re
from collections.abc import Iterator

import polars as pl

from kb.exports.obo_stanzas import TAG_ORDER, clauses, stanza_texts, typedef
from kb.exports.output import Output
from kb.exports.selection import Selection
from kb.prefixes import OBO, expand
from kb.rdf import PART_OF

STANZA_START = r"(?m)^(?=[ \t]*\[\w+\])"
# A stanza or a header may hold each of these once.
SINGLE_TAGS = {"id", "name", "namespace", "def", "comment", "created_by", "creation_date"}
SINGLE_TAGS |= {"is_obsolete", "domain", "range"}
OWN_HEADER_TAGS = {"format-version", "data-version", "date", "saved-by", "auto-generated-by"}
OWN_HEADER_TAGS |= {"ontology", "default-namespace"}


def write(selection: Selection, output: Output) -> None:
    files = [selection.files.get(name) for name in selection.ontologies]
    if files and all(file and file.syntax == "obo" for file in files):
        texts = [file.text() for file in files if file]
        text = texts[0] if len(texts) == 1 else _merged(texts, selection)
        output.open().write(_with_additions(text, selection))
    else:
        output.open().writelines(_from_tables(selection))
        output.lost += selection.skipped()


def _header(selection: Selection) -> list[str]:
    name = (
        selection.iri.removeprefix(OBO).removesuffix(".owl").removeprefix("urn:").replace(":", "-")
    )
    version = " ".join(selection.version.split())
    return [
        "format-version: 1.2",
        *([f"data-version: {version}"] if version else []),
        f"ontology: {name}",
    ]


def _from_tables(selection: Selection) -> Iterator[str]:
    idspaces = [f"idspace: {name} {iri}" for name, iri in sorted(selection.prefixes.items())]
    yield "\n".join([*_header(selection), *idspaces]) + "\n\n"
    relations: set[str] = set()
    spelling = {PART_OF: "part_of"}
    for rows in selection.batches():
        relations.update(rows["via"].drop_nulls().unique().replace(spelling))
        yield from stanza_texts(clauses(rows, selection.labels, spelling))
    yield from map(typedef, sorted(relations))


def _key(stanza: str) -> tuple[str, str]:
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

    new: list[tuple[tuple[str, str], str]] = []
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

    parts, waiting = [header], sorted(new, key=lambda item: _rank(item[0]), reverse=True)
    for key, stanza in [*zip(keys, stanzas, strict=True), (None, "")]:
        while waiting and (key is None or _rank(waiting[-1][0]) < _rank(key)):
            gap = 2 - len(re.sub(r"[^\n]", "", parts[-1][len(parts[-1].rstrip()) :]))
            parts.append(
                newline * (gap if parts[-1] else 0) + waiting.pop()[1].replace("\n", newline)
            )
        parts.append(stanza)
    return "".join(parts)


def _rank(key: tuple[str, str]) -> tuple[int, str]:
    return {"Term": 0, "Typedef": 1}.get(key[0], 2), key[1]


def _spelling(
    selection: Selection, keys: list[tuple[str, str]], stanzas: list[str]
) -> dict[str, str]:
    """The file's own ids where they are not ours: short names of relations, IRIs, bare words."""
    names = {name for _, name in keys}
    spelling = {PART_OF: "part_of"}
    for (kind, name), stanza in zip(keys, stanzas, strict=True):
        if kind == "Typedef":
            spelling |= dict.fromkeys(re.findall(r"(?m)^xref: *(\S+)", stanza), name)
    ids = pl.concat(selection.additions.select("subject", "object", "via").get_columns())
    ids = ids.unique().drop_nulls().to_frame("id")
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


def _merged(texts: list[str], selection: Selection) -> str:
    """Several files as one, with one stanza for each id. An id's own ontology comes first."""
    header = dict.fromkeys(_header(selection))
    found: list[tuple[bool, tuple[str, str], list[str]]] = []
    for name, text in zip(selection.ontologies, texts, strict=True):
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
    merged: dict[tuple[str, str], list[str]] = {}
    for _, key, lines in sorted(found, key=lambda item: item[0]):
        if (held := merged.setdefault(key, lines)) is not lines:
            taken = SINGLE_TAGS & set(map(_tag, held))
            held += [line for line in lines if line not in held and _tag(line) not in taken]
    blocks = [list(header), *(merged[key] for key in sorted(merged, key=_rank))]
    return "".join("\n".join(lines) + "\n\n" for lines in blocks)
