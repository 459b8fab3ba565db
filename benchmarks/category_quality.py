"""Whether the facts learned for an old release's categories lie there in a later release.

    python benchmarks/category_quality.py DATA

DATA holds corpus/ and ontologies/.
"""

import sys
import tempfile
from pathlib import Path

import polars as pl

from kb.hierarchy import Hierarchy
from learners.enrich.known import Known
from loaders.ontologies import read_ontology
from ontogrow import KnowledgeBase

TRIALS = [
    ("HumanDO-2014-09-18.obo.gz", "doid-2024-01-31.obo.gz", "ohsumed.jsonl.gz"),
    ("cl-basic-2011-12-13.obo.gz", "cl-simple-2026-03-26.obo.gz", "pmc_abstracts_cellbio.jsonl.gz"),
]


def judge(old: Path, new: Path, corpus: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        kb = KnowledgeBase(folder)
        kb.load(old)
        kb.read(corpus)
        facts = pl.from_pandas(kb.learn()[["id", "key", "category_id", "iteration"]])
    before, after = (Known.alone(read_ontology(path)) for path in (old, new))
    learned = facts.filter(pl.col("iteration") > 0, ~pl.col("key").is_in(before.taken.implode()))
    named = learned.join(
        after.names.select("key", term=after.terms["id"].gather(after.names["term"])), on="key"
    )
    above = Hierarchy(after.edges).ancestors(named["term"], reflexive=True)
    right = named.join(above.rename({"ancestor": "category_id"}), on=["term", "category_id"])
    counts = (rows["id"].n_unique() for rows in (learned, named, right))
    return "{} new facts; the later release names {}, and has {} in that category".format(*counts)


if __name__ == "__main__":
    data = Path(sys.argv[1])
    for old, new, corpus in TRIALS:
        releases = (data / "ontologies" / name for name in (old, new))
        print(f"{old}: {judge(*releases, data / 'corpus' / corpus)}")
