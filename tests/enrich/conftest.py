import json
import shutil

import pytest

from ontogrow import KnowledgeBase

TERMS = """\
1 | ailment | |
2 | duct ailment | 1 |
3 | gland ailment | 1 |
4 | stenosis | 2 |
5 | velmar stenosis | 4 | stenosis of velmar duct
6 | orbic stenosis | 4 |
7 | adenitis | 3 |
8 | tessary adenitis | 7 |
9 | quillon adenitis | 7 | quillon fever
10 | brennosis | 3 |
11 | calvosis | 1 |
12 | pallid gland atrophy | 3 |
"""
TEXTS = [
    "Dornic stenosis (DS) is a stenosis that narrows the dornic duct. Dornic stenosis is rare.",
    "Patients with dornic stenosis were older than patients with velmar stenosis.",
    "We studied gland ailments such as brennosis, morrelosis and adenitis. Morrelosis was rare.",
    "Morrelosis is a gland ailment that follows a fever.",
    "Brennosis, also known as copper palsy, was found in ten women. Copper palsy is painful.",
    "Calvosis is a duct ailment. Duct ailments such as calvosis are common in miners.",
    "Calvosis is a duct ailment that heals slowly.",
    "We found severe brennosis in two men, and no orbic stenosis. Severe brennosis is fatal.",
    "Tessary adenitis (TA) was mild. The cause of tessary adenitis is unknown.",
    "Quillonadenitis was seen in three dogs with quillonadenitis.",
    "Harnic adenitis is an adenitis. Children with harnic adenitis recover.",
    "Salt-marsh adenitis is rare. We describe salt marsh adenitis and saltmarsh adenitis.",
    "We saw atrophy of the pallid gland in a man with adenitis.",
    "Fennic stenosis is a stenosis. Miners with fennic stenosis do well.",
]


def obo(terms, prefix="EX", more=""):
    stanzas = []
    for line in terms.splitlines():
        number, name, parent, synonym = (cell.strip() for cell in line.split("|"))
        stanzas.append(
            f"[Term]\nid: {prefix}:{number}\nname: {name}\n"
            + (f"is_a: {prefix}:{parent}\n" if parent else "")
            + (f'synonym: "{synonym}" EXACT []\n' if synonym else "")
        )
    return f"ontology: {prefix.lower()}\n\n" + "\n".join(stanzas) + more


@pytest.fixture(scope="session")
def write_obo(tmp_path_factory):
    def write(terms="", *, prefix="EX", alone=False):
        path = tmp_path_factory.mktemp("release") / f"{prefix}.obo"
        retired = "\n[Term]\nid: EX:99\nname: harnic adenitis\nis_obsolete: true\n"
        path.write_text(obo(terms, prefix) if alone else obo(TERMS + terms, prefix, retired))
        return path

    return write


@pytest.fixture(scope="session")
def texts():
    return {f"d{number}": text for number, text in enumerate(TEXTS)}


@pytest.fixture(scope="session")
def suggested(tmp_path_factory, write_obo, texts):
    """A knowledge base after `suggest`. Tests that change it use `kb`."""
    folder = tmp_path_factory.mktemp("suggested")
    corpus = folder / "corpus.jsonl"
    corpus.write_text("\n".join(json.dumps({"id": id, "text": t}) for id, t in texts.items()))
    base = KnowledgeBase(folder / "knowledge")
    base.load(write_obo())
    base.read(corpus)
    base.suggest()
    return base


@pytest.fixture
def kb(suggested, tmp_path):
    return KnowledgeBase(shutil.copytree(suggested.folder.root, tmp_path / "knowledge"))
