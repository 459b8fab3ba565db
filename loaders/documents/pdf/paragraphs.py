"""Lines joined into paragraphs, across columns and pages, without running heads."""

import re
from collections import Counter
from collections.abc import Sequence

from loaders.documents.pdf.lines import BROKEN_WORD, BULLET, Font, Line

# Distances are in units of the font's size.
MAX_LEADING = 2.6  # a double-spaced manuscript
SAME_SIZE = 0.05
INDENT = 0.5
FULL_LINE_WORDS = 6
SENTENCE_END = re.compile(r"[.?!:][\"'”’)\]]?$")
# As in a clinical report's "FINDINGS:".
LABEL = re.compile(r"[A-Z][A-Z /]{3,}:")

Paragraph = list[Line]


def without_running_heads(pages: Sequence[Sequence[Line]]) -> list[list[Line]]:
    """Leave out page numbers, and what recurs in the margins of page after page."""

    def shape(line: Line) -> str:
        return re.sub(r"\d+", "0", line.text)

    seen = Counter(text for page in pages for text in {shape(x) for x in page if x.in_margin})
    # A third, because left and right pages have different heads.
    running = {"0"} | {text for text, count in seen.items() if count >= max(2, len(pages) / 3)}
    return [[x for x in page if not (x.in_margin and shape(x) in running)] for page in pages]


def paragraphs(pages: Sequence[Sequence[Line]]) -> list[Paragraph]:
    """Lines that follow each other down a column, in the same font and without a break."""
    found: list[Paragraph] = []
    for page in pages:
        for number, line in enumerate(page):
            if number and _continues(found[-1], line):
                found[-1].append(line)
            else:
                found.append([line])
    return found


def _continues(paragraph: Paragraph, line: Line) -> bool:
    last, size = paragraph[-1], line.font.size
    leading = last.baseline - line.baseline
    if line.in_row or BULLET.match(line.text) or LABEL.match(line.text):
        return False
    if not 0 < leading < MAX_LEADING * size or abs(last.font.size - size) > SAME_SIZE * size:
        return False
    if line.left > last.right or (last.in_row and abs(line.left - last.left) > size):
        return False
    if last.text.endswith(BROKEN_WORD) or (line.text[:1].islower() and last.font == line.font):
        return True
    if last.font != line.font and len(last.text.split()) < FULL_LINE_WORDS:
        return False
    if len(paragraph) > 1 and leading > paragraph[-2].baseline - last.baseline + INDENT * size:
        return False
    if SENTENCE_END.search(last.text) and (
        line.left > last.left + INDENT * size or last.font != line.font
    ):
        return False
    # A line that the next word would have fitted on was ended on purpose.
    margin = max(other.right for other in (*paragraph[-3:], line))
    word = (len(line.text.split()[0]) + 1) * (line.right - line.left) / len(line.text)
    return last.right + word + size > margin


def rejoined(found: Sequence[Paragraph]) -> list[Paragraph]:
    """Mend each paragraph that a new column, a new page, a footnote or a figure has cut."""
    mended: list[Paragraph] = []
    unfinished: dict[Font, Paragraph] = {}
    for paragraph in found:
        first = paragraph[0]
        is_prose = not first.in_row and not BULLET.match(first.text)
        cut = unfinished.pop(first.font, None)
        if cut and is_prose and (first.text[:1].islower() or _starts_column(first, cut)):
            cut += paragraph
        else:
            cut = [*paragraph]
            mended.append(cut)
        if not first.in_row and not SENTENCE_END.search(cut[-1].text):
            unfinished[cut[-1].font] = cut
    return mended


def _starts_column(line: Line, cut: Paragraph) -> bool:
    is_full = len(cut) > 1 and cut[-1].right > cut[-2].right - line.font.size
    return (
        is_full
        and len(cut[-1].text.split()) >= FULL_LINE_WORDS
        and line.baseline > cut[-1].baseline
    )
