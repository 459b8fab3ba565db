from pathlib import Path

import polars as pl

from kb.evidence import CHECKPOINTS
from kb.schema.facts import PATTERNS

SECRET = """Zorbic pneumonia is a pneumonia that follows the\ninhalation of quillwort dust.

We studied patients with zorbic pneumonia. Infections such as tuberculosis, velmarosis and
zorbic pneumonia are common. Patients with velmarosis or sarcoidosis were treated.
The incidence of velmarosis rose. A diagnosis of velmarosis was made."""


def holders(kb, word):
    """The files of the knowledge base in which a word stands."""

    def content(file):
        is_packed = file.suffix == ".parquet"
        return str(pl.read_parquet(file).rows()).encode() if is_packed else file.read_bytes()

    files = [file for file in kb.folder.root.rglob("*") if file.is_file()]
    return {file.name for file in files if word.encode() in content(file).lower()}


def test_no_file_holds_the_text_of_a_removed_document(kb):
    Path("report.txt").write_text(SECRET)
    kb.read("report.txt")
    kb.learn()
    found = kb.suggest().set_index("key")
    kb.accept(
        found["id"]["zorbic pneumonia"], definition=SECRET.split("\n\n")[0], reviewer="tester"
    )
    kb.annotate_text("Velmarosis is rare.")
    with kb.folder.write() as change:  # as a `learn` that was cut short leaves it
        change.put(
            PATTERNS,
            pl.DataFrame([("quillwort _", "", 1, 1)], PATTERNS.columns, orient="row"),
            CHECKPOINTS,
        )
    assert "decisions.sqlite" in holders(kb, "quillwort")
    assert any(name.startswith("verdicts") for name in holders(kb, "velmarosis"))

    kb.unread("report.txt")
    assert holders(kb, "quillwort") == holders(kb, "velmarosis") == set()
    assert kb.decisions()["name"].str.lower().to_list()[-1] == "zorbic pneumonia"
    assert len(kb.explain(kb.facts()["name"][0]))
