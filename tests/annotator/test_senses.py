import pytest


def test_symbol_that_is_also_a_common_word(found):
    terms = {"EX:1": ["velmar factor", "SHARE"]}
    assert found(terms, "Both strains share a variant of SHARE.") == [("SHARE", "EX:1")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lead", "These changes lead to fever."),
        ("lead", "Smoking can lead to cancer."),
        ("lead", "It leads the field."),
        ("lead", "She took the lead in the trial."),
        ("lead", "The lead author was away."),
        ("white", "The white matter was normal."),
        ("white", "Most patients were white."),
        ("was", "It was there."),
        ("WAS", "It was there."),
        ("WAS", "THE PATIENT WAS SEEN TODAY."),
        ("In", "In twins it is rare."),
        ("cat", "She had a CAT scan."),
        ("AIDS", "He wore hearing aids."),
        ("role", "It has a role in fever."),
    ],
)
def test_everyday_senses_are_left_alone(found, name, text):
    assert found({"EX:1": name}, text) == []


@pytest.mark.parametrize(
    ("name", "text", "written"),
    [
        ("lead", "Children were exposed to lead in paint.", "lead"),
        ("lead", "Blood lead levels were high.", "lead"),
        ("lead", "Lead poisoning is common.", "Lead"),
        ("lead", "Blood lead was high.", "lead"),
        ("lead", "Smoking may lead to cancer, and lead exposure harms children.", "lead"),
        ("lead", "The water contained lead.", "lead"),
        ("WAS", "Mutations in WAS were rare.", "WAS"),
        ("Heart", "The heart was normal.", "heart"),
        ("lung", "LUNGS: clear.", "LUNGS"),
        ("fever", "THE PATIENT HAD A FEVER.", "FEVER"),
        ("pain", "She had pain.", "pain"),
        ("atypical", "The cells were atypical.", "atypical"),
    ],
)
def test_technical_senses_are_found(found, name, text, written):
    assert found({"EX:1": name}, text) == [(written, "EX:1")]


def test_a_vague_word_is_a_term_where_its_context_says_so(found):
    terms, parents = {"EX:1": "white", "EX:2": "fly gene"}, {"EX:1": "EX:2"}
    text = "We cloned the white gene. The wall was white."
    assert found(terms, text, parents=parents) == [("white", "EX:1")]


def test_a_terminology_in_capitals_has_no_symbols(found):
    terms = {"EX:1": "FEVER", "EX:2": "VELMAR RASH"}
    assert found(terms, "She had a fever.") == [("fever", "EX:1")]


def test_a_quality_may_be_an_adjective(found):
    terms, text = {"EX:1": "mild", "EX:2": "severity modifier"}, "There is mild edema."
    assert found(terms, text, parents={"EX:1": "EX:2"}) == [("mild", "EX:1")]


def test_a_loose_short_synonym_needs_the_term_elsewhere(found):
    terms = {"EX:1": ["velmarium", ("Ve", "related")]}
    assert found(terms, "It came from Ve, a town.") == []
    assert found(terms, "We gave velmarium. Then Ve rose.") == [
        ("velmarium", "EX:1"),
        ("Ve", "EX:1"),
    ]


def test_a_genus_needs_its_capital(found):
    terms, ranks = {"EX:1": "Chorion", "EX:2": "Velmaria"}, {"EX:1": "genus", "EX:2": "genus"}
    text = "Chorion was cut. The chorion held Velmaria."
    assert found(terms, text, ranks=ranks) == [("Velmaria", "EX:2")]


def test_the_everyday_name_of_a_whole_ontology_says_nothing(found):
    terms = {"EX:0": "cell"} | {f"EX:{n}": f"velmar cell {n}" for n in range(1, 120)}
    parents = {term: "EX:0" for term in terms if term != "EX:0"}
    text = "The cells grew."
    assert found(terms, text, parents=parents) == []
    assert found(terms, text, parents=parents, longest=False) == [("cells", "EX:0")]
    assert found({"EX:0": "cell"}, text) == [("cells", "EX:0")]


def test_a_label_beats_a_synonym(found):
    terms = {"EX:1": ["velmar canal", "velmar duct"], "EX:2": "velmar duct"}
    assert found(terms, "The velmar duct was thin.") == [("velmar duct", "EX:2")]


def test_a_label_beats_the_synonym_of_another_ontology(found):
    terms = {"ATOM:1": ["atomic nucleus", "nucleus"], "EX:1": "nucleus"}
    assert found(terms, "The nucleus was large.") == [("nucleus", "EX:1")]


def test_the_term_above_is_the_safe_choice(found):
    terms = {"EX:1": ["Velmaria exempli", "pond worm"], "EX:2": ["Velmaria", "pond worms"]}
    assert found(terms, "A pond worm swam.", parents={"EX:1": "EX:2"}) == [("pond worm", "EX:2")]


@pytest.mark.parametrize(
    ("other_name", "term"), [("velmar canal", "EX:1"), ("velmar cyst", "EX:2")]
)
def test_another_name_in_the_document_settles_a_shared_one(found, other_name, term):
    terms = {"EX:1": ["velmar canal", "VLC"], "EX:2": ["velmar cyst", "VLC"]}
    assert found(terms, f"The VLC was cut. We saw a {other_name}.")[0] == ("VLC", term)


@pytest.mark.parametrize(("topic", "term"), [("kidney", "EX:1"), ("retina", "EX:2")])
def test_the_words_of_a_definition_settle_a_shared_name(found, topic, term):
    terms = {"EX:1": "velmar body", "EX:2": "velmar body"}
    definitions = {"EX:1": "A cyst of the kidney.", "EX:2": "A deposit in the retina."}
    text = f"We examined the {topic}. It had a velmar body."
    assert found(terms, text, definitions=definitions) == [("velmar body", term)]


def test_signs_tell_isomers_apart(found):
    terms = {"EX:1": "velmarine", "EX:2": "(+)-velmarine", "EX:3": "(-)-velmarine"}
    assert found(terms, "We gave (-)-velmarine, (+)-velmarine or velmarine.") == [
        ("(-)-velmarine", "EX:3"),
        ("(+)-velmarine", "EX:2"),
        ("velmarine", "EX:1"),
    ]


def test_a_genus_initial_takes_the_genus_that_the_document_names(found):
    terms = {"EX:1": "Vorticaria exempli", "EX:2": "Velmaria exempli"}
    ranks = dict.fromkeys(terms, "species")
    text = "Velmaria is common, and V. exempli most of all."
    assert found(terms, text, ranks=ranks) == [("V. exempli", "EX:2")]
