"""Each expected value is worked out by hand, or by a library that the code does not use for it."""

from math import log

import numpy as np
import polars as pl
import pytest
from scipy.stats import chi2_contingency
from sklearn.linear_model import LogisticRegression

from kb.schema.corpus import Block, Document
from learners.bootstrap import lessons, measures
from learners.bootstrap.categories import Category
from learners.bootstrap.integrator import Integrator
from learners.bootstrap.lessons import Lesson
from learners.bootstrap.lists import Lists, search_queries, wrappers
from learners.bootstrap.loop import Loop
from learners.bootstrap.patterns import Patterns
from learners.bootstrap.rivals import Rivals
from learners.bootstrap.settings import Settings
from learners.evaluation import lexicons
from learners.matrices import Matrix, matrix
from learners.phrases import occurrences
from loaders.text import parse


def lesson(seeds, negatives=(), unknown=()):
    items = (np.array(group, np.int64) for group in (negatives, unknown))
    return Lesson(np.array(seeds), np.ones(len(seeds), np.float32), *items)


def test_blrt():
    # In 3 of 4 documents of D_c and 4 of 16 of D, so the pooled share is 7/20.
    apart = 3 * log(3 / 4) + log(1 / 4) + 4 * log(1 / 4) + 12 * log(3 / 4)
    pooled = 7 * log(7 / 20) + 13 * log(13 / 20)
    g_test = chi2_contingency([[3, 1], [4, 12]], correction=False, lambda_="log-likelihood")
    assert measures.blrt(3, 4, 4, 16) == pytest.approx(2 * (apart - pooled))
    assert measures.blrt(3, 4, 4, 16) == pytest.approx(g_test.statistic)


def test_mblrt_is_zero_for_a_name_that_avoids_the_category():
    assert measures.blrt(0, 4, 12, 16) > 5
    assert measures.mblrt([0, 3], 4, [12, 4], 16).tolist() == [0, measures.blrt(3, 4, 4, 16)]


@pytest.mark.parametrize(
    ("ranks", "expected"), [([0.8], 0.8), ([0.8, 0.2], 0.5), ([0.8, 0.2, 0.6], 0.6)]
)
def test_the_combined_rank(ranks, expected):
    assert measures.combined([np.array([rank]) for rank in ranks]) == pytest.approx([expected])


def test_a_vote_is_scikit_learns_regression_on_its_share_of_the_examples():
    features = np.random.default_rng(0).normal(size=(90, 4)).astype(np.float32) / 4
    features[:30] += 0.2
    rows = np.flatnonzero(np.arange(90) % 3 != 0)
    weights = lessons.SEED_WEIGHT * np.where(rows < 30, 1 / 20, lessons.ODDS_AGAINST / 40)
    model = LogisticRegression().fit(features[rows], rows < 30, weights)
    expected = model.decision_function(features) + log(lessons.ODDS_AGAINST)
    votes = lessons.classify(features, lesson(range(30), unknown=range(30, 90)))
    assert votes[:, 0] == pytest.approx(expected, abs=0.3)


def patterns_of(holds, size):
    cells = [(item, pattern) for pattern, items in enumerate(holds) for item in items]
    items, columns = np.array(cells).T
    slots = matrix(range(len(cells)), columns, (len(cells), len(holds)))
    return Patterns(slots, items, size, pl.Series)


def test_a_pattern_needs_two_seeds_few_negatives_and_some_precision():
    patterns = patterns_of([[0, 1, 2], [0, 3], [0, 1, 8, 9], range(100)], 100)
    promoted, precision = patterns.promoted(np.array([0, 1]), np.array([8, 9]))
    assert (promoted.tolist(), precision.tolist()) == ([0], pytest.approx([2 / 3]))


def test_the_walk_over_lists():
    members = {1: [0, 1, 2, 3, 4, 5], 2: [0, 1, 2, 3, 4, 6, 7, 8], 3: [0, 9]}
    rows = [(phrase, 0, wrapper) for wrapper, phrases in members.items() for phrase in phrases]
    lists = Lists(pl.DataFrame(rows, ["phrase", "document", "wrapper"], orient="row"), 10)
    # The first vote goes without seed 0. Two walkers enter each long list, and none the short.
    visits = np.expm1(lists(lesson([0, 1, 2]))[:, 0])
    assert visits[[3, 5, 6, 9]] == pytest.approx([2 / 6 + 2 / 8, 2 / 6, 2 / 8, 0])


