import polars as pl
import pytest

from kb.names import name_keys
from kb.schema.corpus import Document
from learners.annotator import build_index, find_in_documents


@pytest.fixture(scope="session")
def index_of():
    """An index of `{term: [label, exact synonym, (synonym, scope), ...]}`, or of one name each."""

    def build(terms, *, parents=None, definitions=None, ranks=None):
        rows = []
        for term, names in terms.items():
            label, *synonyms = [names] if isinstance(names, str) else names
            rows.append((term, label, "label"))
            rows += [(term, *((s, "exact") if isinstance(s, str) else s)) for s in synonyms]
        names = pl.DataFrame(rows, ["term", "text", "scope"], orient="row")
        term = pl.col("id")
        described = names.filter(scope="label").select(id="term", name="text")
        described = described.with_columns(
            definition=term.replace_strict(definitions or {"": ""}, default=None),
            rank=term.replace_strict(ranks or {"": ""}, default=None),
            namespace=pl.lit(None, pl.String),
            ontology=term.str.split(":").list.first(),
            obsolete=False,
        )
        edges = pl.DataFrame(
            [(child, "is_a", parent) for child, parent in (parents or {}).items()],
            dict.fromkeys(["subject", "relation", "object"], pl.String),
            orient="row",
        )
        names = names.with_columns(key=name_keys(names["text"]))
        return build_index(names, terms=described, edges=edges)

    return build


@pytest.fixture(scope="session")
def found(index_of):
    """The (text, term) pairs that an ontology gives in a text, whose offsets are checked."""

    def annotate(terms, text, *, longest=True, **structure):
        index = index_of(terms, **structure)
        mentions = find_in_documents(index, [Document("d", "", text)], longest=longest)
        for start, end, written in mentions.select("start", "end", "text").rows():
            assert text[start:end] == written
        return mentions.select("text", "term").rows()

    return annotate
