"""CoNLL-U: sentences that come with their tags and dependencies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import polars as pl

from kb.errors import InputError
from kb.schema.corpus import Document
from loaders.documents.draft import Draft
from loaders.documents.file import File

PARSE = {
    "sentence": pl.UInt32,
    "start": pl.UInt32,
    "end": pl.UInt32,
    "tag": pl.String,
    "head": pl.UInt32,  # from 1 within the sentence; 0 for its root
    "relation": pl.String,
}
NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:\s+id\s*=(.*))?\s*$")
TEXT = re.compile(r"#\s*text\s*=(.*)")
ID, FORM, _, UPOS, XPOS, _, HEAD, DEPREL, _, MISC = range(10)


@dataclass
class _Sentence:
    text: str = ""
    words: list[list[str]] = field(default_factory=list)
    starts_document: str | None = None


def read(file: File) -> Iterator[Document]:
    identifier, sentences = file.name, list[_Sentence]()
    for sentence in _sentences(file):
        if sentence.starts_document:
            if sentences:
                yield _document(identifier, sentences)
            identifier, sentences = sentence.starts_document, []
        sentences.append(sentence)
    yield _document(identifier, sentences)


def _sentences(file: File) -> Iterator[_Sentence]:
    sentence = _Sentence()
    for number, line in file.lines():
        if line.startswith("#") or not line.strip():
            if sentence.words:
                yield _checked(sentence, file, f"line {number - 1}")
                sentence = _Sentence()
            if match := NEW_DOCUMENT.match(line):
                sentence.starts_document = (match[1] or "").strip() or file.numbered(number)
            elif match := TEXT.match(line):
                sentence.text = match[1].strip()
        elif len(cells := line.strip().split("\t")) != 10:
            raise InputError(file.name, f"{len(cells)} columns instead of 10", f"line {number}")
        elif cells[ID].isdecimal():  # not a contraction's range, nor an elided word
            sentence.words.append(cells)
    if sentence.words:
        yield _checked(sentence, file, "last line")


def _checked(sentence: _Sentence, file: File, place: str) -> _Sentence:
    numbers = [str(number) for number in range(1, len(sentence.words) + 1)]
    if [word[ID] for word in sentence.words] != numbers:
        raise InputError(file.name, "this sentence's words are not numbered 1, 2, 3...", place)
    if {word[HEAD] for word in sentence.words} - {"_", "0", *numbers}:
        raise InputError(file.name, "a head is not a word of this sentence", place)
    if not all(word[FORM].strip() for word in sentence.words):
        raise InputError(file.name, "a word of this sentence is empty", place)
    return sentence


def _document(identifier: str, sentences: list[_Sentence]) -> Document:
    draft, rows = Draft(), []
    for number, sentence in enumerate(sentences):
        text = sentence.text
        if "".join(text.split()) != "".join(word[FORM] for word in sentence.words):
            text = "".join(
                word[FORM] + ("" if "SpaceAfter=No" in word[MISC] else " ")
                for word in sentence.words
            ).removesuffix(" ")
        draft.add(text, gap="\n")
        offset, end = draft.length - len(text), 0
        for word in sentence.words:
            start = max(text.find(word[FORM], end), end)
            end = start + len(word[FORM])
            tag = word[XPOS] if word[UPOS] == "_" else word[UPOS]
            head = None if word[HEAD] == "_" else int(word[HEAD])
            rows.append((number, offset + start, offset + end, tag, head, word[DEPREL]))
    parse = pl.DataFrame(rows, schema=PARSE, orient="row")
    return replace(draft.document(identifier, ""), parse=parse)
