import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from kb.hierarchy import Hierarchy

TERM = st.sampled_from("abcdefghij")
LINKS = st.lists(st.tuples(TERM, TERM), max_size=16)


def hierarchy(links):
    edges = pl.DataFrame(links, schema={"subject": str, "object": str}, orient="row")
    return Hierarchy(edges.with_columns(relation=pl.lit("is_a")))


def distances_up(links, term):
    found, queue = {term: 0}, [term]
    for child in queue:
        for subject, parent in links:
            if subject == child and parent not in found:
                found[parent] = found[child] + 1
                queue.append(parent)
    del found[term]
    return found


@given(LINKS)
def test_answers_agree_with_a_plain_search(links):
    tree = hierarchy(links)
    pairs = {(a, b, far) for a in tree.ids for b, far in distances_up(links, a).items()}
    assert set(tree.ancestors([*tree.ids, "unknown"]).rows()) == pairs
    assert set(tree.descendants(tree.ids).rows()) == {(b, a, far) for a, b, far in pairs}
    assert dict(tree.descendant_counts().rows()) == {
        term: sum(above == term for _, above, _ in pairs) for term in tree.ids
    }


@given(LINKS)
def test_every_term_has_a_top_and_no_top_is_under_another(links):
    tree = hierarchy(links)
    tops = set(tree.tops())
    for term, depth in tree.depths().rows():
        above = distances_up(links, term)
        assert depth == min(far for top, far in (above | {term: 0}).items() if top in tops)
        assert term not in tops or not tops & set(above)


def test_among_and_reflexive():
    tree = hierarchy([("c", "b"), ("b", "a")])
    rows = tree.ancestors(["c"], among=["a", "c"], reflexive=True).rows()
    assert rows == [("c", "c", 0), ("c", "a", 2)]
