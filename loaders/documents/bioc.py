"""BioC, as XML or JSON. Each passage stands at its own offset, so that annotations agree."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from kb.progress import log
from kb.schema.corpus import Document
from loaders.documents.draft import Draft
from loaders.documents.file import File
from loaders.documents.markup import Element, records

# Passages that were left out, such as references, leave gaps, which are filled with blanks.
MAX_GAPS = 2**20


def read(file: File) -> Iterator[Document]:
    for number, element in enumerate(records(file, "document"), 1):
        passages = [_as_json(passage) for passage in element.iterfind("passage")]
        yield from document({"id": element.findtext("id"), "passages": passages}, file, number)


def _as_json(passage: Element) -> dict[str, Any]:
    return {
        "infons": {infon.get("key"): infon.text for infon in passage.iterfind("infon")},
        "offset": passage.findtext("offset"),
        "text": passage.findtext("text"),
        "sentences": [_as_json(sentence) for sentence in passage.iterfind("sentence")],
    }


def document(record: Mapping[str, Any], file: File, number: int) -> Iterator[Document]:
    """The document that a record holds, or none if it is faulty."""
    identifier = str(record.get("id") or "").strip() or file.numbered(number)
    try:
        yield _laid_out(identifier, record["passages"])
    except OverflowError:
        file.skip(f"its offsets leave over {MAX_GAPS:,} characters empty", f"document {identifier}")
    except (AttributeError, KeyError, TypeError, ValueError):
        file.skip("a passage's offset or text is not as BioC defines it", f"document {identifier}")


def _laid_out(identifier: str, passages: list[Mapping[str, Any]]) -> Document:
    draft, title, gaps, overlaps = Draft(), "", 0, False
    for passage in passages:
        infons = passage.get("infons") or {}
        role = str(infons.get("type") or "").strip().lower()
        if role == "ref" or infons.get("section_type") == "REF":
            continue
        for piece in [passage] if passage.get("text") else passage.get("sentences") or []:
            text = piece.get("text") or ""
            gap = int(piece.get("offset") or 0) - draft.length
            overlaps |= gap < 0
            gaps += max(gap, 0)
            if gaps > MAX_GAPS:
                raise OverflowError
            draft.pad("\n" if gap < 0 else (" " * gap if piece is not passage else "\n" * gap))
            if role in ("title", "front") and not draft.length:
                title = text.strip()
                draft.add_title(text)
            elif role == "table":
                end = 0
                for cell in re.finditer(r"[^\t\s][^\t]*", text):
                    draft.pad(text[end : cell.start()])
                    draft.add(cell[0], "cell", gap="")
                    end = cell.end()
            else:
                is_heading = "title" in role and "caption" not in role
                draft.add(text, "heading" if is_heading else "prose", gap="")
    if overlaps:
        log.warning("Passages of %s overlap, so its offsets differ from the file's.", identifier)
    return draft.document(identifier, title)
