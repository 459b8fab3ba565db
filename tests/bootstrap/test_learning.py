import json

import pytest

from kb.errors import OntogrowError
from learners.bootstrap.loop import Loop
from learners.bootstrap.settings import EXTRACTORS


def names(facts, category):
    return set(facts[(facts.category == category) & ~facts.is_ambiguous].name)


def listing(knowledge):
    return knowledge.facts().drop(columns=["methods", "evidence"]).to_dict("records")


def test_ten_seeds_find_most_of_a_category_and_nothing_else(learned, world):
    facts = learned.facts()
    for category, members in (("drug", world.drugs), ("disease", world.diseases)):
        assert names(facts, category) <= set(members)
        assert len(names(facts, category)) >= 20
    assert facts.confidence.is_monotonic_decreasing
    assert set(facts[facts.iteration == 0].name) == {*world.drugs[:10], *world.diseases[:10]}


def test_evidence_is_verbatim_and_holds_the_name(learned, world):
    for fact in learned.facts().itertuples():
        assert len(fact.evidence)
        for quote in fact.evidence:
            assert quote["sentence"] in world.texts[quote["document"]]
            assert quote["sentence"][quote["start"] : quote["end"]] == fact.name


def test_the_graph_holds_instances_patterns_and_settings(learned):
    count = "MATCH (i:Instance)-[:INSTANCE_OF]->(:Term {name: 'drug'}) RETURN count(i) AS n"
    assert learned.query(count).n[0] == len(learned.facts(category="Drug"))
    patterns = learned.query(
        "MATCH (p:Pattern)-[:PREDICTS]->(t:Term) RETURN p.text AS p, t.name AS t"
    )
    assert ("treated with _", "drug") in set(zip(patterns.p, patterns.t, strict=True))
    runs = learned.query("MATCH (r:Run {command: 'learn'}) RETURN r.settings AS settings")
    assert json.loads(runs.settings[0])["ranking"] == "pmi"


def test_a_name_with_evidence_for_two_excluded_categories_has_two_senses(learned):
    senses = learned.facts().query("name == 'zorvan'")
    assert set(senses.category) == {"drug", "disease"}
    assert senses.is_ambiguous.all() and not senses.is_seed.any()
    assert "second sense" in learned.explain("Zorvan").reason[0]


def test_a_seed_given_for_two_excluded_categories_seeds_neither(fresh, world, tmp_path):
    seeds = tmp_path / "seeds.csv"
    seeds.write_text(f"{world.seeds.read_text()}\ndisease,{world.drugs[0]}")
    facts = fresh.learn(seeds=seeds, iterations=1)
    assert facts[facts.name == world.drugs[0]].is_seed.tolist() == [False, False]


def test_the_same_input_gives_the_same_result_and_reports_absent_seeds(
    fresh, learned, world, caplog
):
    fresh.learn(seeds=world.seeds)
    assert listing(fresh) == listing(learned)
    assert "Seeds not found as nouns in the text (1): absentitis." in caplog.text


def test_learning_stops_when_nothing_is_gained(fresh, world, caplog):
    caplog.set_level("INFO")
    facts = fresh.learn(seeds=world.seeds, iterations=500)
    assert f"in {facts.iteration.max() + 1} iterations" in caplog.text


def test_an_interrupted_run_resumes(fresh, learned, world, monkeypatch, caplog):
    caplog.set_level("INFO")
    learned.learn(promotions=4)
    run = Loop.run

    def interrupted(self, state):
        for reached in run(self, state):
            yield reached
            if reached.iteration == 2:
                raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Loop, "run", interrupted)
        fresh.learn(seeds=world.seeds, promotions=4)
    assert fresh.facts().empty
    fresh.learn(seeds=world.seeds, promotions=4)
    assert "Resuming after iteration 2." in caplog.text
    assert listing(fresh) == listing(learned)


def test_added_documents_are_learned_from_with_the_stored_seeds(learned, tmp_path):
    text = "Patients were treated with quillomycin for a week. The daily dose of quillomycin was "
    (tmp_path / "new.txt").write_text(text + "doubled. We prescribed quillomycin at discharge.")
    learned.read(tmp_path / "new.txt")
    assert "quillomycin" in names(learned.learn(), "drug")


def test_a_curators_rulings_are_respected(learned):
    struck, confirmed = learned.facts(category="drug").query("iteration > 0").iloc[:2].itertuples()
    learned.reject([struck.id])
    learned.accept([confirmed.id])
    assert learned.explain(struck.name).reason[0] == "A curator struck it out."
    facts = learned.learn().set_index("name")
    assert struck.name not in facts.index
    assert facts.loc[confirmed.name, ["iteration", "is_seed"]].tolist() == [0, True]
    assert learned.explain(struck.name).reason[0] == "A curator struck it out."


def test_explain_covers_promoted_absent_and_unseen_names(learned):
    name = learned.facts().query("iteration == 1").name.iloc[0]
    assert learned.explain(name).reason[0].startswith("Promoted in iteration 1, on patterns")
    assert learned.explain("absentitis").verdict.tolist() == ["not found"]
    assert learned.explain("teapot").verdict.tolist() == ["not proposed"]


@pytest.mark.parametrize("kept", ["patterns", "morphology", "distribution"])
def test_an_extractor_works_alone(fresh, world, kept):
    without = [name for name in EXTRACTORS if name != kept]
    drugs = names(fresh.learn(seeds=world.seeds, without=without, iterations=1), "drug")
    assert len(drugs & set(world.drugs[10:])) >= 8
    assert not drugs & set(world.diseases)


