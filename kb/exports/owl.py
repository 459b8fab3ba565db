"""The triples of a selection, for any syntax of OWL."""

from collections import Counter
from collections.abc import Iterator

import polars as pl

from kb.axioms import axioms, to_triples
from kb.exports.selection import Selection
from kb.rdf import LABEL, OWL, STRING, TYPE, end, predicate, subject


def all_triples(
    selection: Selection, lost: Counter[str], *, additions: bool = True
) -> Iterator[pl.DataFrame]:
    """The ontologies and the additions under one header, in batches that share no blank node."""
    keeps_header = selection.only_file(*(file.syntax for file in selection.files.values()))
    if not keeps_header:
        header = pl.DataFrame({"subject": [selection.iri]})
        version = axioms(header, OWL + "versionInfo", selection.version or None, datatype=STRING)
        rows = pl.concat([axioms(header, TYPE, OWL + "Ontology"), version])
        yield from to_triples([rows], {}, base=selection.base())
    for name in selection.ontologies:
        if name in selection.files:
            for triples in selection.files[name].triples(lost):
                yield triples if keeps_header else _under_header(triples, selection.iri)
        else:
            batches = selection.from_tables([name], selection.additions.clear())
            yield from to_triples(batches, selection.prefixes, base=selection.base(name))
    if additions:
        yield from added_triples(selection)


def added_triples(selection: Selection) -> Iterator[pl.DataFrame]:
    additions = selection.additions.sort("ontology", maintain_order=True)
    for (name,), rows in additions.group_by("ontology", maintain_order=True):
        yield from triples_for(name, rows, selection)


def triples_for(ontology: str, rows: pl.DataFrame, selection: Selection) -> Iterator[pl.DataFrame]:
    """The triples that add these axioms to an ontology."""
    for triples in to_triples([rows], selection.prefixes, base=selection.base(ontology)):
        yield _reworded(triples, selection, ontology)


def _reworded(triples: pl.DataFrame, selection: Selection, ontology: str) -> pl.DataFrame:
    """The triples in an ontology's own words. Editors show rdfs:label, so that stays as well."""
    words = selection.files[ontology].own_words if ontology in selection.files else {}
    triples = triples.filter(~subject.is_in(list(words)))  # the file declares its own
    labels = triples.filter(predicate == LABEL) if LABEL in words else triples.clear()
    own = pl.when(pl.col("datatype").is_null()).then(end.replace(words)).otherwise(end)
    # A restriction stays a superclass, even in SKOS.
    verb = pl.when(end.str.starts_with("_:")).then(predicate).otherwise(predicate.replace(words))
    return pl.concat([triples.with_columns(predicate=verb, object=own), labels])


def _under_header(triples: pl.DataFrame, iri: str) -> pl.DataFrame:
    """A document has one ontology, so that takes over the licences and imports of its parts."""
    own = triples.filter(predicate == TYPE, end == OWL + "Ontology")["subject"]
    is_identity = predicate.is_in([TYPE, OWL + "versionIRI"]) & subject.is_in(own.implode())
    return triples.filter(~is_identity).with_columns(subject.replace(own.unique(), iri))
