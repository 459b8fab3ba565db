"""Learning the instances of categories, and the relations between them."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from kb.corpus import Corpus
from kb.errors import InputError
from kb.folder import Snapshot
from kb.progress import counted, log
from kb.schema import facts as tables
from kb.schema.ontology import EDGES, NAMES
from learners.bootstrap.settings import INITIAL_SEEDS, ITERATIONS, PROMOTIONS, Settings
from ontogrow.api.base import Source
from ontogrow.api.learned import Learned, find_category
from ontogrow.api.reading import Reading

if TYPE_CHECKING:
    import pandas as pd

    from learners.bootstrap.categories import Syllabus
    from learners.bootstrap.lexicon import Learner

# How many of the seeds that are not in the text are named in the warning.
NAMED_SEEDS = 20


class Learning(Learned, Reading):
    def learn(
        self,
        *,
        seeds: Source | None = None,
        relations: Source | None = None,
        iterations: int = ITERATIONS,
        ranking: str = "pmi",
        initial: str = "ranked",
        test_category: str | None = None,
        literal: bool = False,
        initial_seeds: int = INITIAL_SEEDS,
        promotions: int = PROMOTIONS,
        without: Sequence[str] = (),
        fetch: int = 0,
    ) -> "pd.DataFrame":
        """Learn from all stored text, store what was learned, and return it as `facts` does.

        `seeds` is a table of category, seed and parent, and `relations` one of subject, relation
        and object. Each is kept for later runs until another takes its place. `ranking` (pmi,
        blrt, mblrt or none) decides which facts become seeds, and `initial` (ranked or random)
        which `initial_seeds` start a category. With a `test_category`, the others run as NELL.
        `literal` ranks exactly as BioNELL does. `promotions` bounds a category's gain in an
        iteration. `without` names parts to leave out. `fetch` first reads up to that many
        articles for each category from Europe PMC, which is sent some of the seeds.
        """
        from learners.bootstrap import report
        from learners.bootstrap.relations import Related
        from loaders.seeds import read_pairs, read_seeds
        from ontogrow.api.checkpoints import run_with_checkpoints
        from ontogrow.api.syllabus import stored_syllabus

        settings = Settings(
            iterations=iterations,
            ranking=ranking,
            initial=initial,
            literal=literal,
            initial_seeds=initial_seeds,
            promotions=promotions,
            without=tuple(without),
        )
        table = None if seeds is None else read_seeds(Path(seeds))
        pairs = None if relations is None else read_pairs(Path(relations))
        if fetch:
            self._fetch(stored_syllabus(self.folder.read(), table), fetch)
        self._stored()
        record = asdict(settings) | {"seeds": seeds, "relations": relations}
        with self._changing("learn", record | {"test_category": test_category}) as change:
            syllabus = stored_syllabus(change, table)
            if test_category is not None:
                chosen = find_category(test_category, syllabus.categories)
                settings = replace(settings, test_category=chosen)
            learner = self._learner(change, syllabus)
            loop = learner.loop(syllabus, settings)
            if seeds is not None and not loop.categories:
                raise InputError(Path(seeds), "none of its seeds occurs in the text")
            state = run_with_checkpoints(loop, change)

            corpus = Corpus(change, scheduler=self.scheduler)
            pairs = change.table(tables.USER_PAIRS) if pairs is None else pairs
            related = Related(pairs, change.scan(EDGES), change.scan(NAMES))
            for kind, rows in report.tables(corpus, learner, loop, syllabus, state, related):
                change.put(kind, rows)
            change.put(tables.USER_PAIRS, pairs)
            if table:
                change.put(tables.USER_CATEGORIES, table.categories)
                change.put(tables.USER_EXCLUSIONS, table.exclusions)
                change.put(tables.USER_SEEDS, table.seeds)
        _log_outcome(self._stored())
        return self.facts()

    def _learner(self, snapshot: Snapshot, syllabus: "Syllabus") -> "Learner":
        from learners.bootstrap.lexicon import Learner
        from learners.bootstrap.mentions import find_mentions

        corpus = self._text(snapshot)
        background = Corpus(snapshot, background=True, scheduler=self.scheduler)
        return Learner(find_mentions(corpus, background, syllabus.keys))

    def _fetch(self, syllabus: "Syllabus", limit: int) -> None:
        from learners.bootstrap.lists import search_queries

        started = self.folder.read().table(tables.FACTS).filter(iteration=0)
        queries = search_queries(syllabus.seeds, started)
        self.read(*(f"europepmc:{query}" for query in queries), limit=limit)


def _log_outcome(snapshot: Snapshot) -> None:
    absent = snapshot.scan(tables.VERDICTS).filter(verdict="not found").collect()["name"]
    if len(absent):
        more = ", ..." if len(absent) > NAMED_SEEDS else "."
        listed = ", ".join(absent.head(NAMED_SEEDS))
        log.warning(f"Seeds not found as nouns in the text ({len(absent):,}): {listed}{more}")
    facts, curve = snapshot.table(tables.FACTS), snapshot.table(tables.LEARNING_CURVE)
    if facts.is_empty():
        log.warning("No seed of any category occurs in the text, so nothing was learned.")
        return
    relations = snapshot.table(tables.FACT_RELATIONS).height
    log.info(
        "Learned %s%s for %s in %s.",
        counted(facts.filter(pl.col("iteration") > 0).height, "fact"),
        f" and {counted(relations, 'relation')}" if relations else "",
        counted(facts["category"].n_unique(), "category", "categories"),
        counted(curve["iteration"][-1], "iteration"),
    )
