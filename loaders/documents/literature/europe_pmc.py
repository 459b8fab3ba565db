"""Europe PMC's REST service."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from kb.errors import InputError
from kb.progress import log
from kb.schema.corpus import Document
from loaders.documents import html
from loaders.documents.file import File
from loaders.documents.literature.service import (
    PassingError,
    RefusedError,
    Service,
    full_texts,
    json_object,
    report_hits,
)

ADDRESS = "https://www.ebi.ac.uk/europepmc/webservices/rest"
REQUESTS_PER_SECOND = 10
PAGE_SIZE = 500
MAX_QUERY_LENGTH = 1499
# Abstracts are HTML in which "<" also stands for itself, as in "p<q".
LESS_THAN = re.compile(r"<(?!/?(?:h\d|p|i|b|u|em|strong|su[bp]|br|italic|bold|sc|a|span)\b[^<>]*>)")

Hit = dict[str, Any]


def search(query: str, limit: int, full_text: bool, replies: Path) -> Iterator[Document]:
    source = f"europepmc:{query}"
    if len(query) > MAX_QUERY_LENGTH:
        raise InputError("europepmc", f"the query is over {MAX_QUERY_LENGTH:,} characters long")
    address = os.environ.get("ONTOGROW_EUROPEPMC_URL", ADDRESS)
    with Service(source, address, REQUESTS_PER_SECOND, replies) as service:
        for hit in islice(_hits(service, query, limit), limit):
            abstract = _abstract(hit)
            is_open = hit.get("isOpenAccess") == "Y" and re.fullmatch(
                r"PMC\d+", hit.get("pmcid", "")
            )
            yield _article(service, hit["pmcid"], abstract) if full_text and is_open else abstract


def _hits(service: Service, query: str, limit: int) -> Iterator[Hit]:
    cursor, used = "*", set[str]()
    while cursor and cursor not in used:
        request = {"query": query, "format": "json", "resultType": "core", "cursorMark": cursor}
        page = service.ask("search", {**request, "pageSize": min(limit, PAGE_SIZE)}, _page)
        if not used:
            report_hits(service.source, page.get("hitCount", 0), limit)
        used.add(cursor)
        hits = page["resultList"]["result"]
        yield from hits
        cursor = page.get("nextCursorMark", "") if hits else ""


def _page(reply: File) -> dict[str, Any]:
    page = json_object(reply)
    # Faults come with the status 200.
    if "errMsg" in page:
        if str(page.get("errCode")).startswith("4"):
            raise RefusedError(reply.name, f"Europe PMC says: {page['errMsg']}")
        raise PassingError(str(page["errMsg"]))
    if "result" not in page.get("resultList", {}):
        raise PassingError("the reply has no list of results")
    return page


def _abstract(hit: Hit) -> Document:
    identifier = hit.get("pmid") or hit.get("pmcid") or str(hit.get("id"))
    title, abstract = (
        html.page(f"<body>{LESS_THAN.sub('&lt;', hit.get(key) or '')}", identifier)
        for key in ("title", "abstractText")
    )
    return replace(abstract, title=title.text)


def _article(service: Service, pmcid: str, abstract: Document) -> Document:
    try:
        # Europe PMC answers either of these when it has no open full text.
        articles = service.ask(f"{pmcid}/fullTextXML", {}, full_texts, refusals=(404, 500))
    except RefusedError:
        articles = []
    if articles and len(articles[0].text) > len(abstract.text):
        return replace(articles[0], id=abstract.id, title=abstract.title or articles[0].title)
    log.info("%s: no full text came, so its abstract is read.", pmcid)
    return abstract
