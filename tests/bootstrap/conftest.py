"""An invented corpus in which every name's category is known."""

import json
import random
import shutil
from itertools import product
from types import SimpleNamespace

import pytest

from ontogrow import KnowledgeBase

STEMS = [
    "".join(parts) for parts in product(["vel", "tor", "kan", "dru", "bol", "fen"], "abdkmnpt")
]
random.Random(0).shuffle(STEMS)
DRUGS = [f"{stem}omycin" for stem in STEMS[:30]]
DISEASES = [f"{stem}aritis" for stem in STEMS[:30]]
TWO_SENSES = "zorvan"
DRUG_SENTENCES = [
    "Patients were treated with {} for a week.",
    "The daily dose of {} was doubled.",
    "An infusion of {} was given slowly.",
    "We prescribed {} at discharge.",
]
DISEASE_SENTENCES = [
    "She was diagnosed with {} last year.",
    "The prevalence of {} is rising.",
    "An outbreak of {} closed the ward.",
    "They died from {} within months.",
]
FILLERS = [
    f"The {adjective} {noun} was described in the report."
    for adjective in "new old large small local second usual simple green central".split()
    for noun in "method room table survey budget window meeting journal garden road".split()
]


def documents():
    chance = random.Random(0)

    def document(names, sentences):
        picked = [name for name in chance.sample(names, 3) for _ in range(2)]
        return [chance.choice(sentences).format(name) for name in picked]

    for _ in range(60):
        yield document(DRUGS, DRUG_SENTENCES)
        yield document(DISEASES, DISEASE_SENTENCES)
        yield chance.sample(FILLERS, 6)
    for sentences in (DRUG_SENTENCES, DISEASE_SENTENCES):
        yield [sentence.format(TWO_SENSES) for sentence in sentences]
    for place, (drug, disease) in enumerate(zip(DRUGS, DISEASES, strict=True)):
        verb = "cures" if place < 15 else "causes"
        yield [
            f"We found that {drug} {verb} {disease}.",
            f"In adults, {drug} often {verb} {disease}.",
        ]


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    rows = [{"id": f"d{n}", "text": " ".join(text)} for n, text in enumerate(documents())]
    (folder / "text.jsonl").write_text("\n".join(map(json.dumps, rows)))
    seeds = [("drug", DRUGS[:10]), ("disease", [*DISEASES[:10], "absentitis"])]
    lines = [f"{category},{name}" for category, names in seeds for name in names]
    (folder / "seeds.csv").write_text("\n".join(["category,seed", *lines]))
    KnowledgeBase(folder / "read").read(folder / "text.jsonl")
    shutil.copytree(folder / "read", folder / "learned")
    KnowledgeBase(folder / "learned").learn(seeds=folder / "seeds.csv")
    texts = {row["id"]: row["text"] for row in rows}
    return SimpleNamespace(
        folder=folder, seeds=folder / "seeds.csv", texts=texts, drugs=DRUGS, diseases=DISEASES
    )


@pytest.fixture
def fresh(world, tmp_path):
    """The text is read, and nothing is learned."""
    return KnowledgeBase(shutil.copytree(world.folder / "read", tmp_path / "fresh"))


@pytest.fixture
def learned(world, tmp_path):
    return KnowledgeBase(shutil.copytree(world.folder / "learned", tmp_path / "knowledge"))
