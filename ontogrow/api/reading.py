"""Adding and removing documents."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import polars as pl

from kb.errors import OntogrowError
from kb.progress import counted, log, track
from kb.schema.corpus import DOCUMENTS, Document
from ontogrow.api.base import Base, Source

if TYPE_CHECKING:
    import pandas as pd

    from loaders.documents.frame import Frame


@dataclass(frozen=True)
class ReadResult:
    """The documents and words that were added, and the documents that were there already."""

    documents: int
    words: int
    duplicates: int


class Reading(Base):
    def read(
        self,
        *sources: "Source | Frame",
        background: bool = False,
        parser: str = "builtin",
        text_columns: Sequence[str] = (),
        id_column: str | None = None,
        limit: int = 1000,
        full_text: bool = True,
    ) -> ReadResult:
        """Parse and store the documents of files, folders, data frames or literature queries.

        A document whose content is stored already is skipped, so a read that was interrupted
        carries on where it stopped. `background` documents are only for comparison: nothing is
        learned from them. `parser` is "builtin", "stanza" or "stanza:PACKAGE". `text_columns` and
        `id_column` name a table's columns. A query is `europepmc:QUERY` or `pubmed:QUERY`, and
        `limit` and `full_text` apply to each.
        """
        documents = self._documents_in(
            sources,
            text_columns=text_columns,
            id_column=id_column,
            limit=limit,
            full_text=full_text,
        )
        return self._store_documents(documents, sources, background=background, parser=parser)

    def documents(self) -> "pd.DataFrame":
        """The stored documents: `id`, `title`, `words` and `background`."""
        stored = self._stored().table(DOCUMENTS)
        return stored.select("id", "title", "words", "background").to_pandas()

    def unread(self, *ids: str) -> int:
        """Erase documents and the evidence from them, and return how many went.

        A fact or suggestion that is left with no evidence goes too. Decisions stay, but not
        a definition in them that is a sentence of these documents.
        """
        from kb.corpus_writer import CorpusWriter
        from kb.evidence import withdraw
        from loaders.text.batches import PART_SUFFIX

        self._stored()
        with self._changing("unread", {"documents": len(ids)}) as change:
            stored = change.table(DOCUMENTS)
            if unknown := sorted(set(ids).difference(stored["id"])):
                raise OntogrowError(
                    f"No document has the id {unknown[0]!r}, so nothing was removed. "
                    "`documents` lists the ids."
                )
            whole = pl.col("id").str.replace(PART_SUFFIX, "")
            gone = stored.filter(pl.col("id").is_in(ids) | whole.is_in(ids))
            withdraw(change, gone.filter(background=False))
            for background in gone["background"].unique():
                writer = CorpusWriter(change, background=background)
                writer.remove(gone["id"].to_list())
                writer.finish()
        removed = counted(gone.height, "document")
        log.info(f"Removed {removed}. `learn` and `suggest` will renew the scores.")
        return gone.height

    def _store_documents(
        self,
        documents: Iterable[Document],
        sources: Sequence[object],
        *,
        background: bool = False,
        parser: str = "builtin",
    ) -> ReadResult:
        from kb.corpus_writer import CorpusWriter
        from kb.workers import spread
        from loaders.text import parse_for_storage
        from loaders.text.batches import BATCH_CHARACTERS, in_batches, in_parts
        from loaders.text.stanza_parser import SLOW_BATCH_CHARACTERS, choose_parser

        full_parser = choose_parser(parser)
        work = partial(parse_for_storage, parser=full_parser)
        added = words = 0
        names = [source if isinstance(source, str | os.PathLike) else "frame" for source in sources]
        settings = {"sources": names, "background": background, "parser": parser}
        with self._changing("read", settings) as change:
            writer = CorpusWriter(change, background=background)
            unseen = writer.unseen(part for whole in documents for part in in_parts(whole))
            size = SLOW_BATCH_CHARACTERS if full_parser else BATCH_CHARACTERS
            batches = in_batches(track(unseen, "Reading"), size)
            for shard in spread(work, batches, self.scheduler):
                writer.add(shard)
                added += shard.documents.height
                words += int(shard.documents["words"].sum())
            if added:
                writer.finish()

        if writer.renamed:
            log.warning(
                f"{counted(len(writer.renamed), 'document')} came with the id of a different "
                f"text. Both texts are kept, the later under an id such as {writer.renamed[0]}."
            )
        skipped = f"; skipped {writer.duplicates:,} seen before" if writer.duplicates else ""
        log.info(f"Read {counted(added, 'document')} of {counted(words, 'word')}{skipped}.")
        return ReadResult(added, words, writer.duplicates)
