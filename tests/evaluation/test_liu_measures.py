import itertools
import json

import polars as pl
import pytest

from kb.errors import OntogrowError
from kb.schema.decisions import DECISIONS
from kb.schema.samples import SAMPLE
from learners.evaluation import tuning
from learners.evaluation.yields import yields
from ontogrow.api import KnowledgeBase


def test_a_curve_counts_each_phrase_once():
    pairs = pl.DataFrame({"key": list("aabcd"), "score": [3.55, 1.0, 3.5, 2.0, 1.0]})
    curve = tuning.curve(pairs, pl.Series(list("acxyz")), 1)
    assert curve.select("threshold", "precision", "recall").rows() == [
        pytest.approx(row) for row in [(3.5, 1 / 2, 1 / 5), (2, 2 / 3, 2 / 5), (1, 2 / 4, 2 / 5)]
    ]


def test_the_threshold_is_chosen_on_one_half_and_measured_on_the_other():
    def half(keys, scores):
        curve = tuning.curve(
            pl.DataFrame({"key": list(keys), "score": scores}), pl.Series(["a"]), 0
        )
        return curve.with_columns(method=pl.lit("church"), setting=pl.lit("3"))

    report = tuning.report(half("abc", [5.0, 4, 3]), half("abcd", [9.0, 8, 5, 4]))
    assert report.select("threshold", "tuning_f1", "suggested", "f1").rows() == [(5, 1, 3, 0.5)]


def test_yields_by_hand():
    # Four of 100 sentences. Terms: A and B known, and w, x, y, z new.
    pairs = [(1, "w", "A"), (1, "x", "A"), (2, "y", "B"), (3, "B", "A"), (4, "z", "y")]
    sample = pl.DataFrame(
        [
            {"method": "patterns", "pattern": "such as", "population": 100, "unit": unit}
            | {"id": name, "term": name if name.isupper() else None}
            | {"other_id": other, "other_term": other if other.isupper() else None}
            | {"is_asked": other.isupper()}
            for unit, name, other in pairs
        ],
        schema=SAMPLE.columns,
    )
    answers = [
        {"id": "w", "status": "accepted", "relation": "is_a", "term": "N:1", "parents": ["A"]},
        {"id": "x", "status": "accepted", "relation": "synonym", "term": "A", "parents": []},
        {"id": "y", "status": "accepted", "relation": "is_a", "term": "N:2", "parents": ["C"]},
        {"id": "z", "status": "rejected"},
    ]
    [row] = yields(sample, pl.DataFrame(answers, schema=DECISIONS.columns)).to_dicts()
    assert row == pytest.approx(
        {
            **{"method": "patterns", "pattern": "such as", "population": 100, "sampled": 4},
            **{"terms": 6, "relations": 4, "pending": 0},
            **{"csr": 4 / 6, "car": 3 / 6, "rsr": 3 / 4, "rar": 2 / 4},
            **{"ecy": 100 * (6 / 4) * (3 / 6), "ery": 100 * (4 / 4) * (2 / 4)},
            **{"ery_is_a": 25, "ery_synonym": 25, "ery_part_of": 0, "ery_other": 0},
        }
    )
    [row] = yields(sample, DECISIONS.empty()).to_dicts()
    assert (row["pending"], row["car"], row["ecy"], row["ery"]) == (4, None, None, None)


def obo(*names):
    stanzas = (
        f"[Term]\nid: EX:{number}\nname: {name}\n" + ("is_a: EX:0\n" if number else "")
        for number, name in enumerate(names)
    )
    return "format-version: 1.2\nontology: ex\n\n" + "\n".join(stanzas)


@pytest.fixture
def knowledge(tmp_path):
    (tmp_path / "ex.obo").write_text(obo("disease", "fever", "rash", "cough"))
    (tmp_path / "later.obo").write_text(obo("disease", "fever", "rash", "cough", "ulcer"))
    illnesses = ["fever", "rash", "ulcer", "anemia", "gout"]
    with (tmp_path / "text.jsonl").open("w") as file:
        for number, (one, two) in enumerate([*itertools.permutations(illnesses, 2)] * 3):
            text = f"We saw diseases such as {one} and {two} on day {number % 40}. It was {number}."
            print(json.dumps({"text": f"{text} A cough or other rash."}), file=file)
    knowledge = KnowledgeBase(tmp_path / "knowledge")
    knowledge.load(tmp_path / "ex.obo")
    knowledge.read(tmp_path / "text.jsonl")
    return knowledge


def test_pattern_frequencies(knowledge):
    table = knowledge.pattern_frequencies().set_index("pattern")
    assert table.loc[["such as", "or other", "aka"]].to_numpy().tolist() == [
        [60, 40],
        [60, 1],
        [0, 0],
    ]


def test_tuning_draws_curves_and_names_a_command(knowledge, cli, tmp_path):
    result = cli("evaluate", "tune", "--format", "jsonl")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert sorted(int(row["setting"]) for row in rows) == [2, 3, 4, 5, 6, 7, 15]
    assert f"--window {rows[0]['setting']} --threshold {rows[0]['threshold']}" in result.stderr
    assert "too small for lin" in result.stderr
    assert (tmp_path / "curves/church.png").read_bytes().startswith(b"\x89PNG")
    best = knowledge.tune(method="church", later=tmp_path / "later.obo").iloc[0]
    assert (best["right"], best["recall"]) == (1, 1)


def test_a_sample_goes_out_as_a_sheet_and_comes_back_as_measures(knowledge, cli, tmp_path):
    with pytest.raises(OntogrowError, match="There is no sample"):
        knowledge.yields()
    cli("evaluate", "sample", "--sentences", 30, "--pairs", 0, "--sheet", "sample.csv")
    sheet = pl.read_csv(tmp_path / "sample.csv")
    assert sorted(sheet["name"]) == ["anemia", "gout", "ulcer"]
    assert set(sheet["parents"]) == {"EX:0 (disease)"}
    assert all(name in sentence for name, sentence in sheet["name", "sentence"].rows())
    answer = pl.when(name="gout").then(pl.lit("reject")).otherwise(pl.lit("accept"))
    sheet.with_columns(decision=answer).write_csv(tmp_path / "filled.csv")
    knowledge.read_review_sheet(tmp_path / "filled.csv", reviewer="tester")

    # "or other" has one unique sentence, and so is left out.
    [row] = knowledge.yields().to_dict("records")
    assert (row["pattern"], row["sampled"], row["pending"]) == ("such as", 30, 0)
    assert [row[name] for name in ("csr", "car", "rsr", "rar")] == pytest.approx(
        [3 / 6, 2 / 6, 3 / 5, 2 / 5]
    )
    assert knowledge.acceptance().to_numpy().tolist() == [["sample", 2, 1, 2 / 3]]


def test_a_new_sample_replaces_the_old_one_and_all_of_it_can_be_accepted(knowledge):
    first = knowledge.draw_sample(pairs=10, church_threshold=-9)
    assert first.equals(knowledge.draw_sample(pairs=10, church_threshold=-9))
    second = knowledge.draw_sample(pairs=5, church_threshold=-9, seed=1)
    queue = knowledge.suggestions()
    assert queue["id"].tolist() == second["id"].tolist()
    assert all(len(evidence) for evidence in queue["evidence"])
    knowledge.accept(second["id"], reviewer="tester")
    assert knowledge.yields().set_index("method").loc[
        "church", ["sampled", "pending"]
    ].tolist() == [5, 0]
