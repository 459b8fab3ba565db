import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.errors import InputError
from loaders.documents import bioc
from loaders.documents.file import File


def pubmed(article, doctype=""):
    return (
        f"{doctype}<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article>"
        f"{article}</Article></MedlineCitation></PubmedArticle></PubmedArticleSet>"
    )


def test_markup_inside_a_title_or_abstract(read):
    [document] = read(
        "a.xml",
        pubmed(
            "<ArticleTitle>Growth of <i>Velmaria exempli</i> in ponds.</ArticleTitle><Abstract>"
            "<AbstractText>High CO<sub>2</sub> came before velmar rash.</AbstractText></Abstract>"
        ),
    )
    assert (document.id, document.title) == ("7", "Growth of Velmaria exempli in ponds.")
    assert document.text == "High CO2 came before velmar rash."


def test_structured_abstract(read, blocks):
    [document] = read(
        "a.xml",
        pubmed("""<Abstract>
          <AbstractText Label=""><b>Finding: velmar rash</b></AbstractText>
          <AbstractText Label="METHODS">We sampled the velmar duct</AbstractText>
          <AbstractText Label="RESULTS">Cells were scarce.</AbstractText></Abstract>"""),
    )
    assert blocks(document) == [
        ("prose", "", "Finding: velmar rash"),
        ("prose", "METHODS", "We sampled the velmar duct"),
        ("prose", "RESULTS", "Cells were scarce."),
    ]
    assert "duct\n\nCells" in document.text


def test_named_letters_are_read_and_external_entities_are_not(read, tmp_path):
    (tmp_path / "secret.txt").write_text("hidden")
    doctype = '<!DOCTYPE PubmedArticleSet SYSTEM "absent.dtd" [<!ENTITY x SYSTEM "secret.txt">]>'
    [document] = read("a.xml", pubmed("<ArticleTitle>TNF-&alpha; &x;</ArticleTitle>", doctype))
    assert document.title == "TNF-α &x;"


def test_entities_that_multiply_are_refused(read):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    doctype = f'<!DOCTYPE PubmedArticleSet [<!ENTITY e0 "rash">{entities}]>'
    with pytest.raises(InputError, match="broken XML"):
        read("a.xml", pubmed("<ArticleTitle>&e10;</ArticleTitle>", doctype))


@pytest.mark.parametrize(("name", "root"), [("a.xml", "article"), ("a.html", "html")])
def test_deep_nesting_is_refused(read, name, root):
    with pytest.raises(InputError, match=r"line 1: broken .*depth"):
        read(name, f"<{root}><body>{'<div>' * 999}rash{'</div>' * 999}</body></{root}>")


def test_table_inside_a_paragraph(read, blocks):
    [document] = read(
        "a.nxml",
        """<article><body><p>We counted lesions.<table-wrap><table>
        <tr><td>velmar rash</td><td>12</td><td>7</td></tr>
        </table></table-wrap>Most healed.</p></body></article>""",
    )
    assert document.text == "We counted lesions.\n\nvelmar rash\t12\t7\n\nMost healed."
    assert [kind for kind, *_ in blocks(document)] == ["prose", "cell", "cell", "cell", "prose"]


def test_jats_keeps_sections_and_lists_but_no_references(read, blocks):
    [document] = read(
        "a.xml",
        """<article xmlns="urn:jats"><front><article-meta>
        <article-id pub-id-type="pmid">7</article-id><article-id pub-id-type="pmc">9</article-id>
        <title-group><article-title>Velmar rash</article-title></title-group>
        <abstract><p>It itches.</p></abstract></article-meta></front>
        <body><sec><title>Signs</title>
        <p>A rash<sup><xref ref-type="bibr">12</xref></sup> needs Ca<sup>2+</sup>.</p>
        <fig><label>Figure 1</label><caption><title>A duct.</title></caption></fig>
        <list><list-item><p>fever</p></list-item></list></sec></body>
        <back><ref-list><title>Sources</title><ref>A cited paper</ref></ref-list></back>
        </article>""",
    )
    assert (document.id, document.title) == ("PMC9", "Velmar rash")
    assert blocks(document) == [
        ("prose", "Abstract", "It itches."),
        ("heading", "Signs", "Signs"),
        ("prose", "Signs", "A rash needs Ca2+."),
        ("prose", "Signs", "A duct."),
        ("item", "Signs", "fever"),
    ]


