"""PubMed XML: titles and abstracts of articles and of book chapters."""

from collections.abc import Iterator

from kb.schema.corpus import Document
from loaders.documents.draft import Draft
from loaders.documents.file import File
from loaders.documents.markup import Element, records, text_of

RECORDS = ("PubmedArticle", "PubmedBookArticle")


def read(file: File) -> Iterator[Document]:
    for number, record in enumerate(records(file, *RECORDS), 1):
        yield document(record, file.numbered(number))


def document(record: Element, spare_id: str) -> Document:
    draft = Draft()
    own, other = ".//Abstract/AbstractText", ".//OtherAbstract[@Language='eng']/AbstractText"
    for part in record.findall(own) or record.findall(other):
        draft.section = part.get("Label", "")
        draft.add(text_of(part))
    title = text_of(record.find(".//ArticleTitle")) or text_of(record.find(".//BookTitle"))
    return draft.document(text_of(record.find(".//PMID")) or spare_id, title)
