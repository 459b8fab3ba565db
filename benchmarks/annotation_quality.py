"""Score the annotator, and optionally its peers, on the CRAFT and BC5CDR corpora.

    python benchmarks/annotation_quality.py DATA [--peers PYTHON]

DATA holds annotated/ and ontologies/. The 2013 releases of GO, ChEBI, SO and the NCBI Taxonomy
come from Debian's emboss-data. PYTHON is an interpreter that has flashtext and gilda.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import polars as pl

from kb.schema.ontology import TERMS
from ontogrow import KnowledgeBase

EMBOSS = Path("/usr/share/EMBOSS/data")
CRAFT_SETS = ("CL", "cellular_component", "biological_process", "SO", "CHEBI", "NCBITaxon")
SPAN = ["document", "start", "end"]


def gold_mentions(corpus: Path) -> pl.DataFrame:
    documents = pl.read_ndjson(corpus, infer_schema_length=None)
    mentions = documents.select("mentions", document="id").explode("mentions").unnest("mentions")
    return mentions.select(*SPAN, "type", term="concept")


def annotations(
    kb: KnowledgeBase, corpus: Path, ontologies: list[Path], peers: str | None
) -> dict[str, pl.DataFrame]:
    found = {"ontogrow": pl.from_pandas(kb.annotate(corpus))}
    for peer in ("Gilda", "FlashText") if peers else ():
        script = Path(__file__).parent / "peers" / f"{peer.lower()}_annotate.py"
        command = [str(peers), script, corpus, *ontologies]
        found[peer] = pl.read_ndjson(subprocess.check_output(command))
    return found


def scores(gold: pl.DataFrame, found: pl.DataFrame) -> tuple[float, float, float]:
    """Precision, recall and F1 of exactly equal rows."""
    wanted, got = set(gold.rows()), set(found.rows())
    right = len(wanted & got)
    return right / len(got), right / len(wanted), 2 * right / (len(got) + len(wanted))


def craft(data: Path, kb: KnowledgeBase, peers: str | None) -> None:
    """The span and the term must be right. Terms that the loaded releases lack do not count."""
    corpus = data / "annotated/craft.jsonl.gz"
    ontologies = [EMBOSS / f"OBO/{name}.obo" for name in ("go", "chebi", "so")]
    ontologies += [data / "ontologies/cl-simple-2026-03-26.obo.gz", EMBOSS / "TAXONOMY"]
    kb.load(*ontologies)
    prefix = pl.col("id").str.split(":").list.first()
    terms = kb.folder.read().table(TERMS).filter(~pl.col("obsolete"))
    sets = terms.select(term="id", set=pl.when(prefix == "GO").then("namespace").otherwise(prefix))
    gold = gold_mentions(corpus)
    articles = gold["document"].unique().sort().to_list()
    parts = {"development": articles[::2], "held out": articles[1::2], "all": articles}
    for tool, found in annotations(kb, corpus, ontologies, peers).items():
        tables = [rows.select(*SPAN, "term").join(sets, on="term") for rows in (gold, found)]
        for part, chosen in parts.items():
            is_chosen = pl.col("document").is_in(chosen)
            f1 = {
                name: scores(*(rows.filter(is_chosen, set=name) for rows in tables))[-1]
                for name in CRAFT_SETS
            }
            each = ", ".join(f"{name} {value:.3f}" for name, value in f1.items())
            print(f"CRAFT, {tool}, {part}: mean F1 {sum(f1.values()) / len(f1):.3f} ({each})")


def bc5cdr(data: Path, kb: KnowledgeBase, peers: str | None) -> None:
    """Only the span must be right, since the corpus is labelled with MeSH."""
    corpus = data / "annotated/bc5cdr.jsonl.gz"
    ontologies = [data / "ontologies/doid-2024-01-31.obo.gz", EMBOSS / "OBO/chebi.obo"]
    kb.load(*ontologies)
    gold = gold_mentions(corpus)
    for tool, found in annotations(kb, corpus, ontologies, peers).items():
        for kind, prefix in (("Disease", "DOID:"), ("Chemical", "CHEBI:")):
            spans = found.filter(pl.col("term").str.starts_with(prefix)).select(SPAN)
            precision, recall, f1 = scores(gold.filter(type=kind).select(SPAN), spans)
            print(f"BC5CDR, {tool}, {kind}: P {precision:.3f}, R {recall:.3f}, F1 {f1:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", metavar="PYTHON")
    arguments = parser.parse_args()
    for measure in (craft, bc5cdr):
        with tempfile.TemporaryDirectory() as folder:
            measure(arguments.data, KnowledgeBase(folder), arguments.peers)


if __name__ == "__main__":
    main()
