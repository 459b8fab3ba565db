"""The learning loop: over phrases for categories, and over pairs of them for relations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from kb.workers import spread
from learners.bootstrap.categories import Category
from learners.bootstrap.exclusion import Referee
from learners.bootstrap.integrator import Integrator, Opinion
from learners.bootstrap.lessons import NO_ITEMS, Items
from learners.bootstrap.patterns import Patterns
from learners.bootstrap.ranking import Ranker, cutoff
from learners.bootstrap.settings import Settings
from learners.bootstrap.state import (
    BELIEFS,
    IS_FACT,
    IS_GIVEN,
    PROMOTE,
    RETRACT,
    RULES,
    TEACH,
    State,
    items_by_category,
)

# A fact needs this many extractors to propose it.
SUPPORT = 2
# The extractors train on this many learned seeds; they at most double in an iteration. More
# than this only pull a category towards its largest cluster.
MAX_TEACHERS = 100
# Training starts again once there is this share more to train on.
LEAST_NEW_TEACHERS = 0.15
# The best names that were not promoted are remembered, so that they can be explained.
RUNNERS_UP = 300
# A category rests once an iteration adds no more than this share to it.
LEAST_GAIN = 0.02

Seeds = Mapping[str, Items]


@dataclass(frozen=True)
class Loop:
    categories: Sequence[Category]
    integrator: Integrator
    patterns: Patterns
    ranker: Ranker | None
    settings: Settings
    _opinions: dict[str, tuple[list[bytes], Opinion]] = field(default_factory=dict)

    def run(self, state: State | None = None) -> Iterator[State]:
        """The state at the start, or the one to resume from, and after each iteration."""
        state = state or self._start()
        yield state
        while state.iteration < self.settings.iterations and (growing := self._growing(state)):
            seeds = items_by_category(state.beliefs.filter("is_seed"))
            teachers = state.beliefs.select("category", "item", "teaches").drop_nulls()
            step = partial(self._step, state, teachers, self._with_descendants(seeds))
            # The threads share out the categories; more of them inside each would only compete.
            with threadpool_limits(1):
                beliefs, rules = zip(*spread(step, growing), strict=True)
            rests = ~pl.col("category").is_in([category.id for category in growing])
            state = self._settled(
                state,
                pl.concat([state.beliefs.filter(rests), *beliefs]),
                pl.concat([state.rules.filter(rests), *rules]),
            )
            yield state

    @cached_property
    def _referee(self) -> Referee:
        return Referee(self.categories, self.patterns)

    def _settled(self, state: State, beliefs: pl.DataFrame, rules: pl.DataFrame) -> State:
        return state.followed_by(self._referee.settle(beliefs, rules, state.iteration + 1), rules)

    def _growing(self, state: State) -> list[Category]:
        latest = state.curve.filter(iteration=state.iteration)
        gaining = set(latest.filter(pl.col("promoted") > LEAST_GAIN * pl.col("facts"))["category"])
        seeded = set(state.beliefs.filter(IS_GIVEN, "is_seed")["category"])
        return [category for category in self.categories if category.id in gaining & seeded]

    def _with_descendants(self, seeds: Seeds) -> Seeds:
        gathered: dict[str, list[Items]] = {}
        for category in self.categories:
            for name in (category.id, *category.lineage):
                gathered.setdefault(name, []).append(seeds.get(category.id, NO_ITEMS))
        return {name: np.unique(np.concatenate(parts)) for name, parts in gathered.items()}

    def _ranked(
        self, rows: pl.DataFrame, category: Category, families: Seeds, *, is_start: bool = False
    ) -> pl.DataFrame:
        if not self.ranker:
            return rows.with_columns(pmi=0.0, rank=np.inf)
        settings = self.settings.of(category.id)
        pmi, rank = self.ranker.rank(
            rows["item"].to_numpy(), category, families, settings, is_start=is_start
        )
        return rows.with_columns(pmi=pmi, rank=rank)

    def _start(self) -> State:
        families = self._with_descendants({c.id: c.potential for c in self.categories})
        parts = [BELIEFS.empty()]
        for category in self.categories:
            items = np.union1d(category.potential, category.confirmed)
            rows = pl.DataFrame({"item": np.random.default_rng(0).permutation(items)})
            rows = self._ranked(rows, category, families, is_start=True)
            if self.settings.of(category.id).initial == "ranked":
                rows = rows.sort("rank", descending=True, maintain_order=True)
            is_chosen = pl.int_range(pl.len()) < self.settings.initial_seeds
            rows = rows.filter(is_chosen | pl.col("item").is_in(category.confirmed)).with_columns(
                category=pl.lit(category.id),
                status=pl.lit("given"),
                iteration=0,
                confidence=1.0,
                methods=[],
                is_seed=True,
                teaches=0,
                is_off_topic=False,
                rival=None,
            )
            parts.append(BELIEFS.conform(rows))
        return self._settled(State.empty(), pl.concat(parts), RULES.empty())

    def _step(
        self, state: State, teachers: pl.DataFrame, families: Seeds, category: Category
    ) -> tuple[pl.DataFrame, pl.DataFrame]:
        """One category's beliefs and patterns after the next iteration, before any clash."""
        iteration = state.iteration + 1
        own = state.beliefs.filter(category=category.id)
        given, learned, negatives, _ = examples = self._examples(own, teachers, category)
        rows = self._considered(own, self._opinion(category, *examples))
        rows = self._ranked(self._promoted(rows, category, iteration), category, families)
        rows = self._seeded(rows, category, iteration).with_columns(category=pl.lit(category.id))

        patterns, precision = self.patterns.promoted(np.concatenate([given, learned]), negatives)
        earlier = state.rules.filter(category=category.id).select("pattern", "iteration")
        rules = (
            pl.DataFrame({"pattern": patterns, "precision": precision})
            .join(earlier, on="pattern", how="left", maintain_order="left")
            .with_columns(pl.col("iteration").fill_null(iteration), category=pl.lit(category.id))
        )
        return BELIEFS.conform(rows), RULES.conform(rules)

    def _examples(
        self, own: pl.DataFrame, teachers: pl.DataFrame, category: Category
    ) -> tuple[Items, Items, Items, Items]:
        """What `Integrator.judge` takes: given and learned seeds, negatives and kin."""
        ours = own.drop_nulls("teaches").sort("item")
        # The others' seeds are renewed together with the category's own, and not otherwise.
        theirs = teachers.filter(pl.col("teaches") <= ours["teaches"].max())

        def against(known: Items, others: frozenset[str]) -> Items:
            seeds = theirs.filter(pl.col("category").is_in(list(others)))["item"]
            return np.setdiff1d(np.union1d(known, seeds), np.union1d(ours["item"], category.listed))

        return (
            ours.filter(IS_GIVEN)["item"].to_numpy(),
            ours.filter(~IS_GIVEN)["item"].to_numpy(),
            against(category.foreign, category.excluded),
            against(category.kin, category.siblings),
        )

    def _opinion(self, category: Category, *examples: Items) -> Opinion:
        """Training is the slow step, and the same examples give the same opinion."""
        identity = [items.tobytes() for items in examples]
        if self._opinions.get(category.id, [None])[0] != identity:
            self._opinions[category.id] = identity, self.integrator.judge(category, *examples)
        return self._opinions[category.id][1]

    def _seeded(self, rows: pl.DataFrame, category: Category, iteration: int) -> pl.DataFrame:
        """Rank-and-Learn; and of the new seeds, the surest join those that are trained on."""
        settings = self.settings.of(category.id)
        is_promoted, teaches = pl.col("status") == "promoted", pl.col("teaches")
        is_sure = (pl.col("confidence") >= TEACH) | settings.literal | (settings.ranking == "none")
        stays = IS_FACT & teaches.is_not_null()
        is_seed = IS_GIVEN | stays | is_promoted & is_sure & (pl.col("rank") > cutoff(settings))
        room = pl.min_horizontal(stays.sum(), MAX_TEACHERS - (stays & is_promoted).sum().cast(int))
        is_new = is_seed & is_promoted & ~stays
        # Where an ontology lists enough of the facts, no unlisted one need be trusted.
        is_listed = is_new & pl.col("item").is_in(category.listed)
        is_new = pl.when(len(category.listed) > MAX_TEACHERS).then(is_listed).otherwise(is_new)
        joins = is_new & ((is_new.cum_sum() <= room) | settings.literal)
        joins &= (joins.sum() >= LEAST_NEW_TEACHERS * stays.sum()) | settings.literal
        return rows.with_columns(
            is_seed=is_seed, teaches=pl.when(stays).then(teaches).when(joins).then(iteration)
        )

    def _considered(self, own: pl.DataFrame, opinion: Opinion) -> pl.DataFrame:
        """The category's past facts and its likeliest other items, best first."""
        past = own.filter(pl.col("iteration").is_not_null())
        count = past.height + self.settings.promotions + RUNNERS_UP
        items = np.union1d(past["item"], opinion.best(count))
        proposers = (
            pl.when(pl.Series(is_proposed[items])).then(pl.lit(name))
            for name, is_proposed in opinion.proposed.items()
        )
        columns = {"confidence": opinion.confidence, "is_off_topic": opinion.is_off_topic}
        return (
            pl.DataFrame(
                {"item": items} | {name: values[items] for name, values in columns.items()}
            )
            .with_columns(methods=pl.concat_list(proposers).list.drop_nulls())
            .join(
                own.select("item", "status", "iteration", "teaches", "rival"), on="item", how="left"
            )
            .sort(-pl.col("confidence"), "item")
        )

    def _promoted(self, rows: pl.DataFrame, category: Category, iteration: int) -> pl.DataFrame:
        status, confidence = pl.col("status"), pl.col("confidence")
        was_fact, is_barred = IS_FACT.fill_null(False), pl.col("item").is_in(category.barred)
        is_supported = pl.col("methods").list.len() >= min(SUPPORT, len(self.integrator.extractors))
        is_waiting = is_supported & (confidence >= PROMOTE) & ~was_fact & ~is_barred
        # What a rival has blocked before may try again, but takes up no place.
        turn = (is_waiting & status.ne_missing("blocked")).cum_sum()
        is_new = is_waiting & (turn <= self.settings.promotions)
        # A name with two senses scores low for both.
        has_fallen = (status == "promoted") & (confidence < RETRACT) & pl.col("rival").is_null()
        return rows.with_columns(
            status=pl.when(has_fallen & self.settings.uses("retraction"))
            .then(pl.lit("retracted"))
            .when(is_new)
            .then(pl.lit("promoted"))
            .when(was_fact | (status == "retracted"))
            .then(status)
            .when(is_barred)
            .then(pl.lit("blocked"))
            .otherwise(pl.lit("held back")),
            iteration=pl.when(is_new).then(iteration).otherwise("iteration"),
            rival=None,
        )
