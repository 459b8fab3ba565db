"""Stanza's own documents and pipeline; its published models are too large for a test."""

from importlib.util import find_spec

import pytest

from kb.schema.corpus import Document
from learners.phrases import span_texts
from loaders.text import parse
from loaders.text.stanza_parser import as_table

CONLLU = """\
1 Drug drug NOUN NN _ 3 obl:npmod _ start_char=0|end_char=4
2 - - PUNCT HYPH _ 3 punct _ start_char=4|end_char=5
3 induced induce VERB VBN _ 4 amod _ start_char=5|end_char=12
4 lupus lupus NOUN NN _ 7 nsubj:pass _ start_char=13|end_char=18
5-6 cannot _ _ _ _ _ _ _ start_char=19|end_char=25
5 can can AUX MD _ 7 aux _ _
6 not not PART RB _ 7 advmod _ _
7 spread spread VERB VB _ 0 root _ start_char=26|end_char=32

1 in in ADP IN _ 3 case _ start_char=33|end_char=35
2 treated treat VERB VBN _ 3 amod _ start_char=36|end_char=43
3 rats rat NOUN NNS _ 0 root _ start_char=44|end_char=48
""".replace(" ", "\t")
TEXT = "Drug-induced lupus cannot spread in treated rats"


@pytest.fixture(autouse=True)
def stanza_is_installed(missing):
    if not find_spec("stanza"):
        missing("Stanza is not installed")


def test_a_stanza_document_fills_the_same_columns():
    from stanza.utils.conll import CoNLL

    def parser(sentences):
        assert sentences == [TEXT, TEXT]
        return as_table(CoNLL.conll2doc(input_str=CONLLU) for _ in sentences)

    shard = parse([Document("d", TEXT, TEXT)], parser)
    tags = ["ADJ", "NOUN", "PART", "VERB", "ADP", "VERB", "NOUN"]
    assert shard.tokens["tag"].to_list() == tags * 2
    assert span_texts(shard, shard.phrases).to_list() == ["Drug-induced lupus", "treated rats"] * 2
    assert shard.dependencies.rows()[5:] == [
        (8, "mod", 7),
        (10, "obj", 8),
        (10, "advmod", 9),
        (13, "case", 11),
        (13, "mod", 12),
    ]
