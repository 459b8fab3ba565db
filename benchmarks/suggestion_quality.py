"""How far the suggestions for an old release foresee a later one. Prints a table for each.

    python benchmarks/suggestion_quality.py DATA FOLDER [DOID] [CL] [SO]

DATA holds corpus/, ontologies/ and dictionaries/. FOLDER is a knowledge base, into which the
corpus is read if it is new. The old release of SO comes from Debian's emboss-data.
"""

import sys
from pathlib import Path

import polars as pl

from kb.names import name_keys
from kb.schema.suggestions import SUGGESTIONS
from learners.enrich.history import CUT_OFFS, replay
from learners.enrich.known import Known
from loaders.ontologies import read_ontology
from ontogrow import KnowledgeBase

RELEASES = {
    "DOID": ("HumanDO-2014-09-18.obo.gz", "doid-2024-01-31.obo.gz"),
    "CL": ("cl-basic-2011-12-13.obo.gz", "cl-simple-2026-03-26.obo.gz"),
    "SO": ("/usr/share/EMBOSS/data/OBO/so.obo", "so-2024-11-18.obo.gz"),
}


def with_mondo(suggestions: pl.DataFrame, old: Known, new: Known, data: Path) -> pl.DataFrame:
    """The share of terms that DO added, or that Mondo has as a disease with no old name in DO."""
    [path] = data.glob("dictionaries/diseases-mondo-*")
    mondo = pl.read_csv(
        path, separator="\t", has_header=False, new_columns=["id", "name"], quote_char=None
    )
    mondo = mondo.select("id", name_keys(mondo["name"]))
    later = new.names.select(id=new.terms["id"].gather(new.names["term"]), key="key")
    was_known = pl.col("key").is_in(old.anchors.implode()).any().over("id")
    old_names = {*mondo.filter(was_known)["key"], *later.join(old.terms, on="id")["key"]}
    added = {*later.join(old.terms, on="id", how="anti")["key"]} | ({*mondo["key"]} - old_names)
    hits = [key in added for key in suggestions.filter(kind="term")["key"]]
    return pl.DataFrame({"top": CUT_OFFS, "DO or Mondo": [sum(hits[:k]) / k for k in CUT_OFFS]})


def main(data: Path, folder: Path, prefixes: list[str]) -> None:
    kb = KnowledgeBase(folder)
    if not kb.folder.exists():
        kb.read(data / "corpus")
    for prefix in prefixes or RELEASES:
        paths = [data / "ontologies" / name for name in RELEASES[prefix]]
        kb.load(paths[0])
        kb.suggest(ontology=prefix)
        suggestions = kb.folder.read().table(SUGGESTIONS).filter(ontology=prefix)
        old, new = (Known.alone(read_ontology(path)) for path in paths)
        with pl.Config(tbl_rows=-1, tbl_formatting="MARKDOWN", float_precision=2):
            print(prefix, replay(suggestions, old, new), sep="\n")
            if prefix == "DOID":
                print(with_mondo(suggestions, old, new, data))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
