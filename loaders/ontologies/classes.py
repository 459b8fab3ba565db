"""Finding the terms, names and edges among the triples of an OWL or SKOS file."""

import re
from collections import Counter

import polars as pl

from kb.prefixes import IRI, OBO
from kb.rdf import (
    DEFINITION,
    LABEL,
    OIO,
    OWL,
    RDF,
    RDFS,
    SKOS,
    SUBCLASS,
    SYNONYMS,
    TYPE,
    end,
    predicate,
    subject,
)
from kb.schema.ontology import SCOPES
from loaders.ontologies.statements import PART_OF, Statements
from loaders.ontologies.triples import Graph

# Ontologies coin their own properties for the same few things, so a property is known by the
# letters and digits of its last word or its label. Of two that fill one field, the first wins.
PROPERTIES = {
    "label": "label preflabel preferredname p108 preferrednameforobsolete",
    "exact": "hasexactsynonym exactsynonym synonym synonyms fullsyn p90 altlabel alternativeterm "
    "iao0000118 acronym abbreviation",
    "narrow": "hasnarrowsynonym narrowsynonym",
    "broad": "hasbroadsynonym broadsynonym",
    "related": "hasrelatedsynonym relatedsynonym hassynonym hiddenlabel",
    "definition": "iao0000115 definition hasdefinition p97 def",
    "namespace": "hasobonamespace",
    "rank": "hasrank",
    "xref": "hasdbxref",
    "obsolete": "deprecated isobsolete termstatus conceptstatus p310",
    "alt_id": "hasalternativeid deprecatedrid",
    "replaced_by": "iao0100001 replacedby isreplacedby",
    "is_a": "subclassof broader isa",
    "has_child": "narrower hassubtype superclassof",
}
ROLES = {word: role for role, words in PROPERTIES.items() for word in words.split()}
FIELDS = ["label", *SCOPES, "definition", "namespace", "rank", "xref", "obsolete"]
CLASS_TYPES = [OWL + "Class", RDFS + "Class", OWL + "DeprecatedClass", SKOS + "Concept"]
BUILT_IN = "^(" + "|".join(map(re.escape, [OWL, RDF, RDFS, SKOS, OIO])) + ")"
ENGLISH = r"(?i)^(en|eng)(-|$)"


def _last_word(iri: pl.Expr) -> pl.Expr:
    return iri.str.extract(r"([^/#:]*)$")


def _is_named(node: pl.Expr) -> pl.Expr:
    return ~node.str.starts_with("_:")


def _pairs(triples: pl.DataFrame, *predicates: str) -> pl.DataFrame:
    return triples.filter(predicate.is_in(predicates)).select("subject", "object")


def _typed(triples: pl.DataFrame, *types: str) -> pl.Series:
    return _pairs(triples, TYPE).filter(end.is_in(types))["subject"]


def read_graph(graph: Graph, syntax: str) -> Statements:
    triples = _without_contextual(graph.triples)
    triples = triples.join(_roles(triples), on="predicate")
    classes = _classes(triples)
    about = triples.filter(subject.is_in(classes.implode()))
    links = pl.concat([_direct_links(about, triples, classes), _nested_links(about, triples)])
    header = _typed(triples, OWL + "Ontology").append(_typed(triples, SKOS + "ConceptScheme"))
    name = header[0] if len(header) else ""
    said = triples.filter(subject=name)
    versions = [_pairs(said, OWL + word)["object"].min() for word in ("versionIRI", "versionInfo")]
    version = str(next(filter(None, versions), ""))
    unread = about.filter(pl.col("role").is_null(), ~predicate.is_in([TYPE, OIO + "id"]))
    unread = unread.remove(_is_relation(triples, classes))
    skipped = Counter(dict(unread.group_by(_last_word(predicate)).len().iter_rows()))
    skipped["axiom annotation"] = len(_typed(triples, OWL + "Axiom"))
    skipped["individual"] = len(set(_typed(triples, OWL + "NamedIndividual")) - set(classes))
    skipped["definition of a relation"] = len(_typed(triples, OWL + "ObjectProperty"))
    skipped["class expression"] = (
        _pairs(triples, SUBCLASS).filter(~_is_named(end) | ~_is_named(subject)).height
        - _pairs(about, SUBCLASS).join(_restrictions(triples), on="object").height
    )
    return Statements(
        syntax,
        _values(about, triples, classes),
        links.filter(~end.str.contains(BUILT_IN), _is_named(end)),
        name="" if name.startswith("_:") else name,
        # OBO's data-version, which OWL wraps in an IRI.
        version=re.sub(rf"^{re.escape(OBO)}[^/]+/(.+)/[^/]+$", r"\1", version),
        prefixes=graph.prefixes,
        imports=sorted(_pairs(said, OWL + "imports")["object"]),
        warnings=graph.warnings,
        skipped=+skipped,
    )


