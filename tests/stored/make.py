"""Pack a knowledge base of the examples in the current format: python tests/stored/make.py

Run this when kb.folder.FORMAT rises. The archives of earlier formats stay as they are.
"""

import json
import os
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl

from kb.folder import FORMAT, MANIFEST
from kb.schema.ontology import ONTOLOGIES
from ontogrow import KnowledgeBase

HERE = Path(__file__).absolute().parent


def grow() -> KnowledgeBase:
    kb = KnowledgeBase()
    kb.load("chest.obo")
    with kb.folder.write() as change:  # `load` keeps the full path, which is this machine's
        change.put(ONTOLOGIES, change.table(ONTOLOGIES).with_columns(source=pl.lit("chest.obo")))
    kb.read("abstracts.jsonl")
    facts = kb.learn(seeds="seeds.tsv")
    ids = kb.suggest().drop_duplicates("name").set_index("name")["id"]
    kb.set_id_range("CHEST:9000001", "CHEST:9000099")
    kb.accept(ids["aspiration pneumonia"], parents="pneumonia", reviewer="tester")
    kb.accept(ids["pleuritis"], parents="pleurisy", relation="synonym", reviewer="tester")
    kb.reject(ids["berylliosis"], reason="out of scope", reviewer="tester")
    kb.accept(ids["byssinosis"], reviewer="tester")
    kb.undo(ids["byssinosis"], reviewer="tester")
    kb.reject(facts["id"].iloc[-1], reviewer="tester")
    return kb


def pack(kb: KnowledgeBase) -> None:
    """Without the graph, which is drawn again, and with a record of what must be found."""
    snapshot = kb.folder.read()
    listings = {
        "facts": kb.facts()[["id", "name", "category"]],
        "suggestions": kb.suggestions()[["id", "name", "target", "status"]],
        "decisions": kb.decisions()[["id", "status", "term"]],
    }
    expected = {name: rows.fillna("").values.tolist() for name, rows in listings.items()}
    expected["status"] = asdict(kb.status())
    del expected["status"]["folder"]
    with ZipFile(HERE / f"format-{FORMAT}.zip", "x", ZIP_DEFLATED) as archive:
        archive.writestr("expected.json", json.dumps(expected))
        for name in (
            MANIFEST,
            "decisions.sqlite",
            *(f"store/{f}" for f in snapshot.files.values()),
        ):
            archive.write(snapshot.root / name, f"knowledge/{name}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        # Sources are stored as they are named, so the names must hold no path.
        shutil.copytree(HERE.parents[1] / "examples", folder, dirs_exist_ok=True)
        os.chdir(folder)
        pack(grow())
        os.chdir(HERE)
