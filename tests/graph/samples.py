"""Small invented ontologies and findings."""

# ruff: noqa: C408

import polars as pl

from kb.schema.corpus import DOCUMENTS
from kb.schema.facts import (
    FACT_EVIDENCE,
    FACT_RELATIONS,
    FACTS,
    PATTERNS,
    SEED_TERMS,
    USER_CATEGORIES,
    USER_EXCLUSIONS,
)
from kb.schema.suggestions import SUGGESTION_EVIDENCE, SUGGESTIONS


def term(id, name, *parents, more=""):
    lines = ["[Term]", f"id: {id}", f"name: {name}", *(f"is_a: {parent}" for parent in parents)]
    return "\n".join([*lines, more, ""])


def write(path, *terms, version="1"):
    path.write_text("\n".join([f"format-version: 1.4\ndata-version: {version}\n", *terms]), "utf-8")
    return path


def tree(prefix, word, size):
    """Terms numbered from 0, each with up to three children."""
    return [
        term(f"{prefix}:{n}", f"{word} {n}", *([f"{prefix}:{(n - 1) // 3}"] if n else []))
        for n in range(size)
    ]


DISEASES = [
    term("DIS:1", "disease", more='def: "A disorder." []\nxref: UMLS:C1'),
    term("DIS:2", "lung disease", "DIS:1", more="relationship: located_in ORG:2"),
    term("DIS:3", "velmar lung", "DIS:2", more='synonym: "VL" EXACT []\nalt_id: DIS:90'),
    term("DIS:4", "tessin cough", "DIS:2"),
    term("DIS:5", "rash", "DIS:1", more='synonym: "skin" EXACT []'),
]
ORGANS = [
    term("ORG:1", "organ"),
    term("ORG:2", "lung", "ORG:1"),
    term("ORG:3", "skin", "ORG:1"),
    term("ORG:4", "lobe", "ORG:1", more="relationship: part_of ORG:2"),
]


def rows(table, *records):
    return table, pl.DataFrame(list(records), schema=table.columns)


def _fact(id, category, name, confidence, iteration):
    values = dict(id=id, category=category, name=name, key=name, confidence=confidence)
    return values | dict(pmi=0.5, iteration=iteration, is_seed=iteration == 0)


def _suggestion(id, kind, name, target, score, **more):
    values = dict(id=id, kind=kind, ontology="DIS", name=name, key=name, target=target, score=score)
    return values | dict(relation="is_a", methods=["head"], alternatives=[]) | more


def _evidence(subject, sentence):
    return dict(
        subject=subject, method="pattern", pattern="had _", document="d1", sentence=sentence
    )


def add_findings(base):
    tables = [
        rows(DOCUMENTS, dict(id="d1", title="A case", background=False)),
        rows(
            USER_CATEGORIES,
            dict(id="user:drug", name="drug", mutex_group="user:drug"),
            dict(id="user:salve", name="salve", parent="user:drug", mutex_group="user:drug"),
        ),
        rows(USER_EXCLUSIONS, dict(category="user:drug", rival="DIS:2")),
        rows(SEED_TERMS, dict(term="DIS:3", category="DIS:2")),
        rows(
            FACTS,
            _fact("f0", "DIS:2", "velmar lung", 1.0, 0),
            _fact("f1", "DIS:2", "orrin fever", 0.9, 1),
            _fact("f2", "DIS:2", "white", 0.6, 2),
            _fact("f3", "user:drug", "white", 0.7, 2),
        ),
        rows(
            FACT_RELATIONS,
            dict(id="r", subject="f3", relation="treats", object="f1", confidence=0.8),
        ),
        rows(FACT_EVIDENCE, _evidence("f1", "She had orrin fever."), _evidence("r", "It treats.")),
        rows(PATTERNS, dict(text="had _", category="DIS:2", precision=0.75, iteration=1)),
        rows(
            SUGGESTIONS,
            _suggestion("s1", "term", "orrin fever", "DIS:2", 0.9),
            _suggestion("s2", "synonym", "hack", "DIS:4", 0.8, relation="synonym", scope="exact"),
            _suggestion("s3", "edge", "rash", "DIS:5", 0.7, object="DIS:2"),
        ),
        rows(SUGGESTION_EVIDENCE, _evidence("s1", 'It\'s "orrin fever"\\n, α.')),
    ]
    with base._changing("learn", {}) as change:
        for table, frame in tables:
            change.put(table, frame)


def fill(base, folder):
    base.load(write(folder / "dis.obo", *DISEASES), write(folder / "org.obo", *ORGANS))
    add_findings(base)
    return base


def ask(base, cypher, **parameters):
    return base.graph_reader().query(cypher, parameters).rows


def everything(base):
    """All nodes and relationships, in an order of their own."""
    found = ask(base, "MATCH (n) RETURN n") + ask(base, "MATCH ()-[r]->() RETURN r")
    values = [value for (value,) in found if value.get("_label") not in ("Ontogrow", "Run")]
    return sorted(values, key=str)
