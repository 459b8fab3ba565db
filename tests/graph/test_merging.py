import polars as pl
import pytest

from kb.hierarchy import Hierarchy
from kb.schema.ontology import CATEGORIES, EDGES, EXCLUSIONS, NAMES, ROOT, TERMS
from ontogrow import InputError, KnowledgeBase, OntogrowError
from tests.graph.samples import DISEASES, ORGANS, ask, term, tree, write


@pytest.fixture
def base(tmp_path):
    return KnowledgeBase(tmp_path / "knowledge")


@pytest.fixture
def load(base, tmp_path):
    def run(options=None, **files):
        paths = [write(tmp_path / f"{name}.obo", *terms) for name, terms in files.items()]
        return base.load(*paths, **options or {}).to_dict("records")

    return run


def stored(base, table, *columns):
    return base.folder.read().table(table).select(columns or pl.all()).rows()


def test_a_term_that_two_files_mention_is_one_node_with_its_owners_name(base, load):
    borrowed = term("ORG:2", "old word for lung", "ORG:1", more='def: "Breathes." []')
    load(dis=[*DISEASES, borrowed], org=ORGANS)
    found = ask(base, "MATCH (t:Term {id: 'ORG:2'}) RETURN t.name, t.ontology, t.definition")
    assert found == [["lung", "ORG", "Breathes."]]
    assert ask(base, "MATCH (:Term {id: 'ORG:2'})-[r:IS_A]->() RETURN r.ontology") == [["ORG"]]


def test_an_edge_to_an_old_id_leads_to_the_current_term(base, load):
    older = "[Term]\nid: DIS:91\nis_obsolete: true\nreplaced_by: DIS:90\n"
    load(dis=[*DISEASES, older], ex=[term("EX:1", "wet velmar lung", "DIS:91")])
    assert ask(base, "MATCH (:Term {id: 'EX:1'})-[:IS_A]->(p) RETURN p.id") == [["DIS:3"]]
    assert base.named_query("term", id="DIS:91")["name"].tolist() == ["velmar lung"]


def test_every_live_term_is_under_the_root(base, load):
    load(
        ex=[
            *(term("EX:1", "a", "EX:2"), term("EX:2", "b", "EX:1"), term("EX:0", "c", "EX:2")),
            *(term("EX:4", "alone"), term("EX:5", "stray", "OTHER:7")),
            *(term("EX:6", "gone", more="is_obsolete: true"), term("EX:7", "orphan", "EX:6")),
        ]
    )
    edges = base.folder.read().table(EDGES)
    assert set(edges.filter(object=ROOT)["subject"]) == {"EX:1", "EX:4", "EX:7", "OTHER:7"}
    live = {id for id, obsolete in stored(base, TERMS, "id", "obsolete") if not obsolete}
    assert set(Hierarchy(edges).descendants([ROOT], reflexive=True)["descendant"]) == live


def test_loading_a_file_again_changes_nothing(base, load):
    load(dis=DISEASES)
    before = sorted(base.folder.root.rglob("*")), base.folder.read().files
    assert load(dis=DISEASES)[0]["status"] == "unchanged"
    assert (sorted(base.folder.root.rglob("*")), base.folder.read().files) == before


def test_a_newer_release_replaces_the_older_and_is_reported(base, load):
    load(old=DISEASES)
    newer = [
        *DISEASES[:1],
        term("DIS:2", "pulmonary disease", "DIS:1"),
        DISEASES[2],
        term("DIS:4", "tessin cough", more="is_obsolete: true"),
        term("DIS:6", "orrin fever", "DIS:1"),
    ]
    (report,) = load(new=newer)
    counts = [report[key] for key in ("status", "added", "removed", "obsoleted", "changed")]
    assert counts == ["replaced", 1, 1, 1, 1]
    assert ("lung disease",) not in stored(base, NAMES, "text")
    assert len(base.ontologies()) == 1


def test_an_extension_with_the_same_prefix_replaces_nothing(base, load):
    load(dis=DISEASES)
    (report,) = load(more=[term("DIS:50", "orrin fever", "DIS:2")])
    assert (report["ontology"], report["status"]) == ("DIS~2", "added")
    assert set(base.named_query("children", id="DIS:2")["id"]) == {"DIS:3", "DIS:4", "DIS:50"}
    assert base.named_query("term", id="DIS:50")["ontology"].tolist() == ["DIS"]


