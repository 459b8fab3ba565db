import pytest

from kb.schema.corpus import Document
from learners.annotator import find_in_documents


def test_greek_letter_meets_its_spelled_out_name(found):
    terms = {"EX:1": "velmarin gamma", "EX:2": "velmarin beta"}
    assert found(terms, "Serum velmarin-γ rose overnight.") == [("velmarin-γ", "EX:1")]


def test_offsets_after_a_letter_that_grows_when_lower_cased(index_of):
    document = Document("d", "", "İzmir cohort: velmar rash was common.")
    mentions = find_in_documents(index_of({"EX:1": "velmar rash"}), [document])
    assert mentions.select("start", "end").rows() == [(14, 25)]


def test_hyphen_in_the_name_and_space_in_the_text(found):
    terms = {"EX:1": "zinc-velmate carrier", "EX:2": "zinc velmate"}
    text = "The zinc velmate carrier was absent."
    assert found(terms, text) == [("zinc velmate carrier", "EX:1")]
    assert found(terms, text, longest=False) == [
        ("zinc velmate carrier", "EX:1"),
        ("zinc velmate", "EX:2"),
    ]


def test_ligatures_are_read_as_their_letters(found):
    terms = {"EX:1": "velmar fibrosis", "EX:2": "duct inflammation"}
    assert found(terms, "We saw velmar ﬁbrosis and duct inﬂammation.") == [
        ("velmar ﬁbrosis", "EX:1"),
        ("duct inﬂammation", "EX:2"),
    ]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("velmar tumor", "Velmar Tumours"),
        ("velmar tumor", "VELMAR TUMOR"),
        ("velmar tumor", "velmar\u00a0tumor"),
        ("velmar tumor", "velmar  tumor"),
        ("velmar tumor", "velmar\ntumor"),
        ("velmar tumor", "vel\u00admar tumor"),
        ("VELMAR TUMOR", "velmar tumor"),
        ("Velmar's disease", "Velmar disease"),
        ("Velmar disease", "Velmar’s disease"),
        ("Velmar's", "Velmar's"),
        ("Sjogren syndrome", "Sjo\u0308gren syndrome"),
        ("IL-2", "IL2"),
        ("TNFα", "TNF-alpha"),
        ("non-coding RNA", "noncoding RNAs"),
        ("noncoding RNA", "non-coding RNA"),
        ("Ca(2+)", "Ca(2+)"),
        ("Ca(2+)", "Ca²⁺"),
        ("(S)-velmarine", "(S)-velmarine"),
        ("(+)-velmarine", "(+)-velmarine"),
        ("(-)-velmarine", "(-)-velmarine"),
        ("1,25-dihydroxyvitamin D3", "1,25-dihydroxyvitamin D3"),
        ("velmar_region", "velmar region"),
        ("Velmaria sp. 'pond B' strain 4", "Velmaria sp. 'pond B' strain 4"),
        ("Velmar signaling pathway", "Velmar signalling"),
        ("ataxia, velmar type", "ataxia, velmar type"),
    ],
)
def test_ways_to_write_a_name(found, name, written):
    assert found({"EX:1": name}, f"We also studied {written} in twins.") == [(written, "EX:1")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("velmar rash", "It was velmar. Rash came later."),
        ("velmar rash", "We saw velmar, rash and fever."),
        ("velmar rash", "We saw velmar\n\nrash"),
        ("velmar rash", "We saw subvelmar rashness."),
        ("CD", "We counted CD4 cells."),
        ("VLM", "Levels of VLM-2 rose."),
        ("SDS", "The SD was small."),
        ("type I", "It was of type I."),
    ],
)
def test_near_misses(found, name, text):
    assert found({"EX:1": name}, text) == []


def test_part_of_a_hyphenated_word(found):
    text = "An anti-velmarin antibody stopped velmarin-induced fever."
    assert found({"EX:1": "velmarin"}, text) == [("velmarin", "EX:1")] * 2


def test_longest_is_within_each_ontology(found):
    terms = {"EX:1": "neuron migration", "EX:2": "migration", "CELL:1": "neuron"}
    assert found(terms, "We followed neuron migration.") == [
        ("neuron migration", "EX:1"),
        ("neuron", "CELL:1"),
    ]


def test_a_mention_that_only_a_loser_overlaps_is_kept(found):
    terms = {"EX:1": "velmar duct", "EX:2": "duct wall fibrosis", "EX:3": "velmar"}
    assert found(terms, "We saw the velmar duct wall fibrosis.") == [
        ("velmar", "EX:3"),
        ("duct wall fibrosis", "EX:2"),
    ]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("lung carcinoma", "carcinoma of the lung"),
        ("lung carcinoma", "carcinomas of the left lung"),
        ("carcinoma of lung", "lung carcinoma"),
        ("Carcinoma, Ductal", "ductal carcinoma"),
        ("velmar rash", "rash of the velmar"),
        ("acute pancreatitis", "acute necrotic pancreatitis"),
        ("neuron migration", "neuronal migration"),
        ("type 2 diabetes", "diabetes type 2"),
        ("chest pain", "pain in the chest"),
    ],
)
def test_words_in_another_order_or_apart(found, name, written):
    assert found({"EX:1": name}, f"We report {written}.") == [(written, "EX:1")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("protein binding", "We found a binding protein."),
        ("lung carcinoma", "The lung was free of carcinoma."),
        ("lung carcinoma", "The lung showed no carcinoma."),
        ("lung carcinoma", "We removed a carcinoma and the lung."),
        ("lung carcinoma", "We saw no carcinoma. The lung was clear."),
        ("heart growth", "We measured growth of the heart valve."),
        ("small cell carcinoma", "It was a small non-ciliated cell carcinoma."),
    ],
)
def test_words_that_only_happen_to_be_near(found, name, text):
    assert found({"EX:1": name}, text) == []


def test_adjectives_and_verbs_made_from_a_name(found):
    terms = {"EX:1": "mitochondrion", "EX:2": "secretion", "EX:3": "radium"}
    assert found(terms, "The radial artery secreted a mitochondrial protein.") == [
        ("secreted", "EX:2"),
        ("mitochondrial", "EX:1"),
    ]


def test_a_name_without_its_first_word_needs_that_word_in_the_document(found):
    terms = {"EX:1": "gene expression", "EX:2": "control of gene expression"}
    assert found(terms, "The gene was cloned. Its expression fell.") == [("expression", "EX:1")]
    assert found(terms, "Her facial expression was calm.") == []


def test_a_mention_may_be_part_of_a_token(found):
    assert found({"EX:1": "velmarin"}, "A velmarin-like rash grew.") == [("velmarin", "EX:1")]


@pytest.mark.parametrize("text", ["", " ", "(?)", "(VV)", "\x00", "of the"])
def test_texts_with_nothing_in_them(found, text):
    assert found({"EX:1": "velmar rash"}, text) == []


def test_an_ontology_with_no_usable_name(found):
    assert found({"EX:1": "123"}, "We saw 123 rashes.") == []