def test_html_without_its_furniture(read, blocks):
    [document] = read(
        "a.html",
        """<title>Rash</title><nav>Home</nav><script>var a</script><h2>Signs</h2>
        <p>A r<b>ash</b><sup><a href="#1">1</a></sup> &amp; Sjögren<p>More<ul><li>fever<li>itch</ul>
        <table><tr><td>duct<td>12</table><h2>References</h2><ol><li>A cited paper</ol>
        <h2>Appendix</h2>Last.""".encode("cp1252"),
    )
    assert document.title == "Rash"
    assert document.text == (
        "Signs\n\nA rash & Sjögren\n\nMore\n\nfever\nitch\n\nduct\t12\n\nAppendix\n\nLast."
    )
    assert ("item", "Signs", "itch") in blocks(document)


def test_relation_lines_among_annotations(read):
    [document] = read(
        "a.txt",
        "101|t|Velmar rash in twins.\n101|a|Both carried one deletion.\n"
        "101\t0\t11\tVelmar rash\tDisease\tEX:1\n101\tAssociation\tc|DEL|12_14|\tEX:1\tNo\n",
    )
    assert (document.id, document.title) == ("101", "Velmar rash in twins.")
    assert document.text == "Velmar rash in twins.\nBoth carried one deletion."


def test_offsets_in_a_later_passage(read):
    [document] = read(
        "a.xml",
        """<collection><document><id>102</id>
        <passage><offset>0</offset><text>Pilot survey.</text></passage>
        <passage><offset>14</offset><text>We saw velmar rash.</text></passage>
        <passage><infon key="type">ref</infon><offset>40</offset><text>Cited</text></passage>
        </document></collection>""",
    )
    assert document.text.index("velmar rash") == 21
    assert "Cited" not in document.text


@given(
    st.lists(
        st.tuples(st.integers(0, 5), st.text("aİ😀\t\n "), st.sampled_from(["title", "table", ""]))
    )
)
def test_every_bioc_passage_stands_at_its_offset(parts):
    passages, offset = [], 0
    for gap, text, role in parts:
        passages.append({"offset": offset + gap, "text": text, "infons": {"type": role}})
        offset += gap + len(text)
    [document] = bioc.document({"passages": passages}, File("a.json", None), 1)
    for passage in passages:
        if text := passage["text"].rstrip():
            assert document.text[passage["offset"] :].startswith(text)


def test_a_bioc_offset_cannot_fill_the_memory(read):
    record = {"documents": [{"id": "1", "passages": [{"offset": 10**12, "text": "rash"}]}]}
    with pytest.raises(InputError, match="document 1: its offsets leave over"):
        read("a.json", json.dumps(record, indent=1))


def test_medline(read):
    documents = read(
        "a.txt",
        "PMID- 1\r\nTI  - Velmar \r\n      rash.\r\nAB  - It\r\n      itches.\r\nAU  - A B\r\n\r\n"
        "PMC - PMC9\r\nPMID- 2\r\nTI  - Ducts.\r\n",
    )
    assert [(d.id, d.title, d.text) for d in documents] == [
        ("1", "Velmar rash.", "It itches."),
        ("2", "Ducts.", ""),
    ]


CONLLU = """# newdoc id = d1
# text = Cells  can't.
1 Cells cell NOUN NNS _ 2 nsubj _ _
2-3 can't _ _ _ _ _ _ _ _
2 ca can AUX MD _ 0 root _ _
3 n't not PART RB _ 2 advmod _ _
4 . . PUNCT . _ 2 punct _ _

# newdoc id = d2
1 Rash _ _ NN _ _ _ _ SpaceAfter=No
2 ! _ _ . _ _ _ _ _
"""
CONLLU = "\n".join(x if x.startswith("#") else x.replace(" ", "\t") for x in CONLLU.split("\n"))


def test_conllu(read):
    first, second = read("a.conllu", CONLLU)
    assert (first.id, first.text, second.id, second.text) == ("d1", "Cells  can't.", "d2", "Rash!")
    assert first.parse.rows()[:3] == [
        (0, 0, 5, "NOUN", 2, "nsubj"),
        (0, 7, 9, "AUX", 0, "root"),
        (0, 9, 12, "PART", 2, "advmod"),
    ]
    assert second.parse.row(0) == (0, 0, 4, "NN", None, "_")