def own_words(triples: pl.DataFrame) -> dict[str, str]:
    """What a file says in place of OWL's and OBO's usual words, such as skos:broader."""
    rows = triples.join(_roles(triples), on="predicate")
    rows = rows.filter(subject.is_in(_classes(triples).implode()), end != _last_word(subject))
    usual = {"label": LABEL, "exact": SYNONYMS["exact"], "definition": DEFINITION}
    uses = {
        word: rows.filter(role=role).drop_nulls("datatype")["predicate"]
        for role, word in usual.items()
    }
    properties = (
        _typed(triples, OWL + "ObjectProperty").to_frame("iri").with_columns(relation="iri")
    )
    part_of = _with_part_of(properties, triples).filter(pl.col("relation").str.contains(PART_OF))
    uses[OBO + "BFO_0000050"] = part_of["iri"]
    words = {word: str(found.mode().min()) for word, found in uses.items() if len(found)}
    if len(_typed(triples, SKOS + "Concept")) > len(_typed(triples, OWL + "Class")):
        words |= {OWL + "Class": SKOS + "Concept", SUBCLASS: SKOS + "broader"}
        words.setdefault(SYNONYMS["exact"], SKOS + "altLabel")
        words.setdefault(DEFINITION, SKOS + "definition")
    return {word: own for word, own in words.items() if word != own}


def _without_contextual(triples: pl.DataFrame) -> pl.DataFrame:
    """Drop the links that are marked as holding only in some context, such as one species."""
    marked = triples.filter(predicate.str.starts_with(OIO + "gci_"))["subject"]
    if marked.is_empty():
        return triples
    notes = triples.filter(subject.is_in(marked.implode()))
    ends = _pairs(notes, OWL + "annotatedSource").join(
        _pairs(notes, OWL + "annotatedTarget"), on="subject"
    )
    ends = ends.select(subject="object", object="object_right")
    return triples.join(ends, on=["subject", "object"], how="anti", maintain_order="left")


def _roles(triples: pl.DataFrame) -> pl.DataFrame:
    def letters(text: pl.Expr) -> pl.Expr:
        return text.str.to_lowercase().str.replace_all(r"[\W_]", "")

    labels = _pairs(triples, LABEL).group_by("subject").agg(end.min())
    known = (
        triples.select(predicate.unique())
        .join(labels, left_on="predicate", right_on="subject", how="left")
        .with_columns(own=letters(_last_word(predicate)))
    )
    # OBO's own properties are known by id: their labels would draw in more than OBO files hold.
    by_label = ~pl.col("own").is_in(list(ROLES)) & ~predicate.str.starts_with(OBO)
    word = pl.when(by_label).then(letters(end)).otherwise("own")
    return known.select(
        "predicate",
        word=word,
        role=word.replace_strict(ROLES, default=None, return_dtype=pl.String),
        order=word.replace_strict(list(ROLES), range(len(ROLES)), default=None),
    )


def _classes(triples: pl.DataFrame) -> pl.Series:
    subclasses = _pairs(triples, SUBCLASS)
    # Protégé's older files type each class by a metaclass, which is not itself a term.
    metaclasses = found = {OWL + "Class", RDFS + "Class"}
    while found := set(subclasses.filter(end.is_in(found))["subject"]) - metaclasses:
        metaclasses = metaclasses | found
    of_properties = subclasses.filter(end.str.contains(r"w3\.org/.*Property$"))["subject"]
    hierarchy = _pairs(triples, SUBCLASS, SKOS + "broader", SKOS + "narrower")
    defined = _pairs(triples, OWL + "equivalentClass", OWL + "disjointWith")["subject"]
    found_ids = [_typed(triples, *CLASS_TYPES, *metaclasses), *hierarchy.get_columns(), defined]
    return (
        pl.concat(found_ids)
        .unique()
        .to_frame("subject")
        .filter(
            _is_named(subject),
            ~subject.str.contains(BUILT_IN),
            ~subject.is_in([*metaclasses, *of_properties, *_typed(triples, RDFS + "Datatype")]),
        )["subject"]
    )


