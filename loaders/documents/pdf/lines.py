"""The lines of a PDF page, with their places and fonts, in reading order."""

import ctypes
import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

# Distances are in units of the font's size.
CELL_GAP = 1.5  # the spaces of justified text stay below this
SPACE = 0.15
RAISED = 0.2
SAME_LINE = 0.6
COLUMN_WORDS = 5
# PDFium writes a hyphen at the end of a line as this, and no line break after it.
BROKEN_WORD = "\x02"
LINE = re.compile(rf"[^\s][^\r\n{BROKEN_WORD}]*{BROKEN_WORD}?")
# Digits that may be a raised citation. Those after a short word are part of it, as in "Ca2+".
CITATION = re.compile(r"(?:(?<=[^\W\d]{4})|(?<=[.,;:)]))\d++(?:[,–-]\d+)*+(?![\w+])")
BULLET = re.compile(r"[•▪◦‣●■\uf0b7\uf0a7]\s*|(?:[-–*]|\(?(?:\d{1,2}|[a-h])[.)])\s+")


class Font(NamedTuple):
    name: bytes
    size: float


@dataclass(frozen=True)
class Line:
    text: str
    left: float
    right: float
    baseline: float  # from the foot of the page
    font: Font  # of most of its words
    in_row: bool = False  # it shares its baseline with other cells
    in_margin: bool = False


def lines_of(page: pypdfium2.PdfPage) -> list[Line]:
    text_page = page.get_textpage()
    # Letter by letter, since the page's text as one string is indexed otherwise.
    codes = (raw.FPDFText_GetUnicode(text_page, index) for index in range(text_page.count_chars()))
    text = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)
    rows: list[list[Line]] = []
    for match in LINE.finditer(text):
        for piece in _pieces(text_page, text, *match.span()):
            _place(piece, rows)
    _, foot, _, top = page.get_bbox()
    margin = (top - foot) / 8
    return [
        replace(line, in_margin=not foot + margin < line.baseline < top - margin)
        for line in _in_reading_order(rows)
    ]


def _place(piece: Line, rows: list[list[Line]]) -> None:
    """Go by position: PDFium breaks a line at a superscript, and joins some that are far apart."""
    if not rows:
        rows.append([piece])
        return
    last = rows[-1][-1]
    size, gap = max(last.font.size, piece.font.size), piece.left - last.right
    if abs(piece.baseline - last.baseline) > SAME_LINE * size or gap < -size:
        rows.append([piece])
    elif gap > CELL_GAP * size and not BULLET.fullmatch(f"{last.text} "):
        rows[-1].append(piece)
    else:
        main = max(last, piece, key=lambda line: len(line.text))
        text = last.text + (" " if gap > SPACE * size else "") + piece.text
        rows[-1][-1] = replace(main, text=text, left=last.left, right=piece.right)


def _pieces(page: pypdfium2.PdfTextPage, text: str, start: int, end: int) -> list[Line]:
    """One of PDFium's lines, cut wherever the next word does not follow closely."""
    words = [match.span() for match in re.compile(r"\S+").finditer(text, start, end)]
    fonts = [_font(page, (first + last) // 2) for first, last in words]
    edges = [
        (page.get_charbox(first, loose=True)[0], page.get_charbox(last - 1, loose=True)[2])
        for first, last in words
    ]
    cuts = [
        number
        for number in range(1, len(words))
        if abs(edges[number][0] - edges[number - 1][1]) > CELL_GAP * fonts[number].size
    ]
    pieces = []
    for first, stop in zip([0, *cuts], [*cuts, len(words)], strict=True):
        font = Counter(fonts[first:stop]).most_common(1)[0][0]
        baseline = _baseline(page, words[fonts.index(font, first)][0])
        plain = _without_citations(page, text, words[first][0], words[stop - 1][1])
        pieces.append(Line(plain, edges[first][0], edges[stop - 1][1], baseline, font))
    return pieces


def _without_citations(page: pypdfium2.PdfTextPage, text: str, start: int, end: int) -> str:
    def unless_raised(digits: re.Match[str]) -> str:
        at = start + digits.start()
        rise = _baseline(page, at) - _baseline(page, at - 1)
        return "" if rise > RAISED * _font(page, at - 1).size else digits[0]

    return CITATION.sub(unless_raised, text[start:end])


def _baseline(page: pypdfium2.PdfTextPage, index: int) -> float:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(page, index, x, y)
    return y.value


def _font(page: pypdfium2.PdfTextPage, index: int) -> Font:
    name, matrix = ctypes.create_string_buffer(128), raw.FS_MATRIX()
    raw.FPDFText_GetFontInfo(page, index, name, len(name), None)
    raw.FPDFText_GetMatrix(page, index, matrix)
    size = raw.FPDFText_GetFontSize(page, index) * math.hypot(matrix.c, matrix.d)
    return Font(name.value, round(size, 1))


def _in_reading_order(rows: list[list[Line]]) -> list[Line]:
    """Most pages are drawn column by column. Where one is drawn across them, part them."""
    across = [
        row
        for row in rows
        if len(row) == 2 and all(len(cell.text.split()) >= COLUMN_WORDS for cell in row)
    ]
    if 2 * len(across) > len(rows):
        middle = min(row[1].left for row in across)
        return sorted((line for row in rows for line in row), key=lambda line: line.left >= middle)
    return [replace(line, in_row=len(row) > 1) for row in rows for line in row]