def test_wrappers_in_prose_and_in_list_items():
    prose = "We gave aspirin, heparin (twice) and insulin to the nurses."
    items = ["Drug 1: codeine (oral)", "Drug 2: morphine (oral)"]
    text = "\n".join([prose, *items])
    blocks = [Block(text.index(item), text.index(item) + len(item), "item") for item in items]
    shard = parse([Document("d", "", text, (Block(0, len(prose), "prose"), *blocks))])
    found = occurrences(shard)
    groups = found.group_by(wrappers(shard, found).alias("wrapper")).agg("key").drop_nulls()
    assert ["aspirin", "heparin", "insulin"] in groups["key"].to_list()
    assert ["codeine", "morphine"] in groups["key"].to_list()


def test_near_misses_from_other_documents_are_held_back():
    # Items 0-19 share documents with the marker 999, and their look-alikes 20-79 do not.
    counts = np.zeros((5000, 160), np.float32)
    counts[np.arange(160), np.arange(160)] = 1
    counts[999, :20] = counts[999, 140:] = 10
    counts[998, :] = 1
    likeness = (np.arange(5000) < 100).astype(np.float32)
    penalties = Rivals(Matrix(counts)).penalties(np.arange(10), likeness)
    assert penalties[10:20].min() > penalties[20:80].max() + 5


@pytest.mark.parametrize(("without", "status"), [((), "retracted"), (("retraction",), "promoted")])
def test_a_fact_is_retracted_when_later_seeds_speak_against_it(without, status):
    def extractor(taught):
        scores = np.full((400, 3), -20, np.float32)
        scores[:3], scores[3:6] = 5, 10
        scores[6] = 5 if len(taught.seeds) == 3 else -20
        return scores

    integrator = Integrator({"only": extractor}, np.zeros(400, np.float32))
    settings = Settings(without=without)
    loop = Loop([Category("c", np.arange(3))], integrator, patterns_of([[0]], 400), None, settings)
    *_, state = loop.run()
    assert state.beliefs.filter(item=6)["status"].item() == status


def test_of_two_excluded_categories_the_surer_takes_a_name():
    def extractor(taught):
        scores = np.full((400, 3), -20, np.float32)
        scores[taught.seeds] = 5
        scores[9] = 9 if 0 in taught.seeds else 6
        return scores

    one = Category("one", np.arange(3), excluded=frozenset({"other"}))
    other = Category("other", np.arange(3, 6), excluded=frozenset({"one"}))
    integrator = Integrator({"only": extractor}, np.zeros(400, np.float32))
    *_, state = Loop([one, other], integrator, patterns_of([[0]], 400), None, Settings()).run()
    assert state.beliefs.filter(item=9)["category", "status", "rival"].rows() == [
        ("one", "promoted", None),
        ("other", "blocked", "one"),
    ]


def test_searches_ask_for_two_seeds_and_hold_no_stray_quote():
    names = ["a", "b", "c", 'd" OR "e']
    seeds = pl.DataFrame({"category": "x", "name": names, "key": names})
    started = pl.DataFrame({"category": "x", "key": ["c"], "confidence": 0.9})
    assert search_queries(seeds, started) == ['("c" AND "a") OR ("a" AND "b")']


def test_scoring_a_lexicon():
    facts = pl.DataFrame({"name": ["seed", "Wg", "HH", "tea", "ci"], "iteration": [0, 1, 1, 2, 2]})
    dictionary = pl.Series(["seed", "wg", "hh", "ci"])
    judged = {
        "loose": lexicons.judged(facts, dictionary, match_case=False),
        "strict": lexicons.judged(facts.head(3), dictionary, match_case=True),
    }
    assert lexicons.summary(judged).rows() == [
        ("loose", 4, 3, 0.75, 2, 2, 1.0),
        ("strict", 2, 1, 0.5, 2, 1, 0.5),
    ]
    assert lexicons.by_iteration(judged).rows()[:2] == [
        ("loose", 1, 2, 0, 1),
        ("loose", 2, 3, 1, 0.75),
    ]