def _values(about: pl.DataFrame, triples: pl.DataFrame, classes: pl.Series) -> pl.DataFrame:
    role, value, language = pl.col("role"), pl.col("value"), pl.col("language")
    rows = about.filter(role.is_in(FIELDS))
    # SKOS-XL and the first OBO-to-OWL mapping put a name or definition on a node of its own.
    texts = triples.filter((predicate == LABEL) | predicate.str.ends_with("#literalForm"))
    texts = texts.select("language", object="subject", text="object")
    pointing = rows.filter(pl.col("datatype").is_null(), ~role.is_in(["rank", "xref"]))
    rows = pl.concat(
        [
            rows.filter(pl.col("datatype").is_not_null() | role.is_in(["rank", "xref"])),
            pointing.drop("language").join(texts, on="object").with_columns(object="text"),
        ],
        how="diagonal",
    ).with_columns(value=end.str.strip_chars())
    is_id = (value == _last_word(subject)) & value.str.contains(r"^[A-Za-z_]*\d{1,}$")
    is_id &= subject.str.contains(r"RID\d+$|\d{3}$") & ~subject.str.starts_with(OBO)
    rows = rows.filter(
        (role != "label") | ~is_id,
        (role != "obsolete") | value.str.contains(r"(?i)^(true|1|retired.*|obsolete.*)$"),
        (role != "xref") | _is_named(end),
    )
    # Other languages serve only where a term has no English name. Latin names serve in any.
    rows = rows.with_columns(foreign=~language.str.contains(ENGLISH).fill_null(True))
    has_english = (~pl.col("foreign") & (role == "label")).any().over("subject")
    rows = rows.filter(~pl.col("foreign") | ~has_english | language.is_in(["la", "lat"]))
    rank = _last_word(value).str.strip_prefix("NCBITaxon_").str.replace_all("_", " ")
    values = rows.sort("foreign", "order", "language", "value").select(
        "subject", field=role, value=pl.when(role == "rank").then(rank).otherwise(value)
    )
    retired = about.filter(
        end.is_in([OIO + "ObsoleteClass", OWL + "DeprecatedClass"])
        | (pl.col("word") == "preferrednameforobsolete")
    )
    return pl.concat(
        [
            classes.to_frame().with_columns(field=pl.lit("term"), value=pl.lit("")),
            _with_readable_labels(values, classes),
            retired.select("subject", field=pl.lit("obsolete"), value=pl.lit("true")),
        ]
    )


def _with_readable_labels(values: pl.DataFrame, classes: pl.Series) -> pl.DataFrame:
    """Outside the OBO Foundry, names are often written like identifiers, or only as identifiers."""
    value = pl.col("value")
    is_free = (pl.col("field") == "label") & subject.str.contains(IRI)
    is_free &= ~subject.str.starts_with(OBO)
    labels = values.filter(is_free)["value"]
    if len(labels.filter(labels.str.contains("_"))) >= len(labels.filter(labels.str.contains(" "))):
        values = values.with_columns(
            value=pl.when(is_free).then(value.str.replace_all("_", " ")).otherwise(value)
        )
    words = _last_word(subject).str.replace_all(r"([a-z]{2})([A-Z])|_|%20", "${1} ${2}")
    unlabelled = (
        classes.to_frame()
        .join(values.filter(field="label"), on="subject", how="anti")
        .with_columns(field=pl.lit("label"), value=words)
        .filter(is_free, value.str.contains(r"\p{Ll}{2}"), ~value.str.contains(r"\d{3}"))
    )
    return pl.concat([values, unlabelled])


