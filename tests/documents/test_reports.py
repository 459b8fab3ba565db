"""Tables of reports as hospitals export them."""

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from kb.errors import InputError
from loaders.documents import read_documents

REPORTS = [
    ["Patient ID", "View", "Findings", "Read", "Notes"],
    ["55", "Chest PA and Lateral", "Clear lungs", "There is no velmar rash.", ""],
    ["56", "Chest PA and Lateral", "", "The duct is wide.", ""],
]


def test_text_columns_are_found_and_a_patients_number_is_no_id(read, blocks):
    first, second = read("a.csv", "\n".join(";".join(row) for row in REPORTS))
    assert (first.id, second.id) == ("a.csv#2", "a.csv#3")
    assert blocks(first) == [
        ("prose", "Findings", "Clear lungs"),
        ("prose", "Read", "There is no velmar rash."),
    ]


def test_named_columns_of_a_workbook(tmp_path, caplog):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Legend").write_column(0, 0, ["Code", "PA"])
        sheet = book.add_worksheet()
        for number, row in enumerate([["Export"], [], *REPORTS]):
            sheet.write_row(number, 0, row)
    documents = read_documents([tmp_path / "a.xlsx"], text_columns=["read"], id_column="patient_id")
    assert [(d.id, d.text) for d in documents] == [(row[0], row[3]) for row in REPORTS[1:]]
    assert "sheet 'Legend'" in caplog.text


def test_a_missing_column_is_named(read):
    with pytest.raises(InputError, match="no column 'body', only 'id', 'text'"):
        read("a.csv", "id,text\n1,rash", text_columns=["body"])


@pytest.mark.parametrize(
    "content",
    [
        "There is no velmar rash.\nThe duct is wide.\n",
        "Velmar rash.\nThe duct is wide.\n",
        "A1001,Velmar rash\nA1002,The duct is wide.\n",
    ],
)
def test_a_table_without_a_header_loses_no_row(read, content):
    assert len(read("a.csv", content)) == 2


EXPORT = {
    "Accession #": ["A1001", "A1002"],
    "Patient": ["SURNAME, FIRST M.", "Surname First Middle Jr."],
    "Exam Description": ["XR CHEST 2 VIEWS", "CT CHEST W CONTRAST"],
    "Referring Physician": ["Surname First M.D.", "Surname Other M.D."],
    "Report Signed By": ["It was signed in the ward by Surname."] * 2,
    "Patient Notes": ["Call the daughter in the evening.", ""],
    "Findings (free text)": ["Sjögren rash, 5 µm.\nNo mass.", "THE DUCT IS WIDE."],
    "Impression 1": ["Rash", "Normal."],
}
TEXTS = ["Sjögren rash, 5 µm.\nNo mass.\n\nRash", "THE DUCT IS WIDE.\n\nNormal."]


@pytest.mark.parametrize(
    ("name", "above", "separator", "encoding"),
    [
        ("a.csv", "sep=;\n", ";", "cp1252"),
        ("a.csv", "Radiology reports\nRun by: me,1/2/2024\nWho,,,,,,What,\n", ",", "utf-8"),
        ("a.txt", "", "\t", "utf-16"),
        ("a.txt", "Radiology reports\n", ",", "utf-8"),
        ("a.dat", "", "|", "utf-8"),
        ("a.xls", "", "\t", "cp1252"),
    ],
)
def test_only_the_report_is_read(read, name, above, separator, encoding):
    table = above + pl.DataFrame(EXPORT).write_csv(separator=separator)
    documents = read(name, table.encode(encoding))
    assert [d.text for d in documents] == TEXTS
    assert all(d.id.startswith(f"{name}#") for d in documents)


@pytest.mark.parametrize("heading", ["Patient Notes", "Comment", "Physician"])
def test_a_doubtful_column_is_read_if_there_is_no_other(read, heading):
    [document] = read("a.csv", f"MRN,{heading}\n55,There is no velmar rash.\n")
    assert document.text == "There is no velmar rash."


@pytest.mark.parametrize(
    "text",
    [
        "History, findings and report\nA rash, mild.\nNo mass, no cyst.\n",
        "History\tCough\nFindings\tClear lungs.\nImpression\tNormal.\n",
        "Exam:\tCT report\nFindings:\tClear lungs.\nImpression:\tNormal.\n",
    ],
)
def test_a_report_with_commas_or_tabs_is_no_table(read, text):
    assert [d.text for d in read("a.txt", text)] == [text]


def test_a_sheet_of_patients_beside_the_reports_is_skipped(tmp_path, caplog):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        pl.DataFrame({"MRN": 55, "Notes": "Lives with the daughter."}).write_excel(book, "Patients")
        pl.DataFrame(EXPORT).write_excel(book, "Reports")
    assert [d.text for d in read_documents([tmp_path / "a.xlsx"])] == TEXTS
    assert "sheet 'Patients': other sheets hold the text" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "ACC,LINE,NOTE_TEXT\nA1,2,rash.\nA1,1,A velmar\nA2,1,No mass.\n",
        "ACC,LINE,NOTE_TEXT\nA1,1,A velmar\nA1,2,rash.\nA1,1,No mass.\n",
        "ACC,MRN,Report\nA1,55,A velmar\n,,rash.\nA2,56,No mass.\n",
    ],
)
def test_a_report_over_several_rows(read, content):
    assert [(d.id, d.text) for d in read("a.csv", content)] == [
        ("a.csv#2", "A velmar\nrash."),
        ("a.csv#4", "No mass."),
    ]


@pytest.mark.parametrize(
    "content", ["line,text\n1,A rash.\n2,No mass.", "id,text\n7,A rash.\n,No mass."]
)
def test_rows_that_nothing_ties_together_stay_apart(read, content):
    assert [d.text for d in read("a.csv", content)] == ["A rash.", "No mass."]


def test_a_line_break_outside_quotes_is_refused(read):
    content = "acc|report|name\nA1|A rash.\nThere is no mass.|Surname\nA2|No cyst.|Surname\n"
    with pytest.raises(InputError, match="line 3: text goes on from the line above"):
        read("a.csv", content)


@pytest.mark.parametrize(("name", "title"), [("a.csv", "Radiology reports"), ("a.txt", "")])
def test_a_broken_table_is_not_taken_for_prose(read, name, title):
    rows = "A1,Surname,A rash.\nThere is no mass.\nIt is not wide.\n" * 2
    with pytest.raises(InputError, match="line 4: text goes on"):
        read(name, f"{title}\nacc,name,report\n{rows}")


def test_what_databases_leave_in_cells(read):
    cells = ["NULL", "No\0 mass.", r"A rash.\.br\Mild.\nNo \nu.", r"{\rtf1 A cyst.\par Small.}"]
    assert [d.text for d in read("a.csv", "\n".join(["text", *cells, "\x1a"]))] == [
        "No mass.",
        "A rash.    \nMild. \nNo \\nu.",
        "A cyst.\nSmall.",
    ]


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
def test_a_data_frame(make):
    frame = make(EXPORT | {"MRN": [55, 56]})
    assert [(d.id, d.text) for d in read_documents([frame])] == [
        ("frame#0", TEXTS[0]),
        ("frame#1", TEXTS[1]),
    ]
    named = read_documents([frame], text_columns="impression 1", id_column="mrn")
    assert [(d.id, d.text) for d in named] == [("55", "Rash"), ("56", "Normal.")]
