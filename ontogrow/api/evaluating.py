"""Measuring Liu's three methods: by their settings, and by what a curator makes of a sample."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from kb.atomic import replacing
from kb.decisions import DecisionStore
from kb.errors import OntogrowError
from kb.folder import Change, Snapshot
from kb.loaded import chosen_ontologies
from kb.progress import log
from kb.schema.ontology import EDGES, NAMES, TERMS
from kb.schema.samples import SAMPLE
from kb.schema.suggestions import SAMPLED, SUGGESTION_EVIDENCE, SUGGESTIONS
from ontogrow.api.base import Source
from ontogrow.api.suggesting import Suggesting

if TYPE_CHECKING:
    import pandas as pd

    from learners.enrich.known import Known

TUNABLE = ("church", "lin")


class Evaluating(Suggesting):
    def tune(
        self,
        *,
        ontology: str | None = None,
        method: str | None = None,
        later: Source | None = None,
        pictures: Source | None = None,
    ) -> "pd.DataFrame":
        """Find the best settings for `church`, `lin` or both, without labels.

        A row for each window or set of relations, each method's best first: its best threshold
        on one half of the documents, and its precision and recall on the other. `later` is a
        later release to take the reference from. `pictures` is a folder for the curves.
        """
        from learners.evaluation import tuning

        if method not in (None, *TUNABLE):
            raise OntogrowError(f"The method to tune is church or lin, not {method!r}.")
        snapshot = self._stored()
        self._text(snapshot)
        anchors = _known(snapshot, ontology).anchors
        reference = None if later is None else _names_of_release(later, snapshot.root / "downloads")
        if pictures is not None:
            Path(pictures).mkdir(parents=True, exist_ok=True)
        first, second = (
            tuning.Trial.of(
                tuning.Half(snapshot, half, scheduler=self.scheduler), anchors, reference
            )
            for half in (0, 1)
        )
        reports = []
        for name in [method] if method else TUNABLE:
            (curves, _), (checks, chance) = first.curves(name), second.curves(name)
            reports.append(tuning.report(curves, checks).with_columns(by_chance=chance))
            if curves.is_empty():
                log.warning("The corpus is too small for %s to pair any phrases.", name)
            elif pictures is not None:
                with replacing(path := Path(pictures) / f"{name}.png") as draft:
                    draft.write_bytes(tuning.picture(curves, chance))
                log.info("The curves of %s are in %s.", name, path)
        return pl.concat(reports).to_pandas()

    def pattern_frequencies(self) -> "pd.DataFrame":
        """For each of Liu's patterns, the sentences and the unique sentences that hold it."""
        from learners.enrich.patterns import frequencies

        return frequencies(self._text(self._stored())).to_pandas()

    def draw_sample(
        self,
        *,
        ontology: str | None = None,
        sentences: int = 50,
        pairs: int = 100,
        window: int | None = None,
        relations: str | None = None,
        church_threshold: float | None = None,
        lin_threshold: float | None = None,
        seed: int = 0,
    ) -> "pd.DataFrame":
        """Add a random sample of what Liu's methods extract to the end of the review queue.

        It takes so many `sentences` of each pattern, and so many `pairs` of Church's and of Lin's
        method, and replaces the ontology's earlier sample. Returns its suggestions.
        """
        from learners.enrich.church import church
        from learners.enrich.lin import lin
        from learners.evaluation import drawing, proposals

        if min(sentences, pairs, seed) < 0:
            raise OntogrowError("The sizes and the seed of a sample cannot be negative.")
        settings = {
            "church": _given(window=window, threshold=church_threshold),
            "lin": _given(relations=relations, threshold=lin_threshold),
        }
        self._stored()
        sizes = {"sentences": sentences, "pairs": pairs, "seed": seed}
        with self._changing(
            "evaluate sample", {"ontology": ontology, **sizes, **settings}
        ) as change:
            corpus, known = self._text(change), _known(change, ontology)
            parts = [drawing.of_patterns(corpus, sentences, seed)]
            for name, method in (("church", church), ("lin", lin)) if pairs else ():
                found = method(corpus, known.anchors, **settings[name])
                parts.append(drawing.of_pairs(corpus, found, name, pairs, seed))
            drawn = pl.concat(parts, how="diagonal_relaxed")
            if drawn.is_empty():
                raise OntogrowError("The corpus is too small to draw a sample from. Read more.")
            sample, suggestions, evidence = proposals.propose(drawn, known, corpus)
            others = change.table(SAMPLE).filter(pl.col("ontology") != known.prefix)
            change.put(SAMPLE, pl.concat([others, sample]))
            _enqueue(change, known.prefix, suggestions, evidence)
        log.info("The sample has %d pairs, and %d suggestions.", sample.height, suggestions.height)
        return suggestions.to_pandas()

    def yields(self, *, ontology: str | None = None) -> "pd.DataFrame":
        """Liu's CSR, CAR, RSR, RAR, ECY and ERY, from the decisions on the sample so far."""
        from learners.evaluation.yields import yields

        snapshot = self._stored()
        sample = snapshot.table(SAMPLE)
        if ontology or sample["ontology"].n_unique() > 1:
            sample = sample.filter(ontology=_one_ontology(snapshot, ontology))
        if sample.is_empty():
            raise OntogrowError("There is no sample. Draw one with `evaluate sample`.")
        # As they were made: the sample holds the ids of the release that it was drawn for.
        return yields(sample, DecisionStore(snapshot.root).standing()).to_pandas()

    def acceptance(self) -> "pd.DataFrame":
        """For each method, how many of its suggestions were accepted and rejected, and the rate."""
        from learners.evaluation.yields import acceptance

        return acceptance(DecisionStore(self._stored().root).standing()).to_pandas()


