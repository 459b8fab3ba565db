"""Learning the instances of categories."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from kb.corpus import Corpus
from kb.decisions import with_status
from kb.errors import OntogrowError
from kb.progress import log
from kb.schema import facts as tables
from kb.schema.ontology import CATEGORIES
from ontogrow.api.base import Base, Source

if TYPE_CHECKING:
    import pandas as pd


class Learning(Base):
    def learn(
        self,
        *,
        seeds: Source | None = None,
        iterations: int = 10,
        ranking: str = "pmi",
        initial: str = "ranked",
    ) -> "pd.DataFrame":
        """Learn the instances of every category, store them and return them as `facts` does."""
        from learners.bootstrap import evidence, report
        from learners.bootstrap.lexicon import Learner
        from learners.bootstrap.mentions import find_mentions
        from learners.bootstrap.settings import Settings
        from loaders.seeds import read_seeds
        from ontogrow.api.syllabus import stored_syllabus

        settings = Settings(iterations, ranking, initial)
        table = read_seeds(Path(seeds)) if seeds else None
        self._stored()
        with self._changing("learn", asdict(settings)) as change:
            if table:
                change.put(tables.USER_CATEGORIES, table.categories)
                change.put(tables.USER_EXCLUSIONS, table.exclusions)
                change.put(tables.USER_SEEDS, table.seeds)
            corpus = Corpus(change, scheduler=self.scheduler)
            if not corpus:
                raise OntogrowError("There is no text to learn from. Add some with `read`.")
            syllabus = stored_syllabus(change)
            background = Corpus(change, background=True, scheduler=self.scheduler)
            learner = Learner(find_mentions(corpus, background, syllabus.keys))
            loop = learner.loop(syllabus, settings)
            if not loop.categories:
                log.warning("No seed occurs in the text, so nothing was learned.")
                return self.facts()
            *_, state = loop.run()
            facts, places = report.facts_and_places(learner, loop, syllabus, state)
            change.put(tables.FACTS, facts)
            change.put(tables.FACT_EVIDENCE, evidence.quoted(places, corpus))
            change.put(tables.PATTERNS, report.patterns(learner, state))
            change.put(tables.SEED_TERMS, report.seed_terms(syllabus, facts))
            change.put(tables.LEARNING_CURVE, state.curve)
        log.info(f"Learned {(facts['iteration'] > 0).sum():,} facts.")
        return self.facts()

    def facts(self) -> "pd.DataFrame":
        """The stored facts, best first, each with its evidence."""
        return self._facts().to_pandas()

    def _facts(self) -> pl.DataFrame:
        snapshot = self._stored()
        evidence = snapshot.table(tables.FACT_EVIDENCE).group_by(id="subject")
        rows = with_status(snapshot.table(tables.FACTS), snapshot)
        names = pl.concat([snapshot.table(CATEGORIES), snapshot.table(tables.USER_CATEGORIES)])
        return (
            rows.filter(pl.col("status") != "rejected")
            .with_columns(
                pl.col("category").replace(names["id"], names["name"]), category_id="category"
            )
            .join(
                evidence.agg(evidence=pl.struct(pl.exclude("subject"))), "id", maintain_order="left"
            )
        )
