"""Whole commands beside the tools that people use for the same job."""

import gzip
import sys
from pathlib import Path

from benchmarks.speed.bench import Bench, Cost, header, row

SCRIPTS = Path(__file__).absolute().parents[1] / "peers"


def run(bench: Bench) -> None:
    def compare(job: str, ours: Cost, peer: str, *script: object, one_core: bool = False) -> Cost:
        name, *arguments = script
        theirs = bench.time(
            bench.peer_python, SCRIPTS / f"{name}.py", *arguments, one_core=one_core
        )
        show(job, ours, peer, theirs)
        return theirs

    def show(job: str, ours: Cost, peer: str, theirs: Cost) -> None:
        ratio = theirs.seconds / ours.seconds
        row(job, f"{ours.seconds:.1f}", peer, f"{theirs.seconds:.1f}", f"{ratio:.1f}x")

    header("job", "ontogrow, s", "peer", "peer, s", "ratio")
    abstracts = bench.corpus("ohsumed")
    ours = bench.ontogrow("text", "read", abstracts, one_core=True)
    compare("`read` ohsumed, one core", ours, "spaCy", "spacy_read", abstracts, one_core=True)

    five = bench.six_ontologies[:5]
    radlex = bench.scratch / "radlex.owl"
    radlex.write_bytes(gzip.decompress(bench.ontology("radlex-3").read_bytes()))
    for title, peer, files in (
        ("GO and ChEBI", "obonet", five[:2]),
        ("GO", "pronto", five[:1]),
        ("RadLex", "rdflib", [radlex]),
    ):
        ours = bench.time(sys.executable, SCRIPTS / "parse_ontology.py", "ontogrow", *files)
        theirs = compare(f"parse {title}", ours, peer, "parse_ontology", peer, *files)
        show(f"`load` {title}", bench.ontogrow(title, "load", *files), peer, theirs)

    abstracts = bench.corpus("pmc_abstracts_cellbio")
    bench.ontogrow("five", "load", *five)
    first, again = (
        bench.ontogrow("five", "annotate", abstracts, "--format", "jsonl") for _ in range(2)
    )
    for peer in ("FlashText", "Gilda"):
        script = f"{peer.lower()}_annotate"
        theirs = compare("`annotate`, building its index", first, peer, script, abstracts, *five)
        show("`annotate` again", again, peer, theirs)
