"""Annotate with Gilda: gilda_annotate.py DOCUMENTS.jsonl ONTOLOGY... > MENTIONS.jsonl"""

import json
import sys

from annotation_inputs import documents, names
from gilda import Grounder, Term
from gilda.ner import annotate
from gilda.process import normalize


def terms(ontologies: tuple[str, ...]) -> list[Term]:
    rows = list(names(ontologies))
    labels = {term: name for term, name, is_label in rows if is_label}
    found = []
    for term, name, is_label in rows:
        prefix, status = term.partition(":")[0], "name" if is_label else "synonym"
        if (key := normalize(name)).strip():
            found.append(Term(key, name, prefix, term, labels.get(term, name), status, prefix))
    return found


def main(source: str, *ontologies: str) -> None:
    grounder = Grounder(terms(ontologies))
    for document in documents(source):
        text = document["text"]
        # Given a context, Gilda downloads models that were trained for its own vocabulary.
        for mention in annotate(text, grounder=grounder, context_text=""):
            start, end, term = mention.start, mention.end, mention.matches[0].term.id
            place = {"document": document["id"], "start": start, "end": end}
            print(json.dumps(place | {"text": text[start:end], "term": term}))


if __name__ == "__main__":
    main(*sys.argv[1:])
