"""The quality of learned lexicons, and BioNELL's two experiments. Prints Markdown tables.

python benchmarks/lexicons.py DATA FOLDER [precision] [parts] [systems] [genes]

DATA holds corpus/, seeds/, dictionaries/ and annotated/. FOLDER is a knowledge base, into which
the corpus is read if it is new. Nothing that is learned here is stored.
"""

import gzip
import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import polars as pl

from kb.corpus import Corpus
from kb.names import name_keys
from kb.schema.corpus import Document
from learners.bootstrap.lexicon import Learner
from learners.bootstrap.mentions import find_mentions
from learners.bootstrap.report import facts_and_places
from learners.bootstrap.settings import PARTS, SYSTEMS, Settings
from learners.evaluation import lexicons
from loaders.seeds import category_id, read_seeds
from loaders.text import parse
from ontogrow import KnowledgeBase
from ontogrow.api.syllabus import stored_syllabus

# category: (the size of BioNELL's lexicon, the dictionaries that judge it)
CATEGORIES = {
    "fly gene": (132, ["fly-genes-*"]),
    "chemical compound": (96, ["chebi-*", "drugs-*"]),
    "drug": (972, ["drugs-*"]),
    "disease": (624, ["diseases-*"]),
}
# The paper's loop: its three extractors and its ranking, a few promotions at a time.
PAPER = Settings(
    iterations=20, promotions=20, literal=True, without=("distribution", "rivals", "retraction")
)
LONGEST_GENE = 6  # tokens


class Bench:
    def __init__(self, data: Path, folder: Path) -> None:
        self.data, knowledge = data, KnowledgeBase(folder)
        if not knowledge.folder.exists():
            knowledge.read(data / "corpus")
        self.snapshot = knowledge.folder.read()
        paths = sorted((data / "seeds").glob("*.tsv"))
        self.draws = [pl.read_csv(path, separator="\t", quote_char=None) for path in paths]
        self.gold = {
            name: self.dictionary(*files)["name"] for name, (_, files) in CATEGORIES.items()
        }
        wanted = name_keys(pl.concat(self.draws)["seed"]).unique()
        corpora = Corpus(self.snapshot), Corpus(self.snapshot, background=True)
        self.learner = Learner(find_mentions(*corpora, wanted))

    def dictionary(self, *patterns: str) -> pl.DataFrame:
        files = (file for name in patterns for file in (self.data / "dictionaries").glob(name))
        options = {
            "separator": "\t",
            "quote_char": None,
            "has_header": False,
            "infer_schema": False,
        }
        return pl.concat(pl.read_csv(f, new_columns=["id", "name"], **options) for f in files)

    def learn(self, seeds: pl.DataFrame, settings: Settings) -> pl.DataFrame:
        with tempfile.TemporaryDirectory() as scratch:
            seeds.write_csv(Path(scratch, "seeds.csv"))
            syllabus = stored_syllabus(self.snapshot, read_seeds(Path(scratch, "seeds.csv")))
        loop = self.learner.loop(syllabus, settings)
        *_, state = loop.run()
        return facts_and_places(self.learner, loop, syllabus, state)[0]

    def judged(self, facts: pl.DataFrame, category: str) -> pl.DataFrame:
        rows = facts.filter(category=category_id(category))
        return lexicons.judged(rows, self.gold[category], match_case=category == "fly gene")

    def precision(self, label: str, draws: list[pl.DataFrame], settings: Settings) -> None:
        totals = dict.fromkeys(CATEGORIES, 0.0)
        for seeds in draws:
            facts = self.learn(seeds, settings)
            facts = facts.filter(~pl.col("key").is_in(name_keys(seeds["seed"]).implode()))
            for category, (size, _) in CATEGORIES.items():
                totals[category] += self.judged(facts, category)["is_correct"][:size].sum() / size
        row(label, *(total / len(draws) for total in totals.values()))

    def with_dictionary(self, category: str, names: pl.Series) -> pl.DataFrame:
        """The first draw, with a whole dictionary as the potential seeds of its gene category."""
        genes = pl.DataFrame(
            {"category": category, "seed": names.unique().sort(), "parent": "gene"}
        )
        return pl.concat([self.draws[0].filter(pl.col("category") != "fly gene"), genes])


