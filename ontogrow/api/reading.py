"""Adding and removing documents."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from kb.progress import log, track
from ontogrow.api.base import Base, Source


@dataclass(frozen=True)
class ReadResult:
    """The documents and words that were added, and the documents that were there already."""

    documents: int
    words: int
    duplicates: int


class Reading(Base):
    def read(
        self,
        *sources: Source,
        background: bool = False,
        parser: str = "builtin",
        text_columns: Sequence[str] = (),
        id_column: str | None = None,
        limit: int = 1000,
        full_text: bool = True,
    ) -> ReadResult:
        """Parse and store the documents of files, folders, `europepmc:QUERY` or `pubmed:QUERY`.

        A document whose content is stored already is skipped, so a read that was interrupted
        carries on where it stopped. `background` documents are only for comparison: nothing is
        learned from them. `parser` is "builtin", "stanza" or "stanza:PACKAGE". `text_columns` and
        `id_column` name a table's columns; `limit` and `full_text` apply to each query.
        """
        from kb.corpus_writer import CorpusWriter
        from kb.workers import spread
        from loaders.documents import read_documents
        from loaders.text import parse_for_storage
        from loaders.text.batches import in_batches

        names = [os.fspath(source) for source in sources]
        work = partial(parse_for_storage, parser=None)
        documents = read_documents(
            names,
            text_columns=text_columns,
            id_column=id_column,
            limit=limit,
            full_text=full_text,
            cache=self.folder.root / "cache" / "fetched",
        )
        added = words = 0
        settings = {"sources": names, "background": background, "parser": parser}
        with self._changing("read", settings) as change:
            writer = CorpusWriter(change, background=background)
            batches = in_batches(track(writer.unseen(documents), "Reading"))
            for shard in spread(work, batches, self.scheduler):
                writer.add(shard)
                added += shard.documents.height
                words += int(shard.documents["words"].sum())
            if added:
                writer.finish()

        if writer.renamed:
            log.warning(
                f"{len(writer.renamed):,} documents came with the id of a different text. Both "
                f"texts are kept, the later under an id such as {writer.renamed[0]}."
            )
        skipped = f"; skipped {writer.duplicates:,} seen before" if writer.duplicates else ""
        log.info(f"Read {added:,} documents of {words:,} words{skipped}.")
        return ReadResult(added, words, writer.duplicates)
