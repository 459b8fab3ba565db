"""Tag, parse and chunk with spaCy's en_core_web_sm: spacy_read.py DOCUMENTS.jsonl"""

import sys

import spacy
from annotation_inputs import documents


def main(source: str) -> None:
    # Without the stages whose output `ontogrow read` does not give either.
    pipeline = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    texts = (f"{document['title']}\n\n{document['text']}" for document in documents(source))
    print(sum(len(list(parsed.noun_chunks)) for parsed in pipeline.pipe(texts)), "noun phrases")


if __name__ == "__main__":
    main(*sys.argv[1:])
