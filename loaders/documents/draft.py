"""Putting a document's text together from its parts, and knowing a reference list's title."""

import re
from typing import Literal

from kb.schema.corpus import Block, Document

Kind = Literal["prose", "heading", "item", "cell"]

REFERENCES = re.compile(
    r"[#\d. ]{0,8}(references?( list| cited| and notes)?|bibliography|(literature|works) cited):?",
    re.IGNORECASE,
)


class Draft:
    """A text that grows block by block.

    >>> draft = Draft()
    >>> draft.add("Methods", "heading")
    >>> draft.add("We counted.")
    >>> draft.document("7", "").blocks[1]
    Block(start=9, end=20, kind='prose', section='Methods')
    """

    def __init__(self) -> None:
        self.section = ""
        self.length = 0
        self._parts: list[str] = []
        self._blocks: list[Block] = []

    def add(self, text: str, kind: Kind = "prose", *, gap: str = "\n\n") -> None:
        """Append a block, `gap` after the one before. A heading starts a section."""
        if not text.strip():
            return
        if kind == "heading":
            self.section = text.strip()
        if self.length:
            self.pad(gap)
        self._blocks.append(Block(self.length, self.length + len(text), kind, self.section))
        self.pad(text)

    def add_title(self, title: str) -> None:
        """Append a title, for formats whose offsets count it as part of the text."""
        if title.strip():
            self._blocks.append(Block(self.length, self.length + len(title), "heading", "title"))
        self.pad(title)

    def pad(self, filling: str) -> None:
        """Append text that belongs to no block."""
        self._parts.append(filling)
        self.length += len(filling)

    def document(self, identifier: str, title: str) -> Document:
        return Document(identifier, title, "".join(self._parts), tuple(self._blocks))
