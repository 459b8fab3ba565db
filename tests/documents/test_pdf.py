import pytest

from kb.errors import InputError


def pdf(*pages):
    """Each page lists its lines as (x, y, size, text). Byte 1 is the ligature fi."""
    font = "<</Subtype/Type1/BaseFont/Courier/Encoding<</Differences[1/fi]>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for lines in pages:
        stream = "\n".join(
            f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET" for x, y, size, text in lines
        )
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<</F{font}>>>>>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def test_columns_hyphens_running_heads_and_references(read, blocks):
    first = [
        (50, 770, 8, "Journal of Ducts, page 1"),
        (50, 600, 14, "Results"),
        (50, 580, 10, "We saw velmar \\001brosis and a throm-"),
        (50, 568, 10, "bosis that was clearly heparin-"),
        (50, 556, 10, "induced in most of the ducts of the"),
        (50, 200, 7, "A footnote."),
        (320, 600, 10, "left lung and in some of those of the"),
    ]
    second = [
        (50, 770, 8, "Journal of Ducts, page 2"),
        (50, 600, 10, "right lung."),
        (116, 604, 6, "12"),
        (50, 560, 14, "References"),
        (50, 540, 10, "1. A cited paper."),
        (50, 500, 14, "Methods"),
        (50, 480, 10, "rash"),
        (200, 480, 10, "12"),
    ]
    [document] = read("a.pdf", pdf(first, second))
    assert blocks(document) == [
        ("heading", "Results", "Results"),
        (
            "prose",
            "Results",
            "We saw velmar fibrosis and a thrombosis that was clearly heparin-induced in most of "
            "the ducts of the left lung and in some of those of the right lung.",
        ),
        ("prose", "Results", "A footnote."),
        ("heading", "Methods", "Methods"),
        ("cell", "Methods", "rash"),
        ("cell", "Methods", "12"),
    ]


def test_columns_that_are_drawn_row_by_row(read):
    page = [
        (50, 600, 10, "The rash was seen in all"),
        (320, 600, 10, "and it healed in a few"),
        (50, 588, 10, "of the twins we saw here"),
        (320, 588, 10, "days in all of the cases."),
    ]
    assert read("a.pdf", pdf(page))[0].text == (
        "The rash was seen in all of the twins we saw here "
        "and it healed in a few days in all of the cases."
    )


@pytest.mark.parametrize(("content", "cause"), [(pdf([]), "OCR"), ("%PDF-1.4 cut", "damaged")])
def test_unreadable(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read("a.pdf", content)
