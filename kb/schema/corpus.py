"""A document as a reader returns it, and the tables of one parsed shard."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Literal, NamedTuple

import polars as pl

from kb.schema import Table


class Block(NamedTuple):
    """A stretch of a document's text that no sentence crosses."""

    start: int
    end: int
    kind: Literal["prose", "heading", "item", "cell"]
    section: str = ""


@dataclass(frozen=True)
class Document:
    id: str
    title: str
    text: str
    # Empty for plain text: its lines, headings and lists are then found in the text itself.
    blocks: tuple[Block, ...] = ()
    # A parse that came with the document: sentence, start, end, tag, head, relation.
    parse: pl.DataFrame | None = None

    @property
    def holds_its_title(self) -> bool:
        """Whether the title is the first block of the text, as in BioC and PubTator."""
        is_marked = any(block[:2] == (0, len(self.title)) for block in self.blocks[:1])
        return is_marked and self.text.startswith(self.title)

    @cached_property
    def digest(self) -> str:
        """The same for two documents that differ only in their ids and white space."""
        content = f"{self.title} {self.text}".encode(errors="replace")
        return sha256(content.translate(None, b" \t\r\n")).hexdigest()[:32]


# Every stored document, across shards.
DOCUMENTS = Table(
    "documents",
    {
        "id": pl.String,
        "title": pl.String,
        "digest": pl.String,
        "shard": pl.UInt32,
        "words": pl.UInt32,
        "background": pl.Boolean,
    },
)

# Within a shard, `document`, `sentence`, `first`, `last` and `head` are row numbers.
SENTENCES = Table(
    "sentences",
    {
        "document": pl.UInt32,
        "start": pl.UInt32,  # in code points within the document's text, or within its title
        "text": pl.String,  # verbatim
        "kind": pl.String,  # title, or the kind of its block
        "section": pl.String,
    },
)
TOKENS = Table(
    "tokens",
    {
        "sentence": pl.UInt32,
        "start": pl.UInt32,  # in code points within the sentence
        "end": pl.UInt32,
        "word": pl.String,  # hyphenated words stay whole
        "key": pl.String,  # name key of the word; empty for punctuation
        "tag": pl.String,  # universal part of speech
    },
)
# Base noun phrases without their determiners; `last` is inclusive.
PHRASES = Table("phrases", {"sentence": pl.UInt32, "first": pl.UInt32, "last": pl.UInt32})
# relation: mod, nn, det, conj, subj, obj, prep, and more from a full parser
DEPENDENCIES = Table(
    "dependencies", {"head": pl.UInt32, "relation": pl.String, "dependent": pl.UInt32}
)
