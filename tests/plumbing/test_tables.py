import gzip

import pytest
import xlsxwriter

from kb.errors import InputError
from loaders.tables import read_sheets, read_table

COLUMNS = {"category": (), "seed": ("name",)}
ROWS = [("disease", "Sjögren syndrome, primary"), ("drug", "velmarin")]
CLEAN = 'category,seed\ndisease,"Sjögren syndrome, primary"\ndrug,velmarin\n'


def rows_of(tmp_path, data, name="seeds.csv"):
    (tmp_path / name).write_bytes(data)
    return read_table(tmp_path / name, COLUMNS).drop("line").rows()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    assert rows_of(tmp_path, CLEAN.replace("\n", line_end).encode(encoding)) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        "Category;Name\ndisease;Sjögren syndrome, primary\n;\n\ndrug;velmarin",
        "sep=;\ncategory;seed\ndisease;Sjögren syndrome, primary\ndrug;velmarin",
        "Seeds, v2\n\nSEED\tCATEGORY\nSjögren syndrome, primary\tdisease\nvelmarin \tdrug\t",
        'category,seed\ndisease,"Sjögren\xa0syndrome,\nprimary"\ndrug,velmarin\0\n\x1a',
        'category, seed\ndisease, "Sjögren syndrome, primary"\ncategory, seed\ndrug, velmarin',
    ],
)
def test_layouts(tmp_path, text):
    assert rows_of(tmp_path, text.encode()) == ROWS


def test_compressed(tmp_path):
    assert rows_of(tmp_path, gzip.compress(CLEAN.encode()), "seeds.csv.GZ") == ROWS


def test_quotes_in_unquoted_tsv_are_letters(tmp_path):
    assert rows_of(tmp_path, b'category\tseed\ndrug\t"velmar" salt') == [("drug", '"velmar" salt')]


def test_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "seeds.xlsx") as book:
        book.add_worksheet().write(0, 0, "About these seeds")
        sheet = book.add_worksheet()
        sheet.write(1, 0, "Seeds")
        for number, row in enumerate([("Category", "Seed"), *ROWS, ("gene", 412)], start=3):
            sheet.write_row(number, 1, row)
    table = read_table(tmp_path / "seeds.xlsx", COLUMNS)
    assert table.rows() == [(5, *ROWS[0]), (6, *ROWS[1]), (7, "gene", "412")]


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("Reports of May,\nid,text\n1,Clear lungs.\n", ["id", "text"]),
        (",id,text\n0,1,Clear lungs.\n", ["", "id", "text"]),
        ("report\nClear, normal lungs.\nNo mass.\nA, b, c.\n", ["report"]),
    ],
)
def test_header_is_found_without_known_headings(tmp_path, text, header):
    (tmp_path / "reports.csv").write_text(text)
    assert [sheet.header for sheet in read_sheets(tmp_path / "reports.csv")] == [header]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"category,seed\ndrug,a\ndrug,b,c\n", "seeds.csv, line 3: 3 cells under 2 headings"),
        (b'category,seed\ndrug,a\ndrug,"b\ndrug,c\n', "seeds.csv, line 3: a quote is not closed"),
        (b"kind,seed\ndrug,a\n", "no row has the headings category, seed"),
        (b"category,seed,Seed\ndrug,a,b\n", "two columns are headed 'seed'"),
        (b"\x00\x01\x02", "not a table of text"),
    ],
)
def test_faults_are_named(tmp_path, data, message):
    with pytest.raises(InputError, match=message):
        rows_of(tmp_path, data)