def test_conllu_with_a_head_outside_its_sentence(read):
    with pytest.raises(InputError, match="line 7: a head is not"):
        read("a.conllu", CONLLU.replace("2\tnsubj", "9\tnsubj"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_plain_text_is_kept_as_given(read, encoding):
    text = "  Sjögren’s rash.\r\n\r\nREFERENCE:\r\nBelow 5.\r\n"
    [document] = read("note 1.2", text.encode(encoding))
    assert (document.id, document.text, document.blocks) == ("note 1.2", text, ())


def test_a_reference_list_in_plain_text_is_in_no_block(read, blocks):
    [document] = read("a.txt", "It itches.\nReferences\n1. A cited paper. 2001;3:4.\n")
    assert blocks(document) == [("prose", "", "It itches.\n")]


RECORDS = [{"PMID": 1, "Title": "T", "Text": " a\u2028b "}, {"Text": "c"}]


@pytest.mark.parametrize(
    "content",
    [
        "\n\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        json.dumps({"documents": RECORDS}, indent=0),
    ],
)
def test_json_in_any_layout(read, content):
    assert [(d.id, d.title, d.text) for d in read("a.json", content)] == [
        ("1", "T", " a\u2028b "),
        ("a.json#2", "", "c"),
    ]


def test_bad_json_lines_are_named_and_skipped(read, caplog):
    lines = ['{"text": "a\\ud800"}', '{"text": "cut', "7", "[" * 100_000, '{"text": "b"}']
    assert [d.text for d in read("a.jsonl", "\n".join(lines))] == ["a\ufffd", "b"]
    assert [message.split(":")[0] for message in caplog.messages] == [
        f"Skipped a.jsonl, line {number}" for number in (2, 3, 4)
    ]


@pytest.mark.parametrize(
    "value",
    [["No mass.", "A cyst."], {"age": {"0": 5, "1": 6}, "text": {"0": "No mass.", "1": "A cyst."}}],
)
def test_json_as_a_list_of_strings_or_as_pandas_writes_it(read, value):
    assert [d.text for d in read("a.json", json.dumps(value))] == ["No mass.", "A cyst."]


def test_half_a_letter_in_a_key_is_mended(read, blocks):
    [document] = read("a.json", json.dumps({"\ud800 findings": "A rash.", "impression": "Mild."}))
    assert blocks(document)[0] == ("prose", "\ufffd findings", "A rash.")


def test_ris(read):
    documents = read(
        "a.txt",
        "TY  - JOUR\nAU  - A, B\nT1  - Velmar\n  rash.\nN2  - It itches.\nDO  - 10.1/x\nER  -\n"
        "TY  - JOUR\nTI  - Ducts.\nER  - \n",
    )
    assert [(d.id, d.title, d.text) for d in documents] == [
        ("10.1/x", "Velmar rash.", "It itches."),
        ("a.txt#2", "Ducts.", ""),
    ]


def office(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, body in parts.items():
            archive.writestr(name, f'<document xmlns="urn:ex"><body>{body}</body></document>')
    return content.getvalue()


def test_word_without_page_headers_and_deletions(read, blocks):
    body = (
        '<p><pPr><pStyle val="Heading1"/></pPr><r><t>Findings</t></r></p>'
        "<p><r><t>Vel</t></r><del><r><delText>no</delText></r></del><ins><r><t>mar</t></r></ins>"
        "<r><tab/><instrText>PAGE</instrText><t>rash.</t><br/><t>Mild.</t></r></p>"
        "<p><pPr><numPr/></pPr><r><t>fever</t></r></p>"
        "<tbl><tr><tc><p><r><t>duct</t></r></p></tc><tc><p><r><t>12</t></r></p></tc></tr></tbl>"
    )
    parts = {"word/header1.xml": "<p>MRN 55</p>", "word/document.xml": body}
    [document] = read("a.docx", office(parts))
    assert blocks(document) == [
        ("heading", "Findings", "Findings"),
        ("prose", "Findings", "Velmar rash.\nMild."),
        ("item", "Findings", "fever"),
        ("cell", "Findings", "duct"),
        ("cell", "Findings", "12"),
    ]


def test_opendocument_text(read):
    body = "<h>Findings</h><p>Velmar<s/>rash<annotation><p>Check</p></annotation>.</p>"
    [document] = read("a.odt", office({"content.xml": body}))
    assert document.text == "Findings\n\nVelmar rash."


def test_rtf_under_any_name(read):
    [document] = read("a.doc", r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}Sj\'f6gren rash.\par Mild.}")
    assert document.text == "Sjögren rash.\nMild."