def _link(rows: pl.DataFrame, relation: pl.Expr, *, implied: bool = False) -> pl.DataFrame:
    return rows.select("subject", relation=relation, object="object", implied=pl.lit(implied))


def _is_relation(triples: pl.DataFrame, classes: pl.Series) -> pl.Expr:
    """RadLex and SKOS link classes directly, where OWL would use a restriction."""
    relations = [*_typed(triples, OWL + "ObjectProperty"), SKOS + "related"]
    return pl.all_horizontal(
        pl.col("role", "datatype").is_null(),
        end.is_in(classes.implode()),
        predicate.is_in(relations) | predicate.str.contains(PART_OF),
    )


def _direct_links(about: pl.DataFrame, triples: pl.DataFrame, classes: pl.Series) -> pl.DataFrame:
    role = pl.col("role")
    between = about.filter(pl.col("datatype").is_null(), end.is_in(classes.implode()))
    children = between.filter(role="has_child").with_columns(subject="object", object="subject")
    parents = pl.concat([between.filter(role="is_a"), children])
    # A property of the ontology's own, such as RadLex's Is_A, may lag behind the class tree.
    is_standard = predicate.str.contains(BUILT_IN)
    others = about.filter(_is_relation(triples, classes))
    # A replacement is written as an IRI, a CURIE, the end of an OBO IRI or a bare local id.
    text = end.str.strip_chars().str.replace(r"^([A-Za-z]+)_(\d+)$", "${1}:${2}")
    namespace = subject.str.strip_suffix(_last_word(subject))
    replacements = about.filter(role.is_in(["alt_id", "replaced_by"]), text != "").with_columns(
        object=pl.when(text.str.contains(":")).then(text).otherwise(namespace + text)
    )
    return pl.concat(
        [
            _link(parents.filter(is_standard), pl.lit("is_a")),
            _link(parents.filter(~is_standard), pl.lit("is_a"), implied=True),
            _link(
                _with_part_of(others.with_columns(relation=predicate), triples), pl.col("relation")
            ),
            _link(replacements, role),
        ]
    )


def _restrictions(triples: pl.DataFrame) -> pl.DataFrame:
    """Each blank node, as `object`, that stands for `relation some filler`."""
    fillers = _pairs(triples, OWL + "someValuesFrom").rename({"object": "filler"})
    return (
        _pairs(triples, OWL + "onProperty")
        .join(fillers.filter(_is_named(pl.col("filler"))), on="subject")
        .filter(_is_named(end))
        .select("filler", object="subject", relation="object")
    )


def _with_part_of(links: pl.DataFrame, triples: pl.DataFrame) -> pl.DataFrame:
    """A relation with an opaque id, such as NCIt's R82, is part-of if its label says so."""
    labels = _pairs(triples, LABEL).filter(end.str.contains(PART_OF), ~subject.str.starts_with(OBO))
    return links.with_columns(pl.col("relation").replace(labels["subject"].unique(), "part_of"))


def _nested_links(about: pl.DataFrame, triples: pl.DataFrame) -> pl.DataFrame:
    """The links that restrictions and intersections state."""
    restrictions = _with_part_of(_restrictions(triples), triples)
    inner = _pairs(triples, OWL + "intersectionOf", RDF + "first", RDF + "rest")
    inner = inner.select(object="subject", inner="object")
    found = []
    for word, implied in ((SUBCLASS, False), (OWL + "equivalentClass", True)):
        reached = _pairs(about, word).filter(~_is_named(end))
        if implied:
            whole = _pairs(about, OWL + "intersectionOf")
            reached = pl.concat([reached.join(inner, on="object", how="semi"), whole])
        # Each node is entered once, so a list that loops cannot hold the reader for ever.
        seen = reached
        while reached.height:
            reached = reached.join(inner, on="object").select("subject", object="inner").unique()
            found.append(_link(reached.filter(_is_named(end)), pl.lit("is_a"), implied=implied))
            reached = reached.filter(~_is_named(end)).join(seen, on=seen.columns, how="anti")
            seen = pl.concat([seen, reached])
        some = seen.join(restrictions, on="object").with_columns(object="filler")
        found.append(_link(some, pl.col("relation"), implied=implied))
    return pl.concat(found)