def test_the_literal_rule_makes_no_seeds_where_no_document_names_the_category(fresh, world):
    facts = fresh.learn(seeds=world.seeds, literal=True, test_category="drug")
    facts = facts.query("iteration > 0 and not is_ambiguous")
    # The other category runs as NELL, where every fact is a seed.
    assert set(zip(facts.category, facts.is_seed, strict=True)) == {
        ("drug", False),
        ("disease", True),
    }


def test_background_documents_lower_the_rank_and_give_no_evidence(learned, world, tmp_path):
    name = world.drugs[0]
    before = learned.facts().set_index("name").pmi[name]
    (tmp_path / "news.txt").write_text(f"The {name} was on sale. " * 50)
    learned.read(tmp_path / "news.txt", background=True)
    fact = learned.learn().set_index("name").loc[name]
    assert fact.pmi < before / 2
    assert all(quote["document"] in world.texts for quote in fact.evidence)


def test_an_ontology_gives_categories_and_keeps_what_it_places_elsewhere(fresh, world, tmp_path):
    terms = [("thing", None), ("remedy", 0), ("ailment", 0)]
    terms += [(name, 1) for name in world.drugs[:10]] + [(name, 2) for name in world.diseases[:10]]
    terms.append((world.drugs[29], 2))
    stanzas = (
        f"[Term]\nid: EX:{number}\nname: {name}\n"
        + ("" if parent is None else f"is_a: EX:{parent}\n")
        for number, (name, parent) in enumerate(terms)
    )
    (tmp_path / "ex.obo").write_text("\n".join(stanzas))
    fresh.load(tmp_path / "ex.obo")
    remedies = names(fresh.learn(), "remedy")
    assert len(remedies & set(world.drugs[10:])) >= 8
    assert not remedies & {world.drugs[29], *world.diseases}
    assert fresh.query("MATCH (t:Term) WHERE t.is_seed RETURN count(t) AS n").n[0] == 21


@pytest.mark.parametrize("seeded_by", ["pairs", "categories"])
def test_relations_are_learned_between_facts(learned, world, tmp_path, seeded_by):
    cured = list(zip(world.drugs[:15], world.diseases[:15], strict=True))
    rows = cured[:6] if seeded_by == "pairs" else [("drug", "disease")]
    lines = [f"{subject}\tcures\t{other}" for subject, other in rows]
    (tmp_path / "pairs.tsv").write_text("\n".join(["subject\trelation\tobject", *lines]))
    learned.learn(relations=tmp_path / "pairs.tsv")
    relations = learned.relations()
    found = set(zip(relations.subject, relations.object, strict=True))
    assert set(cured[:10]) <= found <= set(cured)
    assert "cures" in relations.evidence[0][0]["sentence"]
    in_graph = (
        "MATCH (:Instance)-[r:RELATED_TO {relation: 'cures'}]->(:Instance) RETURN count(r) AS n"
    )
    assert learned.query(in_graph).n[0] == len(found)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ranking": "best"}, "no ranking 'best'"),
        ({"without": EXTRACTORS}, "at least one"),
        ({"test_category": "fruit"}, "no category 'fruit'"),
    ],
)
def test_wrong_settings_are_refused(learned, options, message):
    with pytest.raises(OntogrowError, match=message):
        learned.learn(**options)


def test_seeds_that_never_occur_change_nothing(learned, tmp_path):
    before = listing(learned)
    (tmp_path / "none.csv").write_text("category,seed\nfruit,quince")
    with pytest.raises(OntogrowError, match="none of its seeds occurs"):
        learned.learn(seeds=tmp_path / "none.csv")
    assert listing(learned) == before


@pytest.mark.parametrize("text", ["{}.", "It is so.", "We gave {} and a cake."])
def test_a_text_too_small_to_learn_from_does_no_harm(learned, world, tmp_path, text):
    learned.unread(*world.texts)
    (tmp_path / "note.txt").write_text(text.format(world.drugs[0]))
    learned.read(tmp_path / "note.txt")
    assert set(learned.learn().name.str.lower()) <= {world.drugs[0]}


def test_the_commands(cli, learned, world, tmp_path):
    fact = json.loads(cli("facts", "--format", "jsonl").stdout.splitlines()[0])
    assert {"category", "name", "confidence", "is_seed", "iteration", "evidence"} <= set(fact)
    (tmp_path / "drugs.txt").write_text("\n".join(world.drugs))
    arguments = ["lexicon", "drugs.txt", "--category", "drug", "--system", "all"]
    rows = map(json.loads, cli("evaluate", *arguments, "--format", "jsonl").stdout.splitlines())
    precision = {row["system"]: row["precision"] for row in rows}
    assert len(precision) == 5 and precision["BioNELL"] > 0.9
    assert len(list((tmp_path / "curves").glob("*.png"))) == 4


def test_fetching_reads_a_search_for_each_categorys_seeds(learned, world, monkeypatch):
    searches = []
    monkeypatch.setattr(learned, "read", lambda *sources, limit: searches.append((sources, limit)))
    learned.learn(fetch=7, iterations=0)
    [((diseases, drugs), limit)] = searches
    assert limit == 7 and diseases.startswith('europepmc:("')
    assert {name for name in world.drugs if name in drugs} == set(world.drugs[:10])
