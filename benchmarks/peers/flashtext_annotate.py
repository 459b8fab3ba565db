"""Annotate with FlashText: flashtext_annotate.py DOCUMENTS.jsonl ONTOLOGY... > MENTIONS.jsonl"""

import json
import sys

from annotation_inputs import documents, names
from flashtext import KeywordProcessor


def main(source: str, *ontologies: str) -> None:
    keywords = KeywordProcessor()
    # FlashText keeps the last term given for a name, so labels go in after synonyms.
    for term, name, _ in sorted(names(ontologies), key=lambda row: row[2]):
        keywords.add_keyword(name, term)
    for document in documents(source):
        text = document["text"]
        for term, start, end in keywords.extract_keywords(text, span_info=True):
            place = {"document": document["id"], "start": start, "end": end}
            print(json.dumps(place | {"text": text[start:end], "term": term}))


if __name__ == "__main__":
    main(*sys.argv[1:])
