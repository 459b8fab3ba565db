import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.names import name_key
from kb.schema.corpus import Block, Document
from learners.phrases import occurrences, span_texts
from loaders.documents import read_documents
from loaders.text import parse, tag
from loaders.text.batches import in_parts
from loaders.text.sentences import MAX_SENTENCE_TOKENS
from loaders.text.tokens import cut


def parsed(text, **fields):
    return parse([Document("d", fields.pop("title", ""), text, **fields)])


def outline(text, **fields):
    return parsed(text, **fields).sentences.select("kind", "section", "text").rows()


def links(text):
    shard = parsed(text)
    words = shard.tokens["word"]
    return {(words[head], name, words[other]) for head, name, other in shard.dependencies.rows()}


@pytest.mark.parametrize(
    "word",
    "IL-2 CD4+ CD4+CD25+ Ca2+ C57BL/6 1,25-dihydroxyvitamin 5'-UTR Su(H) l(2)gl Nav1.5 TGF-β1 "
    "benzo[a]pyrene N-(4-hydroxyphenyl)retinamide O'Brien ﬁbrosis CO₂ Guillain‐Barré e.g.".split(),
)
def test_a_name_is_one_token(word):
    assert cut(pl.Series([f"({word}, x)"]))["word"].to_list() == ["(", word, ",", "x", ")"]


def test_ligatures_and_soft_hyphens_do_not_change_a_key():
    assert parsed("ﬁbrosis fibro\u00adsis").tokens["key"].to_list() == ["fibrosis"] * 2


@pytest.mark.parametrize(
    "sentences",
    [
        ["E. coli grew (Fig. 2), e.g. in 1.5 ml.", "p53 rose (P < .01)."],
        ["They lacked vitamin D.", "Levels were set by J. Smith et al. in 1990."],
        ["Take it b.i.d.", "She agreed."],
        ['It was "rare."', "Is it?", "No."],
        ["It causes disease.12,13", "Few know."],
        ["the lungs are clear.", "no effusion."],
        ["The rash - a mild one - faded."],
    ],
)
def test_sentences(sentences):
    assert parsed(" ".join(sentences)).sentences["text"].to_list() == sentences


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_report_has_sections_and_items(line_end):
    lines = ["CLINICAL HISTORY: Cough. FINDINGS: No effusion.", "", "Impression:", "1. Old scar."]
    lines += ["2. Mild edema", "", "Medicines", "", "Aspirin", "Warfarin"]
    assert outline(line_end.join(lines), title="CHEST: two views") == [
        ("title", "", "CHEST: two views"),
        ("heading", "CLINICAL HISTORY", "CLINICAL HISTORY:"),
        ("prose", "CLINICAL HISTORY", "Cough."),
        ("heading", "FINDINGS", "FINDINGS:"),
        ("prose", "FINDINGS", "No effusion."),
        ("heading", "Impression", "Impression:"),
        ("item", "Impression", "Old scar."),
        ("item", "Impression", "Mild edema"),
        ("heading", "Medicines", "Medicines"),
        ("item", "Medicines", "Aspirin"),
        ("item", "Medicines", "Warfarin"),
    ]


def test_a_list_that_lost_its_line_breaks():
    found = outline("Signs include: - fever - night sweats - weight loss")
    assert [text for kind, _, text in found if kind == "item"] == [
        "fever",
        "night sweats",
        "weight loss",
    ]


def test_a_wrapped_line_does_not_end_a_sentence_or_a_name():
    shard = parsed("The patient was found to have a small cell lung\ncancer and advanced\n")
    assert shard.sentences.height == 1
    assert "small cell lung cancer" in span_texts(shard, occurrences(shard))


def test_a_narrow_column_is_joined_and_a_list_is_not():
    assert len(outline("The patient had velmar\nrash.")) == 1
    assert len(outline("velmar rash\nfever\ncough.")) == 3


def test_a_readers_blocks_are_kept_apart_and_the_rest_is_left_out():
    text = "Rash study\nvelmar rash\t12\nskipped\nIt itched. PLAN: Wait."
    blocks = (
        Block(0, 10, "heading", "title"),
        Block(11, 22, "cell", "Table"),
        Block(23, 25, "cell", "Table"),
        Block(34, len(text), "prose", "notes"),
    )
    assert outline(text, title="Rash study", blocks=blocks) == [
        ("heading", "title", "Rash study"),
        ("cell", "Table", "velmar rash"),
        ("cell", "Table", "12"),
        ("prose", "notes", "It itched."),
        ("heading", "PLAN", "PLAN:"),
        ("prose", "PLAN", "Wait."),
    ]


def test_a_section_ends_with_its_document():
    sentences, _ = tag([Document("a", "", "PLAN: Wait."), Document("b", "", "It healed.")])
    assert sentences["section"].to_list() == ["PLAN", "PLAN", ""]


