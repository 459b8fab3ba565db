"""Measuring a learned lexicon against the user's dictionary."""

import json
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from kb.atomic import replacing
from kb.errors import OntogrowError
from kb.schema import RUNS
from learners.bootstrap.settings import SYSTEMS, Settings
from ontogrow.api.base import Source
from ontogrow.api.learned import all_categories, find_category
from ontogrow.api.learning import Learning

if TYPE_CHECKING:
    import pandas as pd


class Lexicons(Learning):
    def evaluate_lexicon(
        self,
        dictionary: Source,
        *,
        category: str,
        systems: Sequence[str] = (),
        match_case: bool = False,
        size: int | None = None,
        by_iteration: bool = False,
        pictures: Source | None = None,
    ) -> "pd.DataFrame":
        """Count the category's learned names that are in a dictionary; given seeds earn nothing.

        Without `systems`, the stored facts are scored. Each of BioNELL's systems that is named
        (or "all") is run on this category, with the other settings of the last `learn`; nothing
        is stored. Lexicons are also cut to `size`, by default the smallest one's. `by_iteration`
        returns the running totals instead, and `pictures` is a folder for the curves.
        """
        from learners.evaluation import lexicons
        from loaders.seeds import read_dictionary

        names = read_dictionary(Path(dictionary))
        chosen = find_category(category, all_categories(self._stored()))
        found = self._compared(chosen, systems) if systems else {"stored": self._facts(chosen)}
        judged = {
            system: lexicons.judged(facts, names, match_case=match_case)
            for system, facts in found.items()
        }
        if not any(map(len, judged.values())):
            raise OntogrowError(f"Nothing was learned for {category!r}. Has `learn` run?")
        curves = lexicons.by_iteration(judged)
        if pictures is not None:
            _draw(Path(pictures), category, curves, lexicons.by_size(judged))
        return (curves if by_iteration else lexicons.summary(judged, size)).to_pandas()

    def _compared(self, category: str, systems: Sequence[str]) -> dict[str, pl.DataFrame]:
        from learners.bootstrap.report import facts_and_places
        from ontogrow.api.syllabus import stored_syllabus

        snapshot = self._stored()
        runs = snapshot.table(RUNS).filter(command="learn")["settings"]
        recorded = json.loads(runs[-1]) if len(runs) else {}
        last = Settings(
            **{f.name: recorded[f.name] for f in fields(Settings) if f.name in recorded}
        )
        last = replace(last, test_category=category)
        settings = {
            name: last.as_system(name) for name in (SYSTEMS if "all" in systems else systems)
        }
        syllabus = stored_syllabus(snapshot)
        learner, found = self._learner(snapshot, syllabus), {}
        for system, own in settings.items():
            loop = learner.loop(syllabus, own)
            *_, state = loop.run()
            facts, _ = facts_and_places(learner, loop, syllabus, state)
            found[system] = facts.filter(category=category)
        return found


def _draw(folder: Path, category: str, curves: pl.DataFrame, sizes: pl.DataFrame) -> None:
    from learners.evaluation.pictures import draw_curves

    folder.mkdir(parents=True, exist_ok=True)
    pictures = [(curves, "iteration", y) for y in ("precision", "correct", "incorrect")]
    for points, x, y in [*pictures, (sizes, "size", "precision")]:
        with replacing(folder / f"{y}-by-{x}.png") as draft:
            draft.write_bytes(draw_curves(points, x=x, y=y, by="system", title=category))
