"""Suggesting terms, synonyms and edges."""

from typing import TYPE_CHECKING, Any

import polars as pl

from kb.corpus import Corpus
from kb.decisions import against_release, standing_facts, with_status
from kb.errors import InputError, OntogrowError
from kb.evidence import with_evidence
from kb.folder import Change, Snapshot
from kb.loaded import chosen_ontologies
from kb.progress import log
from kb.schema.decisions import DECISIONS
from kb.schema.ontology import EDGES, EXCLUSIONS, NAMES, TERMS
from kb.schema.suggestions import KINDS, METHODS, SAMPLED, SUGGESTION_EVIDENCE, SUGGESTIONS
from ontogrow.api.base import Base, Source

if TYPE_CHECKING:
    import pandas as pd

    from learners.enrich.known import Known

# The settings that a method takes.
SETTINGS = {"church": ("window", "threshold"), "lin": ("relations", "threshold")}


class Suggesting(Base):
    def suggest(
        self,
        *,
        ontology: str | None = None,
        method: str | None = None,
        window: int | None = None,
        relations: str | None = None,
        threshold: float | None = None,
    ) -> "pd.DataFrame":
        """Find what the ontologies are missing, store it, and return it as `suggestions` does.

        Pending suggestions are replaced; decided ones stay, and the models learn from them.
        `ontology` is the prefix of the one to work on. `method` keeps only the candidates of one
        method: `window` is a setting of "church", `relations` of "lin" and `threshold` of both.
        """
        from learners.enrich.census import census
        from learners.enrich.known import Known
        from learners.enrich.neighbours import checked
        from learners.enrich.suggest import suggest

        method = method and method.lower()
        settings = _settings(method, window=window, relations=relations, threshold=threshold)
        self._stored()
        command = {"ontology": ontology, "method": method, **settings}
        with self._changing("suggest", command) as change:
            prefixes, corpus = chosen_ontologies(change, ontology), self._text(change)
            counted, decisions = census(corpus), against_release(change)
            terms, names, edges = map(change.table, (TERMS, NAMES, EDGES))
            for prefix in prefixes:
                known = Known.of(prefix, terms, names, edges, used=counted["key"])
                rows, evidence = suggest(
                    corpus,
                    counted,
                    known,
                    decisions=decisions.filter(ontology=prefix),
                    proposed=_proposed(change, corpus, known, method, settings),
                    method=method,
                )
                rows = checked(rows, terms, names, edges, change.table(EXCLUSIONS))
                _replace(change, prefix, rows, evidence, decided=decisions["id"])
                counts = (rows.filter(kind=kind).height for kind in KINDS)
                log.info("Suggested for %s: terms %d, synonyms %d, edges %d.", prefix, *counts)
        return self.suggestions(ontology=ontology)

    def suggestions(
        self, *, ontology: str | None = None, kind: str | None = None, status: str | None = None
    ) -> "pd.DataFrame":
        """The stored suggestions, best first, each with its status and its evidence.

        `kind` is term, synonym or edge; `status` is pending, accepted, rejected or released.
        """
        return self._suggestions(ontology, kind, status).to_pandas()

    def evaluate_history(self, old: Source, new: Source) -> "pd.DataFrame":
        """Suggest for the release `old` from the stored text, and score that by the release `new`.

        Nothing is stored, and neither the loaded ontologies nor the decisions play a part.
        """
        from learners.enrich.census import census
        from learners.enrich.history import replay
        from learners.enrich.known import Known
        from learners.enrich.suggest import suggest
        from loaders.downloads import locate
        from loaders.ontologies import read_ontology

        corpus, cache = self._text(self._stored()), self.folder.root / "downloads"
        releases = [read_ontology(locate(str(source), cache)) for source in (old, new)]
        if not releases[0].terms["id"].is_in(releases[1].terms["id"].implode()).any():
            raise InputError(str(new), f"it has no term of {old}, so it is not a later release")
        counted = census(corpus)
        before, after = Known.alone(releases[0], used=counted["key"]), Known.alone(releases[1])
        rows, _ = suggest(corpus, counted, before, decisions=DECISIONS.empty(), proposed={})
        return replay(rows, before, after).to_pandas()

    def _suggestions(
        self, ontology: str | None = None, kind: str | None = None, status: str | None = None
    ) -> pl.DataFrame:
        snapshot = self._stored()
        rows = with_status(snapshot.table(SUGGESTIONS), snapshot)
        if ontology:
            rows = rows.filter(pl.col("ontology").is_in(chosen_ontologies(snapshot, ontology)))
        if kind:
            rows = rows.filter(kind=_one_of("kind", kind, KINDS))
        if status:
            statuses = ("pending", "accepted", "rejected", "released")
            rows = rows.filter(status=_one_of("status", status, statuses))
        ends = pl.concat([rows["target"], rows["object"]]).implode()
        labels = (
            snapshot.scan(TERMS).filter(pl.col("id").is_in(ends)).select("id", "name").collect()
        )
        rows = rows.with_columns(
            pl.col("target", "object")
            .replace_strict(labels["id"], labels["name"], default=None, return_dtype=pl.String)
            .name.suffix("_name")
        ).with_columns(to=pl.coalesce("object_name", "target_name"))
        return with_evidence(rows, snapshot, SUGGESTION_EVIDENCE)


def _one_of(what: str, given: str, allowed: tuple[str, ...]) -> str:
    if given.lower() not in allowed:
        raise OntogrowError(f"There is no {what} {given!r}. Choose from {', '.join(allowed)}.")
    return given.lower()


def _settings(method: str | None, **options: object) -> dict[str, Any]:
    if method:
        _one_of("method", method, METHODS)
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        if name not in SETTINGS.get(method or "", ()):
            owners = " or ".join(owner for owner, names in SETTINGS.items() if name in names)
            raise OntogrowError(f"The {name} setting goes with the method {owners}.")
    return given


def _proposed(
    snapshot: Snapshot, corpus: Corpus, known: "Known", method: str | None, settings: dict[str, Any]
) -> dict[str, pl.Series]:
    """The keys that the methods outside the ranking put forward."""
    from learners.enrich.church import church
    from learners.enrich.lin import lin

    facts = standing_facts(snapshot).filter(pl.col("category").is_in(known.terms["id"].implode()))
    proposed = {"facts": facts["key"]}
    if method in SETTINGS:
        pair_up: Any = church if method == "church" else lin
        proposed[method] = pair_up(corpus, known.anchors, **settings)["key"]
    return proposed


def _replace(
    change: Change, prefix: str, rows: pl.DataFrame, evidence: pl.DataFrame, *, decided: pl.Series
) -> None:
    """Store one ontology's new suggestions. Of its old ones, the decided and the sampled stay."""
    stays = pl.col("id").is_in(decided.implode()) | pl.col("methods").list.contains(SAMPLED)
    kept = (
        change.table(SUGGESTIONS)
        .filter(stays | (pl.col("ontology") != prefix))
        .join(rows, on="id", how="anti", maintain_order="left")
    )
    quotes = [
        table.filter(pl.col("subject").is_in(subjects["id"].implode()))
        for table, subjects in (
            (change.table(SUGGESTION_EVIDENCE), kept),
            (SUGGESTION_EVIDENCE.conform(evidence), rows),
        )
    ]
    both = pl.concat([kept, SUGGESTIONS.conform(rows)])
    change.put(SUGGESTIONS, both.sort("score", "id", descending=[True, False]))
    change.put(SUGGESTION_EVIDENCE, pl.concat(quotes))
