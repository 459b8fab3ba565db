import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb import rdf
from kb.axioms import axioms
from kb.errors import InputError
from kb.exports.obo_stanzas import clauses, stanza_texts
from kb.prefixes import Prefixes
from loaders.ontologies.obo import read_obo
from loaders.ontologies.statements import assemble

TERM = "[Term]\nid: EX:1\nname: velmar duct\n"


def test_cross_references_may_hold_spaces(read):
    ontology = read(
        TERM + 'synonym: "velmar canal" EXACT [EXREF:Field notes 1998]\n'
        'xref: OLD CATALOGUE:44-7 "shelf number"\n'
    )
    assert ontology.names.rows() == [
        ("EX:1", "velmar duct", "label"),
        ("EX:1", "velmar canal", "exact"),
    ]
    assert ontology.terms["xrefs"].to_list() == [["OLD CATALOGUE:44-7"]]


@pytest.mark.parametrize(
    ("line", "text", "scope"),
    [
        ('synonym: "VLS" EXACT SHORT_FORM []', "VLS", "exact"),
        ('synonym: "not BROAD" []', "not BROAD", "related"),
        ('narrow_synonym: "old style" []', "old style", "narrow"),
        ('synonym: "a \\"b\\" ! {c}" broad [] {x="y"} ! note', 'a "b" ! {c}', "broad"),
        ('synonym: "the "big" duct" EXACT []', 'the "big" duct', "exact"),
        ('synonym: "open ended EXACT []', "open ended", "exact"),
        ('synonym: "two \\\nlines" EXACT []', "two lines", "exact"),
    ],
)
def test_synonyms(read, line, text, scope):
    assert read(f"{TERM}{line}\n").names.rows()[1:] == [("EX:1", text, scope)]


def test_an_odd_date_and_comments_in_the_header(read):
    ontology = read("format-version: 1.2\ndate: 11:27:2019 08:30\n! Kept by hand\n!\n" + TERM)
    assert (ontology.terms["name"].to_list(), ontology.warnings) == (["velmar duct"], [])


def test_a_parent_need_not_be_in_the_file(read):
    edges = read(TERM + "is_a: OTHER:7 ! some outside trait").edges
    assert edges.rows() == [("EX:1", "is_a", "OTHER:7")]


@pytest.mark.parametrize("alias", ["", "alt_id: EX:2\n"])
def test_an_obsolete_term_has_no_name_and_one_replacement(read, alias):
    ontology = read(TERM + alias + "[Term]\nid: EX:2\nis_obsolete: true\nreplaced_by: EX:1\n")
    terms = ontology.terms.select("id", "name", "obsolete").rows()
    assert terms == [("EX:1", "velmar duct", False), ("EX:2", None, True)]
    assert ontology.edges.rows() == [("EX:2", "replaced_by", "EX:1")]


def test_relations_take_their_ids_and_contextual_links_are_no_edges(read):
    ontology = read(
        TERM + "relationship: has_part EX:2\nrelationship: BFO:0000050 EX:3\n"
        'is_a: EX:4 {gci_relation="in_taxon", gci_filler="NCBITaxon:1"}\n'
        "[Typedef]\nid: has_part\nxref: OBO_REL:has_part\nxref: BFO:0000051\n"
    )
    assert ontology.edges.rows() == [("EX:1", "BFO:0000051", "EX:2"), ("EX:1", "part_of", "EX:3")]


def test_messy_lines_are_counted_and_give_nothing_to_the_wrong_term(read):
    ontology = read(TERM + "stray words\nis_a:\n\nid: EX:2\nname: velmar fold\n<<<<<<< HEAD\n")
    assert ontology.terms["name"].to_list() == ["velmar duct", "velmar fold"]
    assert ontology.warnings == [
        "skipped a line that is not `tag: value`: 2 times (line 4, 9)",
        "skipped a link without a target: once (line 5)",
        "began a term whose [Term] line is missing: once (line 7)",
    ]


@pytest.mark.parametrize(
    "rest", ['def: "A duct of', 'def: "A duct." [PMID:1', "[Ter", "[Term]", "is_a:"]
)
def test_a_cut_file_is_refused(read, rest):
    with pytest.raises(InputError, match="line 4: the file is cut short"):
        read(TERM + rest)


def test_a_large_file_cut_inside_a_name_is_refused(read):
    text = "".join(f"[Term]\nid: EX:{n}\nis_a: EX:{n + 1}\nname: duct {n}\n" for n in range(60))
    with pytest.raises(InputError, match="cut short"):
        read(text[:-4])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_encodings_and_line_ends(read, encoding, newline):
    text = "[Term]\nid: EX:1\nname: Sjögren’s duct\n".replace("\n", newline)
    assert read(text.encode(encoding)).terms["name"].to_list() == ["Sjögren’s duct"]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("", "EX"),
        ("ontology: ex", "EX"),
        ("ontology: ex/ex-basic.obo", "EX"),
        ("ontology: http://purl.obolibrary.org/obo/ex.owl", "EX"),
        ("ontology: TEMP", "EX"),
        ("ontology: ex/subsets/exslim", "exslim"),
        ("ontology: borrower", "borrower"),
    ],
)
def test_the_id_is_the_prefix_unless_the_terms_are_borrowed(read, header, expected):
    assert read(f"{header}\n{TERM}").id == expected


texts = st.text(st.sampled_from('ab é"\\!{}[]:,=\n\tWn'), min_size=1).map(str.strip).filter(bool)


@given(name=texts, definition=texts, synonym=texts, xref=texts)
def test_what_is_written_is_read_back(name, definition, synonym, xref):
    predicates = [rdf.LABEL, rdf.DEFINITION, rdf.SYNONYMS["broad"], rdf.XREF]
    said = pl.DataFrame(
        {"subject": "EX:1", "word": predicates, "text": [name, definition, synonym, f"X:{xref}"]}
    )
    rows = axioms(said, pl.col("word"), pl.col("text"), datatype=rdf.STRING)
    (text,) = stanza_texts(clauses(rows, pl.DataFrame({"object": ["EX:0"], "label": "x"}), {}))
    ontology = assemble([read_obo(text.encode(), "ex.obo")], Prefixes(), fallback_id="ex")
    assert ontology.terms.select("name", "definition", "xrefs").row(0) == (
        name,
        definition,
        [f"X:{xref}"],
    )
    assert ontology.names.row(1) == ("EX:1", synonym, "broad")
    assert ontology.warnings == []
