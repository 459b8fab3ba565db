import polars as pl
import pytest
import xlsxwriter

from kb.errors import InputError
from loaders.seeds import read_dictionary, read_pairs, read_seeds


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return tmp_path / "table.csv"

    return save


def test_different_roots_exclude_each_other(saved):
    table = read_seeds(saved("category,seed,parent\ndrug,a,chemical\nDrug,b,\nillness,c,"))
    assert table.categories["name", "parent"].rows() == [
        ("chemical", None),
        ("drug", "category:chemical"),
        ("illness", None),
    ]
    assert table.exclusions.rows() == [
        ("category:chemical", "category:illness"),
        ("category:drug", "category:illness"),
    ]


def test_seeds_as_a_spreadsheet_saves_them(saved, tmp_path):
    clean = read_seeds(saved("category,seed\nillness,Ménière disease")).seeds
    exported = "My seeds;\r\n;\r\nSeed;Category\r\n Ménière disease ;illness\r\n;\r\n"
    assert read_seeds(saved(exported, "cp1252")).seeds.equals(clean)
    pl.DataFrame({"category": "illness", "seed": ["Ménière disease"]}).write_excel(
        tmp_path / "s.xlsx"
    )
    assert read_seeds(tmp_path / "s.xlsx").seeds.equals(clean)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,x,b\nb,y,a", "line 3: 'b' would be its own ancestor"),
        ("a,x,b\na,y,c", "line 3: 'a' has two parents"),
        ("a,x,\n,y,", "line 3: 'y' has no category"),
        ("a,,b", "holds no seed"),
    ],
)
def test_faults_name_their_line(saved, rows, message):
    with pytest.raises(InputError, match=message):
        read_seeds(saved(f"category,seed,parent\n{rows}"))


def test_spellings_of_a_relation_are_one(saved):
    pairs = read_pairs(saved("```csv\nsubject,relation,object\na,Treats.,b\na,treats,b\n```"))
    assert pairs.rows() == [("a", "treats", "b")]


def test_commas_in_a_list_of_names_are_letters(tmp_path):
    (tmp_path / "names.txt").write_text("1,2-diol\nvelmarin\n1,2,3-triol\n")
    assert set(read_dictionary(tmp_path / "names.txt")) == {"1,2-diol", "velmarin", "1,2,3-triol"}


def test_a_cover_sheet_is_no_part_of_a_dictionary(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "names.xlsx") as book:
        book.add_worksheet().write("A1", "Exported in May")
        book.add_worksheet().write_column("A1", ["Name", "velmarin"])
    assert read_dictionary(tmp_path / "names.xlsx").to_list() == ["velmarin"]


def test_a_pair_needs_both_ends(saved):
    with pytest.raises(InputError, match="line 2: the object is missing"):
        read_pairs(saved("subject,relation,object\na,treats,"))


@pytest.mark.parametrize(
    ("text", "names"),
    [("a\nb\n", ["a", "b"]), ("X:1\ta\nX:2\tb", ["X:1", "X:2", "a", "b"]), ("id,Name\n1,a", ["a"])],
)
def test_a_dictionary_needs_no_header(saved, text, names):
    assert read_dictionary(saved(text)).to_list() == names
