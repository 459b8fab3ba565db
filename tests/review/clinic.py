"""An invented knowledge base whose suggestions and facts do not depend on the learners."""

import polars as pl

from kb.names import name_key
from kb.schema import facts, suggestions
from ontogrow import KnowledgeBase

MARKUP = '<img src=x onerror="document.title=1">'
ONTOLOGY = f"""format-version: 1.2
ontology: ex

[Term]
id: EX:0000001
name: disease

[Term]
id: EX:0000002
name: lung disease
def: "A disease of the lung. {MARKUP.replace('"', "'")}" []
synonym: "pulmonary disease" EXACT []
is_a: EX:0000001

[Term]
id: EX:0000003
name: pneumonia
is_a: EX:0000002

[Term]
id: EX:0000004
name: skin disease
is_a: EX:0000001

[Term]
id: EX:0000005
name: lung tumour
is_a: EX:0000002

[Term]
id: EX:0000006
name: consumption
is_obsolete: true
replaced_by: EX:0000003

[Term]
id: EX:0000007
name: bronchitis
is_a: EX:0000001
"""
DISEASE, LUNG, PNEUMONIA, SKIN, TUMOUR, OBSOLETE, BRONCHITIS = (f"EX:{n:07}" for n in range(1, 8))
SUGGESTIONS = [
    {"id": "velmar", "name": "velmar lung", "target": LUNG, "alternatives": [PNEUMONIA, SKIN]},
    {"id": "acute", "name": "acute velmar lung", "target": LUNG},
    {"id": "rash", "name": "tessel rash", "target": SKIN, "methods": ["head"]},
    {"id": "fever", "name": "lung fever", "target": PNEUMONIA, "kind": "synonym"},
    {"id": "link", "name": "bronchitis", "target": BRONCHITIS, "kind": "edge", "object": LUNG},
    {"id": "odd", "name": f"=1+1 {MARKUP}", "target": DISEASE},
]
FACTS = [
    {"id": "seed", "name": "pneumonia", "iteration": 0, "is_seed": True},
    {"id": "cough", "name": "orrin cough", "iteration": 1, "is_seed": False},
    {"id": "patient", "name": "the patient", "iteration": 2, "is_seed": False},
]


def build(folder):
    knowledge = KnowledgeBase(folder / "knowledge")
    load(knowledge)
    suggest(knowledge, SUGGESTIONS)
    rows = [
        row | {"category": LUNG, "key": name_key(row["name"]), "confidence": 1 - place / 10}
        for place, row in enumerate(FACTS)
    ]
    curve = [
        {"category": LUNG, "iteration": n, "promoted": 1, "retracted": 0, "facts": n, "seeds": 1}
        for n in (1, 2)
    ]
    pattern = {"text": "died of _", "category": LUNG, "precision": 0.8, "iteration": 1}
    with knowledge._changing("learn", {}) as change:
        _put(change, facts.FACTS, rows)
        _put(change, facts.FACT_EVIDENCE, _evidence(rows))
        _put(change, facts.LEARNING_CURVE, curve)
        _put(change, facts.PATTERNS, [pattern])
    return knowledge


def load(knowledge, text=ONTOLOGY):
    source = knowledge.folder.root.parent / "ex.obo"
    source.write_text(text, encoding="utf-8")
    knowledge.load(source, min_descendants=2)


def suggest(knowledge, proposals):
    rows = [
        {
            "kind": "term",
            "ontology": "EX",
            "key": name_key(row["name"]),
            "relation": "synonym" if row.get("kind") == "synonym" else "is_a",
            "score": 1 - (place + 1) / (len(proposals) + 2),
            "mentions": 2,
            "documents": 1,
            "methods": ["patterns"],
            "alternatives": [],
        }
        | row
        for place, row in enumerate(proposals)
    ]
    with knowledge._changing("suggest", {}) as change:
        _put(change, suggestions.SUGGESTIONS, rows)
        _put(change, suggestions.SUGGESTION_EVIDENCE, _evidence(rows))


def _evidence(rows):
    # The first letter takes two units in JavaScript, and one code point.
    opening = "𝛂 We saw "
    return [
        {
            "subject": row["id"],
            "method": row.get("methods", ["patterns"])[0],
            "pattern": "such as",
            "document": "PMID:7",
            "sentence": f"{opening}{row['name']} twice. {MARKUP}",
            "start": len(opening),
            "end": len(opening + row["name"]),
        }
        for row in rows
    ]


def _put(change, table, rows):
    change.put(table, pl.DataFrame(rows, schema=table.columns))