def test_removal_leaves_what_the_other_ontologies_assert(base, load):
    load(dis=DISEASES)
    alone = [stored(base, table) for table in (TERMS, NAMES, EDGES, CATEGORIES, EXCLUSIONS)]
    load(org=ORGANS)
    base.remove("org")
    assert [stored(base, table) for table in (TERMS, NAMES, EDGES, CATEGORIES, EXCLUSIONS)] == alone
    with pytest.raises(OntogrowError, match=r"No ontology ORG is loaded\. Loaded: DIS"):
        base.remove("ORG")
    base.remove("DIS")
    assert ask(base, "MATCH (t:Term) RETURN t.id") == [[ROOT]]


def test_one_bad_source_stores_nothing(base, tmp_path):
    (tmp_path / "bad.obo").write_bytes(b"\x00\x01\x02")
    with pytest.raises(InputError, match=r"bad\.obo"):
        base.load(write(tmp_path / "dis.obo", *DISEASES), tmp_path / "bad.obo")
    assert not base.folder.root.exists()


def test_categories_are_the_twenty_most_general_terms_with_a_hundred_descendants(base, load):
    load(ex=tree("EX", "thing", 10_000))
    assert {id for (id,) in stored(base, CATEGORIES, "id")} == {f"EX:{n}" for n in range(20)}
    load({"categories": 500}, ex=tree("EX", "thing", 10_000))
    sizes = dict(Hierarchy(base.folder.read().table(EDGES)).descendant_counts().rows())
    large = {id for id, size in sizes.items() if size >= 100} - {ROOT}
    assert {id for (id,) in stored(base, CATEGORIES, "id")} == large


def test_a_term_with_two_parents_is_no_category_and_settings_are_remembered(base, load):
    fork = term("EX:40", "fork", "EX:1", "EX:2")
    below = [term(f"EX:{n}", f"tine {n}", "EX:40") for n in range(41, 50)]
    load({"min_descendants": 9}, ex=[*tree("EX", "thing", 13), fork, *below])
    load(org=ORGANS)
    assert stored(base, CATEGORIES, "id", "parent") == [
        ("EX:0", None),
        ("EX:1", "EX:0"),
        ("EX:2", "EX:0"),
    ]


def test_categories_of_different_ontologies_exclude_each_other(base, load):
    load(dis=DISEASES[:4], org=ORGANS)
    assert stored(base, EXCLUSIONS) == [("DIS:1", "ORG:1"), ("DIS:2", "ORG:1")]


def test_the_branches_of_go_exclude_each_other(base, load):
    def branch(first, namespace):
        ids = [f"GO:{first + n}" for n in range(3)]
        more = f"namespace: {namespace}"
        return [term(id, f"{namespace} {id}", *ids[:1] * (id != ids[0]), more=more) for id in ids]

    load(go=[*branch(10, "biological_process"), *branch(20, "molecular_function")])
    assert stored(base, EXCLUSIONS) == [("GO:10", "GO:20")]


def test_ontologies_with_many_names_in_common_exclude_nothing_of_each_other(base, load):
    load(a=tree("A", "fever", 13), b=tree("B", "Fevers", 13), c=tree("C", "organ", 4))
    assert {rival for _, rival in stored(base, EXCLUSIONS)} == {"C:0"}


def test_categories_that_share_a_term_do_not_exclude_each_other(base, load):
    load(a=[*tree("A", "fever", 10), term("A:99", "both", "A:1", "B:0")], b=tree("B", "organ", 4))
    assert stored(base, EXCLUSIONS) == [("A:2", "B:0")]


def test_a_cycle_gives_a_tree_of_categories(base, load):
    ring = [term(f"EX:{n}", f"ring {n}", f"EX:{(n + 1) % 3}") for n in range(3)]
    load(ex=ring)
    parents = dict(stored(base, CATEGORIES, "id", "parent"))
    assert parents == {"EX:0": None, "EX:2": "EX:0", "EX:1": "EX:2"}


def test_two_namespaces_never_share_a_prefix(base, tmp_path):
    for host in "ab":
        (tmp_path / f"{host}.ttl").write_text(
            f"<http://{host}.example/ducts#Velmar> a <http://www.w3.org/2002/07/owl#Class> ;\n"
            f'  <http://www.w3.org/2000/01/rdf-schema#label> "duct {host}" .\n'
        )
    base.load(tmp_path / "a.ttl", tmp_path / "b.ttl")
    assert stored(base, TERMS, "id", "name")[1:] == [
        ("ducts:Velmar", "duct a"),
        ("ducts2:Velmar", "duct b"),
    ]
