"""Asking the HermiT reasoner which accepted changes make a class unsatisfiable."""

import io
import re
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import polars as pl

from kb.errors import OntogrowError
from kb.exports import rdfxml
from kb.exports.additions import change_axioms
from kb.exports.owl import all_triples, triples_for
from kb.exports.selection import Selection
from kb.prefixes import Prefixes
from kb.progress import log
from kb.rdf import OWL, RDF, RDFS, TYPE, end, predicate

EVERYTHING = OWL + "Thing"
NOT_LOGIC = rf"^{re.escape(OWL)}(imports|deprecated|version|annotated)"
LOGIC = [TYPE, RDF + "first", RDF + "rest"] + [
    RDFS + word for word in "subClassOf subPropertyOf domain range".split()
]


def faulty_changes(selection: Selection) -> pl.DataFrame:
    """The accepted changes that make classes unsatisfiable: id, kind, name, term, unsatisfiable.

    Changes are tried in the order in which they were made, so of two that clash the later one
    is named.
    """
    if not shutil.which("java"):
        raise OntogrowError("The reasoner needs Java, and there is no `java` on the PATH.")
    release = _logic(all_triples(selection, Counter(), additions=False))
    changes = selection.changes.filter(pl.col("kind") != "synonym").sort("decided_at", "id")

    def unsatisfiable(rows: list[int]) -> set[str]:
        added = [
            triples
            for (name,), part in changes[rows].group_by("ontology")
            for triples in triples_for(name, change_axioms(part), selection)
        ]
        return _reason([*release, *_logic(added)])

    everything = list(range(changes.height))
    found = unsatisfiable(everything)
    before = unsatisfiable([]) if found and everything else found
    if EVERYTHING in before:
        raise OntogrowError("The ontology is inconsistent even without the accepted changes.")
    if before:
        log.warning("%s classes are unsatisfiable even without the accepted changes.", len(before))
    faults = {}
    if found - before:
        faults = dict(_blame([], everything, lambda rows: unsatisfiable(rows) - before))
    prefixes = Prefixes(selection.prefixes)
    classes = [prefixes.compress(pl.Series(sorted(iris))).to_list() for iris in faults.values()]
    return (
        changes[list(faults)]
        .select("id", "kind", "name", "term")
        .with_columns(unsatisfiable=pl.Series(classes, dtype=pl.List(pl.String)))
    )


def _blame(
    sound: list[int], suspects: list[int], harm: Callable[[list[int]], set[str]]
) -> Iterator[tuple[int, set[str]]]:
    """Halve the suspects until each fault stands alone. `sound` gains the harmless ones."""
    if not (classes := harm(sound + suspects)):
        sound += suspects
    elif len(suspects) == 1:
        yield suspects[0], classes
    else:
        yield from _blame(sound, suspects[: len(suspects) // 2], harm)
        yield from _blame(sound, suspects[len(suspects) // 2 :], harm)


def _logic(batches: Iterable[pl.DataFrame]) -> list[pl.DataFrame]:
    """Without annotations, which only slow the reasoner, and imports, which it would download."""
    is_logic = predicate.is_in(LOGIC) | (
        predicate.str.starts_with(OWL) & ~predicate.str.contains(NOT_LOGIC)
    )
    is_about_notes = end.is_in([OWL + "Axiom", OWL + "Ontology"])
    return [triples.filter(is_logic, ~is_about_notes) for triples in batches]


def _reason(batches: list[pl.DataFrame]) -> set[str]:
    try:
        import owlready2
    except ImportError:
        raise OntogrowError("The reasoner needs owlready2. Install the `reasoner` extra.") from None

    world = owlready2.World()
    try:
        data = io.BytesIO("".join(rdfxml.document(batches)).encode())
        world.get_ontology("urn:ontogrow:check#").load(fileobj=data, only_local=True)
        owlready2.sync_reasoner(world, debug=0, ignore_unsupported_datatypes=True)
        return {found.iri for found in world.inconsistent_classes()} - {OWL + "Nothing"}
    except owlready2.OwlReadyInconsistentOntologyError:
        return {EVERYTHING}
    except owlready2.OwlReadyJavaError as error:
        cause = " ".join(str(error).split())[:300]
        raise OntogrowError(f"The reasoner could not work on this ontology. {cause}") from error
    finally:
        world.close()
