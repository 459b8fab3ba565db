"""Label medical prose with spaCy, to teach the tagger words that a genetics treebank lacks.

python -P loaders/text/labelling.py medquad.jsonl.gz > medquad.conllu

This needs only spaCy and its model en_core_web_md, and the product never runs it.
"""

import gzip
import json
import random
import re
import sys
from collections.abc import Iterable
from typing import Any

SENTENCES = 20_000
# Answers share stock sentences that differ only further on.
DISTINCT_CHARACTERS = 40


def sample_sentences(texts: Iterable[str]) -> list[str]:
    sentences = {
        sentence[:DISTINCT_CHARACTERS]: " ".join(sentence.split())
        for text in texts
        for sentence in re.split(r"(?<=[a-z)]\.) (?=[A-Z])|\n| - ", text)
        if re.fullmatch(r"[A-Z].{30,300}\.", sentence)
    }
    return random.Random(0).sample(list(sentences.values()), SENTENCES)


def conllu_line(word: Any) -> str:
    tag = word.tag_
    # spaCy takes many a medical noun for a proper one.
    if tag.startswith("NNP"):
        tag = "NN" if word.is_lower else "_"
    head = 0 if word.head == word else word.head.i + 1
    space = "_" if word.whitespace_ else "SpaceAfter=No"
    return f"{word.i + 1}\t{word.text}\t_\t_\t{tag}\t_\t{head}\t{word.dep_}\t_\t{space}"


if __name__ == "__main__":
    import spacy

    with gzip.open(sys.argv[1]) as file:
        chosen = sample_sentences(json.loads(line)["text"] for line in file)
    for parsed in spacy.load("en_core_web_md", exclude=["ner", "lemmatizer"]).pipe(chosen):
        print(*map(conllu_line, parsed), sep="\n", end="\n\n")
