"""The learning loop, over phrases for categories and over pairs for relations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from kb.workers import spread
from learners.bootstrap.categories import Category
from learners.bootstrap.exclusion import settle
from learners.bootstrap.integrator import Integrator
from learners.bootstrap.lessons import NO_ITEMS, Items, Lesson
from learners.bootstrap.patterns import Patterns
from learners.bootstrap.ranking import Ranker, cutoff
from learners.bootstrap.settings import Settings
from learners.bootstrap.state import BELIEFS, IS_FACT, RULES, State, items_by_category

PROMOTE, RETRACT = 0.5, 0.25  # confidences
TEACH = 0.75
# How many learned seeds teach at once. Together they weigh as much as the given ones.
MAX_TEACHERS = 300
NEAR_MISSES = 200
# A category rests once an iteration adds less than this share to it.
LEAST_GAIN = 0.01


@dataclass(frozen=True)
class Loop:
    categories: Sequence[Category]
    integrator: Integrator
    patterns: Patterns
    ranker: Ranker | None
    settings: Settings

    def run(self, state: State | None = None) -> Iterator[State]:
        """The state at the start, or the one to resume from, and after each iteration."""
        state = state or self._start()
        yield state
        while state.iteration < self.settings.iterations and (active := self._active(state)):
            seeds = items_by_category(state.beliefs.filter("is_seed"))
            results = list(spread(partial(self._step, state, seeds), active))
            is_resting = ~pl.col("category").is_in([category.id for category in active])
            beliefs = pl.concat([state.beliefs.filter(is_resting), *(b for b, _ in results)])
            rules = pl.concat([state.rules.filter(is_resting), *(r for _, r in results)])
            state = state.followed_by(settle(beliefs, rules, self.categories, self.patterns), rules)
            yield state

    def _active(self, state: State) -> list[Category]:
        latest = state.curve.filter(pl.col("iteration") == state.iteration, pl.col("seeds") > 0)
        growing = latest.filter(pl.col("promoted") > LEAST_GAIN * pl.col("facts"))["category"]
        return [category for category in self.categories if category.id in growing]

    def _with_descendants(self, seeds: Mapping[str, Items]) -> dict[str, Items]:
        gathered: dict[str, Items] = {}
        for category in self.categories:
            for name in (category.id, *category.lineage):
                own = seeds.get(category.id, NO_ITEMS)
                gathered[name] = np.union1d(gathered.get(name, NO_ITEMS), own)
        return gathered

    def _ranked(
        self, rows: pl.DataFrame, category: Category, seeds: Mapping[str, Items]
    ) -> pl.DataFrame:
        if not self.ranker:
            return rows.with_columns(pmi=0.0, rank=np.inf)
        settings = self.settings.of(category.id)
        pmi, rank = self.ranker.rank(rows["item"].to_numpy(), category, seeds, settings)
        return rows.with_columns(pmi=pmi, rank=rank)

    def _start(self) -> State:
        potential = self._with_descendants({c.id: c.potential for c in self.categories})
        parts = [BELIEFS.empty()]
        for category in self.categories:
            settings = self.settings.of(category.id)
            items = np.random.default_rng(0).permutation(
                np.union1d(category.potential, category.confirmed)
            )
            rows = self._ranked(pl.DataFrame({"item": items}), category, potential)
            if settings.initial == "ranked":
                rows = rows.sort("rank", descending=True, maintain_order=True)
            is_chosen = pl.int_range(pl.len()) < settings.initial_seeds
            rows = rows.filter(is_chosen | pl.col("item").is_in(category.confirmed))
            rows = rows.with_columns(
                category=pl.lit(category.id),
                status=pl.lit("given"),
                iteration=0,
                confidence=1.0,
                methods=[],
                is_seed=True,
                rival=None,
            )
            parts.append(BELIEFS.conform(rows))
        beliefs = settle(pl.concat(parts), RULES.empty(), self.categories, self.patterns)
        return State.empty().followed_by(beliefs, RULES.empty())

    def _step(
        self, state: State, seeds: Mapping[str, Items], category: Category
    ) -> tuple[pl.DataFrame, pl.DataFrame]:
        """One category's beliefs and patterns after the next iteration, its rivals aside."""
        own = state.beliefs.filter(category=category.id)
        is_given = pl.col("status") == "given"
        teachers = own.filter("is_seed").sort(~is_given, -pl.col("confidence"), "item")
        given = teachers.filter(is_given)["item"].to_numpy()
        learned = teachers.filter(~is_given)["item"].to_numpy()[:MAX_TEACHERS]
        weights = np.ones(len(given) + len(learned), np.float32)
        weights[len(given) :] = min(1, len(given) / max(len(learned), 1))
        others = [seeds.get(other, NO_ITEMS) for other in category.excluded | category.siblings]
        negatives = np.setdiff1d(
            np.concatenate([category.struck, category.elsewhere, *others]), teachers["item"]
        )
        taught = np.concatenate([given, learned])
        opinion = self.integrator.judge(taught, weights, given, negatives)

        count = min(own.height + self.settings.promotions + NEAR_MISSES, self.integrator.size)
        best = np.argpartition(-opinion.confidence, count - 1)[:count]
        items = np.union1d(best, own.filter(IS_FACT | (pl.col("status") == "retracted"))["item"])
        proposers = (
            pl.when(pl.Series(scores[items] > 0)).then(pl.lit(name))
            for name, scores in opinion.scores.items()
        )
        rows = (
            pl.DataFrame({"item": items, "confidence": opinion.confidence[items]})
            .with_columns(methods=pl.concat_list(proposers).list.drop_nulls())
            .join(own.select("item", "status", "iteration", "rival"), on="item", how="left")
            .sort(-pl.col("confidence"), "item")
        )
        rows = self._promoted(rows, category, state.iteration + 1)
        rows = self._ranked(rows, category, self._with_descendants(seeds))
        ranks_well = pl.col("rank") > cutoff(self.settings.of(category.id))
        may_teach = (pl.col("status") == "promoted") & ranks_well & (pl.col("confidence") >= TEACH)
        rows = rows.with_columns(category=pl.lit(category.id), is_seed=is_given | may_teach)

        found, precision = self.patterns.promoted(Lesson(taught, weights, negatives, NO_ITEMS))
        rules = (
            pl.DataFrame({"pattern": found, "precision": precision})
            .with_columns(category=pl.lit(category.id))
            .join(
                state.rules.drop("precision"),
                ["category", "pattern"],
                "left",
                maintain_order="left",
            )
            .with_columns(pl.col("iteration").fill_null(state.iteration + 1))
        )
        return BELIEFS.conform(rows), RULES.conform(rules)

    def _promoted(self, rows: pl.DataFrame, category: Category, iteration: int) -> pl.DataFrame:
        """The rows, which come best first, with their new status."""
        status, confidence, item = pl.col("status"), pl.col("confidence"), pl.col("item")
        was_fact = IS_FACT.fill_null(False)
        needed = min(2, len(self.integrator.extractors))
        is_barred = item.is_in(np.concatenate([category.struck, category.elsewhere]))
        is_supported = (confidence >= PROMOTE) & (pl.col("methods").list.len() >= needed)
        is_waiting = is_supported & ~was_fact & ~is_barred
        # A lexicon at most doubles, so that early steps are small. The blocked use up no place.
        places = min(self.settings.promotions, max(10, rows.filter(was_fact).height))
        is_new = is_waiting & ((is_waiting & status.ne_missing("blocked")).cum_sum() <= places)
        has_fallen = (status == "promoted") & (confidence < RETRACT)
        return rows.with_columns(
            status=pl.when(has_fallen & self.settings.uses("retraction"))
            .then(pl.lit("retracted"))
            .when(was_fact)
            .then(status)
            .when(is_new)
            .then(pl.lit("promoted"))
            .when(is_barred)
            .then(pl.lit("blocked"))
            .when(status == "retracted")
            .then(status)
            .otherwise(pl.lit("held back")),
            iteration=pl.when(is_new).then(iteration).otherwise("iteration"),
            rival=None,
        )
