import polars as pl
import pytest

from loaders.tables import read_table
from ontogrow import OntogrowError
from tests.review.clinic import LUNG, MARKUP, PNEUMONIA, SKIN

COLUMNS = dict.fromkeys(["id", "decision", "name", "relation", "parents", "scope"], ())


def sheet(tmp_path, text):
    (tmp_path / "back.csv").write_text(text, encoding="utf-8")
    return tmp_path / "back.csv"


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "tsv"])
def test_the_queue_goes_out_and_comes_back(knowledge, tmp_path, suffix):
    knowledge.reject("rash")
    assert knowledge.write_review_sheet(tmp_path / f"out.{suffix}") == 5
    rows = read_table(tmp_path / f"out.{suffix}", COLUMNS)
    assert rows["parents"][0] == f"{LUNG} (lung disease)"
    assert rows["name"][-1].startswith("=1+1" if suffix == "xlsx" else "'=1+1")
    filled = rows.with_columns(decision=pl.lit("Yes.")).write_csv(separator=";")
    decisions = knowledge.read_review_sheet(sheet(tmp_path, filled), reviewer="second")
    assert decisions["kind"].tolist() == ["term", "term", "synonym", "edge", "term"]
    assert decisions["name"].iloc[-1] == f"=1+1 {MARKUP}"
    assert set(decisions["reviewer"]) == {"second"}


def test_a_sheet_that_may_hold_decisions_is_not_overwritten(knowledge, tmp_path):
    with pytest.raises(OntogrowError, match="exists"):
        knowledge.write_review_sheet(sheet(tmp_path, "id,decision\nvelmar,accept\n"))


def test_edits_and_a_parent_from_a_later_row(knowledge, tmp_path):
    text = (
        "ID,Decision,Relation,Parents,Scope,Reason,Reviewer\n"
        "acute,accept,,velmar lung | skin disease,,,second\n"
        "velmar,accept,,,,,\n"
        f"fever,accept,is_a,{PNEUMONIA},exact,,\n"
        "rash,reject,,,,too rare,\n"
        "link,,,,,,\n"
    )
    decisions = knowledge.read_review_sheet(sheet(tmp_path, text)).set_index("id")
    assert list(decisions.loc["acute", "parents"]) == [decisions.loc["velmar", "term"], SKIN]
    assert decisions["reviewer"].to_dict() == dict.fromkeys(decisions.index, "first") | {
        "acute": "second"
    }
    assert (decisions.loc["fever", "kind"], decisions.loc["rash", "reason"]) == ("term", "too rare")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("rash,perhaps,", "line 3: 'perhaps' is not accept"),
        ("rash,accept,EX:9", "line 3: No loaded or accepted term"),
        (f"rash,accept,{SKIN} (pneumonia)", "line 3: .* does not match"),
        (f"rash,accept,{SKIN} (skin disease); {LUNG} (lung disease)", "put | between"),
        ("velmar,reject,", "line 3: velmar is decided otherwise in line 2"),
        (",accept,", "line 3: this decision has no id"),
    ],
)
def test_a_faulty_row_is_named_and_nothing_is_stored(knowledge, tmp_path, row, message):
    with pytest.raises(OntogrowError, match=message):
        knowledge.read_review_sheet(sheet(tmp_path, f"id,decision,parents\nvelmar,accept,\n{row}"))
    assert knowledge.decisions().empty


def test_a_sheet_overrules_only_on_request(knowledge, tmp_path, caplog):
    knowledge.reject("velmar")
    back = sheet(tmp_path, "id,decision\nvelmar,accept\ngone,accept\nrash,accept\n")
    assert knowledge.read_review_sheet(back)["id"].tolist() == ["rash"]
    assert "line 2 is skipped: first has already rejected 'velmar lung'" in caplog.text
    assert "line 3 is skipped: No suggestion" in caplog.text
    knowledge.read_review_sheet(back, overrule=True)
    assert knowledge.decision_history()["id"].tolist() == ["velmar", "rash", "velmar"]
