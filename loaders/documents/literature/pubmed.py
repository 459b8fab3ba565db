"""PubMed and PubMed Central, through NCBI's E-utilities."""

import datetime
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from kb.progress import log
from kb.schema.corpus import Document
from loaders.documents import pubmed_xml
from loaders.documents.file import File
from loaders.documents.literature.service import (
    PassingError,
    RefusedError,
    Service,
    full_texts,
    json_object,
    report_hits,
)
from loaders.documents.markup import records

ADDRESS = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
REQUESTS_PER_SECOND, REQUESTS_PER_SECOND_WITH_KEY = 3, 10
# No search lists more than this, however it is paged.
MAX_LISTED = 9999
ALL_DAYS = datetime.date(1700, 1, 1), datetime.date(2200, 1, 1)
ABSTRACTS_AT_ONCE, ARTICLES_AT_ONCE = 200, 20

Days = tuple[datetime.date, datetime.date]


def search(query: str, limit: int, full_text: bool, replies: Path) -> Iterator[Document]:
    given = {"api_key": os.environ.get("NCBI_API_KEY"), "email": os.environ.get("NCBI_EMAIL")}
    credentials = {"tool": "ontogrow"} | {name: value for name, value in given.items() if value}
    rate = REQUESTS_PER_SECOND_WITH_KEY if given["api_key"] else REQUESTS_PER_SECOND
    address = os.environ.get("ONTOGROW_EUTILS_URL", ADDRESS)
    with Service(f"pubmed:{query}", address, rate, replies, credentials) as service:
        count, best = _search(service, query, min(limit, MAX_LISTED))
        report_hits(service.source, count, limit)
        ids = _by_date(service, query, ALL_DAYS) if min(count, limit) > MAX_LISTED else iter(best)
        ids = islice(ids, limit)
        while batch := list(islice(ids, ABSTRACTS_AT_ONCE)):
            abstracts = service.ask("efetch.fcgi", _fetching("pubmed", batch), _abstracts)
            pmcids = [pmcid for _, pmcid in abstracts if pmcid and full_text]
            articles = {article.id: article for article in _articles(service, pmcids)}
            for abstract, pmcid in abstracts:
                # Where the publisher allows no more, PubMed Central sends the abstract again.
                article = articles.get(pmcid, abstract)
                is_longer = len(article.text) > len(abstract.text)
                yield replace(article, id=abstract.id) if is_longer else abstract


def _search(
    service: Service, query: str, most: int, days: Days | None = None
) -> tuple[int, list[str]]:
    request = {"db": "pubmed", "term": query, "retmode": "json", "sort": "relevance"}
    if days:
        first, last = (day.isoformat().replace("-", "/") for day in days)
        # The day of entry, because an article can have two days of publication.
        request |= {"datetype": "edat", "mindate": first, "maxdate": last}
    return service.ask("esearch.fcgi", {**request, "retmax": most}, _listing)


def _listing(reply: File) -> tuple[int, list[str]]:
    result = json_object(reply).get("esearchresult", {})
    if "idlist" not in result or "ERROR" in result:
        raise PassingError(str(result.get("ERROR", "the reply has no list of results")))
    return int(result["count"]), result["idlist"]


def _by_date(service: Service, query: str, days: Days) -> Iterator[str]:
    """Halve the span of days until each part can be listed, and take the newest part first."""
    count, ids = _search(service, query, MAX_LISTED, days)
    first, last = days
    if count <= MAX_LISTED or first == last:
        if count > MAX_LISTED:
            log.warning("PubMed lists only %d of the %d hits of %s.", MAX_LISTED, count, first)
        yield from ids
    else:
        middle = first + (last - first) // 2
        yield from _by_date(service, query, (middle + datetime.timedelta(days=1), last))
        yield from _by_date(service, query, (first, middle))


def _fetching(database: str, ids: Sequence[str]) -> dict[str, str]:
    return {"db": database, "retmode": "xml", "id": ",".join(ids)}


def _abstracts(reply: File) -> list[tuple[Document, str]]:
    """Each abstract, with its id in PubMed Central if it has one."""
    if "<PubmedArticleSet" not in reply.start():
        raise PassingError("the reply holds no abstracts")
    return [
        (
            pubmed_xml.document(record, reply.name),
            record.findtext("PubmedData/ArticleIdList/ArticleId[@IdType='pmc']", ""),
        )
        for record in records(reply, *pubmed_xml.RECORDS)
    ]


def _articles(service: Service, pmcids: Sequence[str]) -> Iterator[Document]:
    for start in range(0, len(pmcids), ARTICLES_AT_ONCE):
        batch = [pmcid.removeprefix("PMC") for pmcid in pmcids[start : start + ARTICLES_AT_ONCE]]
        try:
            request = _fetching("pmc", batch)
            yield from service.ask("efetch.fcgi", request, full_texts)
        except RefusedError:
            log.info("No full text came for %d articles, so their abstracts are read.", len(batch))
