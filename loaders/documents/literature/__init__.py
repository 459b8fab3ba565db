"""Documents from a search of Europe PMC or PubMed."""

import hashlib
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from kb.schema.corpus import Document
from loaders.documents.archives import scratch
from loaders.documents.literature import europe_pmc, pubmed

SERVICES = {"europepmc": europe_pmc.search, "pubmed": pubmed.search}
# After this, an unfinished search starts afresh: its hits have changed.
RESUME_WITHIN_SECONDS = 7 * 24 * 3600


def search(
    service: str, query: str, limit: int, full_text: bool, cache: Path | None
) -> Iterator[Document]:
    """The first `limit` hits. Replies stay in `cache` until the search is through."""
    with scratch() as temporary:
        name = hashlib.sha256(f"{service}:{query}".encode(errors="replace")).hexdigest()[:16]
        replies = (cache or temporary) / name
        if replies.exists() and time.time() - replies.stat().st_mtime > RESUME_WITHIN_SECONDS:
            shutil.rmtree(replies)
        yield from SERVICES[service](query, limit, full_text, replies)
        shutil.rmtree(replies, ignore_errors=True)
