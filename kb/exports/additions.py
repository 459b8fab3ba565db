"""What ontogrow adds to the loaded ontologies, as axioms: accepted changes and learned facts."""

import polars as pl

from kb import rdf
from kb.axioms import NOTES, axioms, note
from kb.decisions import standing_facts
from kb.folder import Snapshot
from kb.rdf import DCTERMS, OWL, STRING, TYPE, XSD
from kb.schema.facts import FACT_EVIDENCE, FACT_RELATIONS, USER_CATEGORIES
from kb.schema.ontology import EDGES, MERGE, ROOT
from kb.schema.suggestions import SUGGESTION_EVIDENCE

CONTRIBUTOR, DATE, SOURCE = DCTERMS + "contributor", DCTERMS + "date", DCTERMS + "source"
CONFIDENCE = f"{MERGE}:confidence"
# A document's id may be its file's absolute path, whose folders are not for publication.
LOCAL_FOLDERS = r"^([A-Za-z]:)?/(.*/)?"

element = pl.element()


def link_axioms(rows: pl.DataFrame, notes: pl.Expr | None = None) -> pl.DataFrame:
    """The axioms for rows of subject, relation and object."""
    relation = pl.col("relation")
    predicate = relation.replace_strict({"replaced_by": rdf.REPLACED_BY}, default=rdf.SUBCLASS)
    # An annotation property may not stand in a restriction.
    predicate = (
        pl.when(relation.str.starts_with("skos:"))
        .then(rdf.SKOS + relation.str.strip_prefix("skos:"))
        .otherwise(predicate)
    )
    is_restriction = (predicate == rdf.SUBCLASS) & (relation != "is_a")
    via = pl.when(is_restriction).then(relation.replace("part_of", rdf.PART_OF))
    return axioms(rows, predicate, pl.col("object"), via=via, notes=notes)


def with_sentences(changes: pl.DataFrame, snapshot: Snapshot, *, wanted: bool) -> pl.DataFrame:
    """Add `documents`, and `sentences`, which may hold patient data: none unless `wanted`."""
    evidence = pl.concat(snapshot.scan(table) for table in (SUGGESTION_EVIDENCE, FACT_EVIDENCE))
    relevant = evidence.filter(pl.col("subject").is_in(changes["id"].implode())).collect()
    found = relevant.group_by(id="subject").agg(
        documents=pl.col("document").unique().sort(),
        sentences=pl.col("sentence").unique(maintain_order=True).slice(0, None if wanted else 0),
    )
    # A decision keeps its own documents, because it outlives the suggestion.
    found = found.drop(set(changes.columns) & {"documents"})
    documents = pl.col("documents").list.eval(element.str.replace(LOCAL_FOLDERS, ""))
    return changes.join(found, on="id", how="left", maintain_order="left").with_columns(
        documents.list.unique(maintain_order=True).fill_null([]), pl.col("sentences").fill_null([])
    )


def citation(document: pl.Expr) -> pl.Expr:
    """A document's id as a cross-reference, which needs a prefix and may hold no space."""
    document = document.str.replace(r"^(PMC\d+)$", "PMCID:${1}").str.replace(
        r"^(10\.\d+/)", "DOI:${1}"
    )
    has_prefix = document.str.contains(r"^[A-Za-z][\w.]+:.")
    return (
        pl.when(has_prefix)
        .then(document)
        .otherwise("document:" + document)
        .str.replace_all(r"\s", "%20")
    )


