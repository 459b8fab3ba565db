"""Ten times the text, and ten times the terms."""

import gzip
import json
import random
import re
import shutil
import string
from collections import Counter
from pathlib import Path

from benchmarks.speed.bench import COST_HEADINGS, Bench, header, row

LONG_WORD = re.compile(r"[a-z]{7,}")
COMMON_WORDS = 5000


def run(bench: Bench) -> None:
    header("job", *COST_HEADINGS)
    for terms in (100_000, 1_000_000):
        source = invented_ontology(bench.scratch / f"{terms}.obo", terms)
        row(f"`load` {terms:,} terms", *bench.ontogrow(f"terms-{terms}", "load", source).cells())
    corpus = bench.data / "corpus"
    stages(bench, "the corpus", corpus)
    stages(bench, "ten times the corpus", recombined(corpus, bench.scratch / "corpus", 10))


def run_on_dask(bench: Bench) -> None:
    """The CPU seconds are the command's own: the part that more workers cannot take over."""
    from distributed import LocalCluster

    header("job", *COST_HEADINGS)
    with LocalCluster(threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        stages(bench, "on Dask", bench.data / "corpus", "--scheduler", cluster.scheduler_address)


def stages(bench: Bench, title: str, corpus: Path, *options: str) -> None:
    bench.ontogrow(title, "load", bench.ontology("HumanDO"))
    for step in (["read", corpus], ["learn"], ["suggest"]):
        row(f"`{step[0]}`, {title}", *bench.ontogrow(title, *options, *step).cells())


def invented_ontology(path: Path, size: int) -> Path:
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(size // 10)]
    with path.open("w") as file:
        for number in range(size):
            name, synonym = (" ".join(chance.choices(words, k=3)) for _ in range(2))
            parent = f"is_a: EX:{chance.randrange(number)}\n" if number else ""
            file.write(f'[Term]\nid: EX:{number}\nname: {name}\nsynonym: "{synonym}" EXACT []\n')
            file.write(f"{parent}\n")
    return path


def recombined(source: Path, target: Path, copies: int) -> Path:
    """The corpus, then copies of it with its sentences shuffled and new names mixed in.

    Each copy respells its own third of the long, uncommon words, so the vocabulary and the number
    of distinct phrases keep growing, as they do in real text.
    """
    shutil.copytree(source, target, copy_function=shutil.copyfile)
    target.chmod(0o755)
    documents = [
        json.loads(line)
        for path in sorted(source.iterdir())
        for line in gzip.decompress(path.read_bytes()).splitlines()
    ]
    counts = Counter(word for document in documents for word in LONG_WORD.findall(document["text"]))
    uncommon = [word for word, _ in counts.most_common()[COMMON_WORDS:]]
    for copy in range(1, copies):
        chance = random.Random(copy)
        renamed = {
            word: "".join(chance.choices(string.ascii_lowercase, k=3)) + word[2:]
            for word in chance.sample(uncommon, len(uncommon) // 3)
        }
        with (target / f"copy-{copy}.jsonl").open("w") as file:
            for document in documents:
                text = _rewritten(document["text"], renamed, chance)
                file.write(json.dumps(document | {"id": f"{document['id']}/{copy}", "text": text}))
                file.write("\n")
    return target


def _rewritten(text: str, renamed: dict[str, str], chance: random.Random) -> str:
    sentences = text.removesuffix(".").split(". ")
    chance.shuffle(sentences)
    return LONG_WORD.sub(lambda word: renamed.get(word[0], word[0]), ". ".join(sentences) + ".")
