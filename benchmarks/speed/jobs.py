"""The long jobs, on the whole corpus."""

import shutil

from benchmarks.speed.bench import COST_HEADINGS, Bench, header, row


def run(bench: Bench) -> None:
    def job(title: str, folder: str, *arguments: object) -> None:
        row(title, *bench.ontogrow(folder, *arguments).cells())

    header("job", *COST_HEADINGS)
    diseases, corpus = bench.ontology("HumanDO"), bench.data / "corpus"
    few = bench.first_documents("ohsumed", 500)
    job("`run` DO on 500 abstracts", "few", "run", diseases, "--corpus", few)
    job("`run` DO on ohsumed", "ohsumed", "run", diseases, "--corpus", bench.corpus("ohsumed"))
    job("`run` DO on the corpus", "do", "run", diseases, "--corpus", corpus)

    bench.ontogrow("do", "remove", "DOID")
    for copy in ("seeds", "six"):
        shutil.copytree(bench.scratch / "do", bench.scratch / copy)
    seeds = bench.data / "seeds" / "draw-1.tsv"
    job("`learn` four categories from seeds", "seeds", "learn", "--seeds", seeds)
    bench.ontogrow("six", "load", *bench.six_ontologies)
    job("`learn` up to 50 iterations, six ontologies", "six", "learn", "--iterations", 50)