def change_axioms(changes: pl.DataFrame) -> pl.DataFrame:
    """Each change with its contributor, date and sources: on the term if it is new."""
    orcid = pl.col("contributor")
    credit = pl.concat_list(
        note(
            CONTRIBUTOR,
            orcid.fill_null(pl.col("reviewer")),
            pl.when(orcid.is_null()).then(pl.lit(STRING)),
        ),
        note(DATE, pl.col("decided_at"), XSD + "dateTime"),
        pl.col("sentences").list.eval(note(rdf.EXAMPLE, element)).cast(NOTES),
    )
    cited = pl.col("documents").list.eval(note(rdf.XREF, citation(element))).cast(NOTES)
    sources = pl.col("documents").list.eval(note(SOURCE, element)).cast(NOTES)
    changes = changes.with_columns(subject="term", credit=credit, cited=cited, sources=sources)
    terms, synonyms = changes.filter(kind="term"), changes.filter(kind="synonym")
    links = changes.with_columns(object="parents").explode("object").drop_nulls("object")
    mentioned = pl.concat([changes["term"], links["object"]]).unique().to_frame("subject")
    name, scope = pl.col("name"), pl.col("scope").replace(rdf.SYNONYMS)
    return pl.concat(
        [
            axioms(mentioned, TYPE, OWL + "Class"),
            axioms(terms, rdf.LABEL, name, datatype=STRING),
            axioms(
                terms, rdf.DEFINITION, pl.col("definition"), datatype=STRING, notes=pl.col("cited")
            ),
            _as_axioms(terms, pl.concat_list("credit", "sources")),
            axioms(synonyms, scope, name, datatype=STRING, notes=pl.concat_list("cited", "credit")),
            link_axioms(links.filter(kind="term")),
            link_axioms(links.filter(kind="edge"), pl.concat_list("sources", "credit")),
        ]
    )


def graph_axioms(snapshot: Snapshot, *, sentences: bool) -> pl.DataFrame:
    """The merge's root, the user's categories, and each fact as an individual of its category."""

    def individual(column: str) -> pl.Expr:
        return f"{MERGE}:fact/" + pl.col(column)

    facts = with_sentences(standing_facts(snapshot), snapshot, wanted=sentences)
    known = facts["id"].implode()
    pairs = snapshot.table(FACT_RELATIONS).filter(
        pl.col("subject").is_in(known), pl.col("object").is_in(known)
    )
    relation = pl.col("relation").replace("part_of", rdf.PART_OF).str.replace_all(r"\s", "_")
    relation = pl.when(relation.str.contains(":")).then(relation).otherwise(f"{MERGE}:" + relation)
    pairs = pairs.with_columns(subject=individual("subject"), relation=relation)
    facts = facts.with_columns(subject=individual("id"))
    root = pl.DataFrame({"id": [ROOT], "name": "root"})
    classes = pl.concat([root, snapshot.table(USER_CATEGORIES)], how="diagonal").with_columns(
        subject="id"
    )
    confidence = note(CONFIDENCE, pl.col("confidence").round(4).cast(pl.String), XSD + "double")
    support = pl.concat_list(
        confidence,
        pl.col("documents").list.eval(note(SOURCE, element)).cast(NOTES),
        pl.col("sentences").list.eval(note(rdf.EXAMPLE, element)).cast(NOTES),
    )
    return pl.concat(
        [
            axioms(classes, TYPE, OWL + "Class"),
            axioms(classes.slice(1), rdf.SUBCLASS, pl.col("parent").fill_null(ROOT)),
            link_axioms(snapshot.scan(EDGES).filter(ontology=MERGE).collect()),
            axioms(facts, TYPE, OWL + "NamedIndividual"),
            axioms(facts, TYPE, pl.col("category")),
            *(
                axioms(rows, rdf.LABEL, pl.col("name"), datatype=STRING)
                for rows in (classes, facts)
            ),
            _as_axioms(facts, support),
            axioms(pairs.select(subject=pl.col("relation").unique()), TYPE, OWL + "ObjectProperty"),
            axioms(
                pairs, pl.col("relation"), individual("object"), notes=pl.concat_list(confidence)
            ),
        ]
    )


def _as_axioms(rows: pl.DataFrame, notes: pl.Expr) -> pl.DataFrame:
    said = rows.select("subject", notes=notes).explode("notes").unnest("notes")
    return axioms(said, pl.col("predicate"), pl.col("object"), datatype=pl.col("datatype"))
