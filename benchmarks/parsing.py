"""Score the built-in parser against treebanks that it was not trained on.

python benchmarks/parsing.py DATA
"""

import sys
from pathlib import Path

import polars as pl

from kb.schema.corpus import Document
from loaders.documents import read_documents
from loaders.text import parse, tag
from loaders.text.blocks import find_blocks
from loaders.text.sentences import split_sentences
from loaders.text.training import labelled_tokens

TREEBANKS = ("craft-dev", "genia-dev")
RELATIONS = ("nn", "mod", "det", "conj", "subj", "obj", "prep")


def unlabelled(document: Document) -> Document:
    """The same sentences, with nothing said about their words."""
    parse = document.parse.with_columns(tag=pl.lit("_"), head=pl.lit(None, pl.UInt32))
    return Document(document.id, document.title, document.text, parse=parse)


def report(name: str, found: set, right: set) -> None:
    shared = len(found & right)
    print(f"  {name:10} precision {shared / len(found):.1%}, recall {shared / len(right):.1%}")


def score_sentences(documents: list[Document]) -> None:
    """Run the sentences that end in a stop together, and look for their starts."""
    sentences = split_sentences(find_blocks(documents))[0]["text"]
    sentences = sentences.filter(sentences.str.contains(r"[.!?]$"))
    starts = (sentences.str.len_chars() + 1).cum_sum().shift(fill_value=0)
    found, _ = tag([Document("all", "", " ".join(sentences))])
    report("sentences", set(found["start"]), set(starts))


def score(documents: list[Document]) -> None:
    gold, ours = parse(documents), parse([unlabelled(document) for document in documents])
    # A token that the treebank does not have keeps the tagger's own tag, so it cannot count.
    labelled = labelled_tokens(documents)[1]["token"]
    # Neither treebank's universal tags tell auxiliaries from verbs.
    expected, found = (shard.tokens["tag"].replace("AUX", "VERB") for shard in (gold, ours))
    accuracy = (expected == found).gather(labelled).mean()
    print(f"  tags       {accuracy:.1%} of {len(labelled):,} tokens")
    score_sentences(documents)

    # The built-in parser links only noun phrases to verbs and to each other.
    is_noun = expected.is_in(["NOUN", "PROPN"]).gather(gold.dependencies["dependent"])
    links = gold.dependencies.filter(is_noun | pl.col("relation").is_in(["mod", "det", "nn"]))
    for name in RELATIONS:
        sets = (set(rows.filter(relation=name).iter_rows()) for rows in (ours.dependencies, links))
        report(name, *sets)


if __name__ == "__main__":
    for treebank in TREEBANKS:
        print(treebank)
        score(list(read_documents([str(Path(sys.argv[1], "treebanks", f"{treebank}.conllu.gz"))])))