def _given(**settings: Any) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _one_ontology(snapshot: Snapshot, asked: str | None) -> str:
    fitting = chosen_ontologies(snapshot, asked)
    if len(fitting) > 1:
        raise OntogrowError(f"Name one of {', '.join(fitting)} with --ontology.")
    return fitting[0]


def _known(snapshot: Snapshot, asked: str | None) -> "Known":
    from learners.enrich.known import Known

    tables = (snapshot.table(table) for table in (TERMS, NAMES, EDGES))
    known = Known.of(_one_ontology(snapshot, asked), *tables)
    if not known:
        raise OntogrowError(f"{known.prefix} has no named terms.")
    return known


def _names_of_release(source: Source, downloads: Path) -> pl.Series:
    from learners.enrich.known import Known
    from loaders.downloads import locate
    from loaders.ontologies import read_ontology

    return Known.alone(read_ontology(locate(str(source), downloads))).anchors


def _enqueue(change: Change, ontology: str, sampled: pl.DataFrame, evidence: pl.DataFrame) -> None:
    """A suggestion that the queue has already keeps its place, and is marked as sampled."""
    methods = pl.col("methods")
    unmarked = methods.list.filter(pl.element() != SAMPLED)
    is_ours, is_drawn = pl.col("ontology") == ontology, pl.col("id").is_in(sampled["id"].implode())
    queue = (
        change.table(SUGGESTIONS)
        .filter(~is_ours | methods.ne_missing([SAMPLED]))
        .with_columns(
            methods=pl.when(is_drawn)
            .then(pl.concat_list(unmarked, pl.lit(SAMPLED)))
            .when(is_ours)
            .then(unmarked)
            .otherwise(methods)
        )
    )
    change.put(
        SUGGESTIONS,
        pl.concat([queue, sampled.join(queue, on="id", how="anti", maintain_order="left")]),
    )
    is_queued = pl.col("subject").is_in(queue["id"].implode())
    kept = change.table(SUGGESTION_EVIDENCE).filter(is_queued)
    change.put(SUGGESTION_EVIDENCE, pl.concat([kept, evidence.filter(~is_queued)]))
