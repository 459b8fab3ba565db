"""An ontology's own names decide how far each of its categories is trusted."""

import json
import random
from itertools import product

import pytest

from ontogrow import KnowledgeBase

STEMS = ["".join(parts) for parts in product("bdfgklmnprstvz", "aeiou", ["lm", "rd", "nt"])]
random.Random(0).shuffle(STEMS)
RASHES = [f"{stem}oderma" for stem in STEMS[:70]]
COUGHS = [f"{stem}opnea" for stem in STEMS[70:140]]
TOOLS = [f"{stem}oscope" for stem in STEMS[140:170]]
# Nothing but their documents ties these together, and tools are in those too.
RARITIES = ["quillow", "zebbix", "uxtane", "yarrith", "ophwick", "eskrune"]
LISTED = {"rash": RASHES[:60], "cough": COUGHS[:60], "rarity": RARITIES}
SENTENCES = ["We studied {} last year.", "The report on {} was long.", "Few knew of {} then."]


@pytest.fixture(scope="module")
def facts(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("yardstick"), random.Random(0)
    stanzas = []
    for kind, names in LISTED.items():
        stanzas.append(f"[Term]\nid: EX:{kind}\nname: {kind}\n")
        stanzas += [f"[Term]\nid: EX:{name}\nname: {name}\nis_a: EX:{kind}\n" for name in names]
    stanzas[-1] += 'synonym: "FACE" EXACT []\n'
    (folder / "ex.obo").write_text("\n".join(stanzas))
    topics = [RASHES, COUGHS, [*RARITIES, *TOOLS, "the face"]] * 100
    texts = (
        " ".join(chance.choice(SENTENCES).format(name) for name in chance.sample(names, 5) * 2)
        for names in topics
    )
    (folder / "text.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    kb = KnowledgeBase(folder / "knowledge")
    kb.load(folder / "ex.obo", min_descendants=5)
    kb.read(folder / "text.jsonl")
    return kb.learn()


def names(facts, category):
    return set(facts[facts["category"] == category]["name"])


def test_members_that_the_ontology_lacks_are_learned(facts):
    assert names(facts, "rash") == set(RASHES)
    assert names(facts, "cough") == set(COUGHS)


def test_a_shared_topic_makes_no_member_and_an_acronym_no_seed(facts):
    assert names(facts, "rarity") == set(RARITIES)
