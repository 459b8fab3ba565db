"""PDF: the text of its pages, as headings, paragraphs and table cells."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from kb.errors import InputError
from kb.schema.corpus import Document
from loaders.documents.draft import REFERENCES, Draft, Kind
from loaders.documents.file import File
from loaders.documents.pdf import lines, paragraphs
from loaders.documents.pdf.lines import BROKEN_WORD, BULLET, Font, Line
from loaders.documents.pdf.paragraphs import Paragraph
from loaders.files import MAX_WHOLE_BYTES

MAX_PAGES = 5000
PACKINGS = 3  # of one stream, each inside the other
HEADING_WORDS = 15
SMALLEST_HEADING = 0.8  # of the body's size
CAPTION = re.compile(r"(Fig(ure|\.)|Table) ?S?\d", re.IGNORECASE)
# Rarer than this, "words" are the fragments that other people's PDFs have left on the web.
WORD_ZIPF = 2.3


def read(file: File) -> Iterator[Document]:
    pages, stated_title = _pages(file)
    pages = paragraphs.without_running_heads(pages)
    if not any(pages):
        raise InputError(file.name, "the PDF has no text. If it is a scan, run OCR on it first.")
    body = _body_font([line for page in pages for line in page])
    whole = " ".join(line.text for page in pages for line in page).lower()
    words = set(re.findall(rf"(?<!{BROKEN_WORD} )\b\w+(?:-\w+)*\b(?!{BROKEN_WORD})", whole))
    draft, title, previous = Draft(), "", None
    found = paragraphs.rejoined(paragraphs.paragraphs(pages))
    for paragraph in _without_references(found, body):
        text, first = _joined(paragraph, words), paragraph[0]
        # The stated title is often a file's name, so it counts only if the text has it too.
        if not title and text.lower() == stated_title.lower():
            title = text
            continue
        gap = "\n\n"
        if previous and previous.in_row and first.in_row:
            gap = "\t" if first.left > previous.left else "\n"
        draft.add(text, _kind(paragraph, body), gap=gap)
        previous = first
    yield draft.document(file.name, title)


def _pages(file: File) -> tuple[list[list[Line]], str]:
    import pypdfium2

    content = file.content()
    _check_streams(content, file)
    try:
        with pypdfium2.PdfDocument(content) as pdf:
            if len(pdf) > MAX_PAGES:
                raise InputError(file.name, f"the PDF has over {MAX_PAGES:,} pages")
            title = " ".join(pdf.get_metadata_value("Title").split())
            return [lines.lines_of(page) for page in pdf], title
    except (pypdfium2.PdfiumError, UnicodeDecodeError) as error:
        cause = "it needs a password" if "password" in str(error) else "it is damaged, or no PDF"
        raise InputError(file.name, f"the PDF cannot be opened: {cause}") from error


def _check_streams(content: bytes, file: File) -> None:
    """PDFium unpacks a stream whole, whatever its size. It leaves pictures alone."""
    for part in content.split(b"endstream"):
        dictionary, _, stream = part.partition(b"stream")
        stream = b"" if b"/Image" in dictionary.rpartition(b" obj")[2] else stream.lstrip()
        with suppress(zlib.error):  # a stream may be packed again, or not at all
            for _ in range(PACKINGS):
                stream = zlib.decompressobj().decompress(stream, MAX_WHOLE_BYTES + 1)
                if len(stream) > MAX_WHOLE_BYTES:
                    cause = f"a stream in the PDF unpacks to over {MAX_WHOLE_BYTES >> 20} MB"
                    raise InputError(file.name, cause)


def _body_font(every_line: Sequence[Line]) -> Font:
    letters = Counter[Font]()
    for line in every_line:
        letters[line.font] += len(line.text)
        if _is_references(line.text):  # they can outweigh the article
            break
    return letters.most_common(1)[0][0]


def _kind(paragraph: Paragraph, body: Font) -> Kind:
    text, first = " ".join(line.text for line in paragraph), paragraph[0]
    if first.in_row:
        return "cell"
    if (
        first.font != body
        and first.font.size >= SMALLEST_HEADING * body.size
        and len(text.split()) <= HEADING_WORDS
        and text[:1].isalnum()
        and not (text[:1].islower() or text.endswith((".", "?", ",")) or CAPTION.match(text))
    ):
        return "heading"
    return "item" if BULLET.match(text) else "prose"


def _without_references(found: Sequence[Paragraph], body: Font) -> Iterator[Paragraph]:
    """A reference list ends at a heading like its own. Captions may stand within it."""
    heading: Font | None = None
    for paragraph in found:
        first = paragraph[0]
        if not first.in_row and len(paragraph) == 1 and _is_references(first.text):
            heading = first.font
        elif first.font == heading and _kind(paragraph, body) == "heading":
            heading = None
        if heading is None or CAPTION.match(first.text):
            yield paragraph


def _is_references(text: str) -> bool:
    return bool(REFERENCES.fullmatch(text)) and text.lower().rstrip(":") != "reference"


def _joined(paragraph: Paragraph, words: set[str]) -> str:
    def mended(broken: re.Match[str]) -> str:
        before, after = broken.groups()
        return f"{before}{'-' if _has_hyphen(before, after, words) else ''}{after}"

    text = " ".join(line.text for line in paragraph)
    text = re.sub("[\ufb00-\ufb06]", lambda pair: unicodedata.normalize("NFKC", pair[0]), text)
    text = re.sub(rf"\b(\w+)[{BROKEN_WORD}-] (?!(?:and|or|to) )(\w+)", mended, text)
    text = re.sub("\xad ?|[\x00\x01\x03-\x08]", "", text.replace(BROKEN_WORD, "-"))
    # PDFium gives a letter beyond U+FFFF as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _has_hyphen(before: str, after: str, words: set[str]) -> bool:
    """Whether a word that a line's end has cut has a hyphen of its own there.

    >>> _has_hyphen("throm", "bosis", set()), _has_hyphen("heparin", "induced", {"heparin"})
    (False, True)
    """
    from wordfreq import zipf_frequency

    joined = (before + after).lower()
    if joined in words or f"{before}-{after}".lower() in words:
        return joined not in words
    if not (joined.isalpha() and after.islower() and before[1:].islower()):
        return True
    return not zipf_frequency(joined, "en") and all(
        part in words or zipf_frequency(part, "en") >= WORD_ZIPF for part in (before.lower(), after)
    )