def row(*cells: object) -> None:
    texts = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def precision(bench: Bench) -> None:
    row("seeds", *CATEGORIES)
    bench.precision("50 seeds", bench.draws, Settings())
    first_ten = pl.int_range(pl.len()).over("category") < 10
    bench.precision("10 seeds", [draw.filter(first_ten) for draw in bench.draws], Settings())


def parts(bench: Bench) -> None:
    row("without", *CATEGORIES)
    for part in PARTS[:-1]:  # relations do not change a lexicon
        bench.precision(part, bench.draws, Settings(iterations=4, without=(part,)))


def systems(bench: Bench) -> None:
    seeds = bench.with_dictionary("fly gene", bench.gold["fly gene"])
    for label, settings in (("paper", PAPER), ("default", Settings())):
        settings = replace(settings, test_category=category_id("fly gene"))
        found = {
            name: bench.judged(bench.learn(seeds, settings.as_system(name)), "fly gene")
            for name in SYSTEMS
        }
        table = lexicons.summary(found, CATEGORIES["fly gene"][0])
        row(label, *table.columns[1:])
        for cells in table.iter_rows():
            row(*cells)


def genes(bench: Bench) -> None:
    """Which genes does an abstract discuss? A gene is right if it has a labelled mention's name."""
    dictionary = bench.dictionary("human-genes-*")
    with gzip.open(bench.data / "annotated" / "nlm_gene.jsonl.gz", "rt") as lines:
        abstracts = [json.loads(line) for line in lines]
    labelled = pl.DataFrame(
        [(n, mention["text"]) for n, text in enumerate(abstracts) for mention in text["mentions"]],
        {"document": pl.UInt32, "name": pl.String},
        orient="row",
    )
    right = labelled.join(dictionary, on="name").select("document", "id").unique()
    spans = _spans([Document(str(text["id"]), "", text["text"]) for text in abstracts])

    seeds, name = bench.with_dictionary("human gene", dictionary["name"]), pl.col("name")
    candidates = {
        "full dictionary": dictionary,
        "filtered dictionary": dictionary.filter(name.str.contains(r"^\p{L}{3,}$")),
    }
    for label, settings in (("the paper's loop", PAPER), ("default", Settings())):
        facts = bench.learn(seeds, replace(settings, test_category=category_id("human gene")))
        learned = facts.filter(category=category_id("human gene"))
        candidates[f"learned, {label}"] = dictionary.join(learned, on="name", how="semi")
    row("lexicon", "names", "genes found", "right", "precision", "recall")
    for label, lexicon in candidates.items():
        found = spans.join(lexicon, on="name").select("document", "id").unique()
        hits = found.join(right, on=["document", "id"]).height
        size = lexicon["name"].n_unique()
        row(label, size, found.height, hits, hits / max(found.height, 1), hits / right.height)


def _spans(documents: list[Document]) -> pl.DataFrame:
    """Every run of a few tokens, as written."""
    shard = parse(documents)
    sentence, start = pl.col("sentence"), pl.col("start")
    text = pl.lit(shard.sentences["text"]).gather(sentence)
    return pl.concat(
        shard.tokens.select(
            document=pl.lit(shard.sentences["document"]).gather(sentence),
            name=text.str.slice(start, pl.col("end").shift(-more).over(sentence) - start),
            is_whole=sentence.shift(-more) == sentence,
        ).filter("is_whole")
        for more in range(LONGEST_GENE)
    ).unique()


if __name__ == "__main__":
    EXPERIMENTS = {function.__name__: function for function in (precision, parts, systems, genes)}
    bench = Bench(Path(sys.argv[1]), Path(sys.argv[2]))
    for experiment in sys.argv[3:] or EXPERIMENTS:
        EXPERIMENTS[experiment](bench)
        print()