def test_text_with_no_stops_is_cut_into_sentences_of_bounded_length():
    tokens = parsed("cell " * 1000).tokens
    assert tokens.height == 1000
    assert tokens["sentence"].unique_counts().max() == MAX_SENTENCE_TOKENS


@pytest.mark.parametrize(
    "marked",
    [
        "[Patients] with [non-small cell lung cancer] or [type 2 diabetes] were excluded.",
        "[Crohn's disease] depletes the [activated CD4+ T cells] in the [patient]'s [colon].",
        "The [patient] underwent [excision] of a [ductal carcinoma in situ].",
        "She denies [chest pain] but has [systemic lupus erythematosus] and [hepatitis A].",
        "We gave 20 mg of [naloxone] to 12 [rats] with [E. coli sepsis].",
        "[Asthma] and other [lung diseases] are common in such [cities].",
        "THE [LUNGS] ARE CLEAR AND THERE IS NO [PLEURAL EFFUSION].",
        "[Aspirin] Reduces the [Risk] of [Colorectal Cancer]",
    ],
)
def test_noun_phrases(marked):
    shard = parsed(marked.replace("[", "").replace("]", ""))
    expected = [part.split("]")[0] for part in marked.split("[")[1:]]
    assert span_texts(shard, shard.phrases).to_list() == expected


def test_dependencies():
    assert links("The new drug (NAC) reduced fever, pain and lung edema in rats.") == {
        ("drug", "det", "The"),
        ("drug", "mod", "new"),
        ("reduced", "subj", "drug"),
        ("reduced", "obj", "fever"),
        ("fever", "conj", "pain"),
        ("pain", "conj", "edema"),
        ("edema", "nn", "lung"),
        ("edema", "prep", "rats"),
    }


def test_the_subject_of_a_passive_is_an_object_and_no_link_leaves_its_sentence():
    assert links("Tumors were not removed. And cysts.") == {("removed", "obj", "Tumors")}


def test_a_full_parse_overrules_the_built_in_one(tmp_path):
    rows = [
        "1 Drug _ NOUN _ _ 3 npadvmod _ SpaceAfter=No",
        "2 - _ PUNCT _ _ 3 punct _ SpaceAfter=No",
        "3 induced _ VERB _ _ 4 amod _ _",
        "4 were _ NOUN _ _ 0 root _ SpaceAfter=No",
        "5 . _ PUNCT _ _ 4 punct _ _",
        "6 Of _ _ IN _ 4 prep _ _",
        "7 rats _ _ NNS _ 6 pobj _ _",
    ]
    (tmp_path / "a.conllu").write_text("\n".join(rows).replace(" ", "\t"))
    shard = parse([Document("plain", "", "Renal cysts."), *read_documents([str(tmp_path)])])
    assert shard.sentences["text"].to_list() == ["Renal cysts.", "Drug-induced were. Of rats"]
    assert shard.tokens["tag"][3:].to_list() == ["ADJ", "NOUN", "PUNCT", "ADP", "NOUN"]
    assert set(shard.dependencies.rows()) == {
        (1, "mod", 0),
        (4, "mod", 3),
        (4, "case", 6),
        (4, "prep", 7),
    }


PIECES = [*"İßﬁ𝛼é\u0301\u00ad\u00a0\u2028\x00\x1c\t\r\n.:-'()/+1A", " ", ". ", "\n\n", "\n- "]
PIECES += ["cell", "T cells", "'s", "of the", "PLAN: ", "E. coli", "and", "binds"]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text()


@given(st.lists(st.tuples(texts, texts), max_size=4))
def test_offsets_lead_back_to_the_text_as_given(contents):
    documents = [Document(str(number), *content) for number, content in enumerate(contents)]
    shard = parse(documents)
    for row, start, text, kind, _ in shard.sentences.rows():
        source = documents[row].title if kind == "title" else documents[row].text
        assert source[start : start + len(text)] == text
    for sentence, start, end, word, *_ in shard.tokens.rows():
        assert shard.sentences["text"][sentence][start:end] == word
    assert (
        shard.tokens["sentence"].gather(shard.phrases["last"]) == shard.phrases["sentence"]
    ).all()
    names = occurrences(shard, linked=True)
    for key, text in zip(names["key"], span_texts(shard, names), strict=True):
        assert key.replace(" ", "") == name_key(text.replace("\u00ad", "")).replace(" ", "")


@given(texts)
def test_no_character_but_white_space_is_lost_between_tokens(text):
    words = cut(pl.Series([text]))["word"]
    assert "".join(words) == pl.Series([text]).str.replace_all(r"\s", "")[0]


@given(texts, st.integers(2, 30))
def test_the_parts_of_a_long_document_hold_all_of_it(text, size):
    blocks = (Block(0, len(text), "prose"),)
    parts = list(in_parts(Document("d", "", text, blocks), size))
    assert "".join(part.text[slice(*part.blocks[0][:2])] for part in parts) == text
    assert max(len(part.text) for part in parts) <= size
    assert len({part.id for part in parts}) == len(parts)
