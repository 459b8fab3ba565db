"""The sentences behind facts and suggestions: listing them, and erasing them with a document."""

import shutil

import polars as pl

from kb.corpus import Corpus
from kb.decisions import DecisionStore
from kb.folder import Change, Snapshot
from kb.progress import log
from kb.schema import Table
from kb.schema.facts import FACT_EVIDENCE, FACT_RELATIONS, FACTS, PATTERNS, VERDICTS
from kb.schema.suggestions import SUGGESTION_EVIDENCE, SUGGESTIONS

# The entries in which `learn` keeps the state of a run that was cut short.
CHECKPOINTS = "learning/"


def with_evidence(rows: pl.DataFrame, snapshot: Snapshot, table: Table) -> pl.DataFrame:
    """Add `evidence` to facts or suggestions: a list of their rows in `table`, best first."""
    wanted = pl.col("subject").is_in(rows["id"].drop_nulls().implode())
    evidence = snapshot.scan(table).filter(wanted).collect().group_by(id="subject")
    nested = evidence.agg(evidence=pl.struct(pl.exclude("subject")))
    return rows.join(nested, on="id", how="left", maintain_order="left")


def withdraw(change: Change, documents: pl.DataFrame) -> None:
    """Delete the evidence from some stored documents, and whatever is left with none."""
    change.erases = True
    is_cited = pl.col("document").is_in(documents["id"].implode())
    for table, claims in (
        (FACT_EVIDENCE, (FACTS, FACT_RELATIONS)),
        (SUGGESTION_EVIDENCE, (SUGGESTIONS,)),
    ):
        _delete(change, table, is_cited)
        supported = change.table(table)["subject"].implode()
        for claim in claims:
            _delete(change, claim, ~pl.col("id").is_in(supported))
    facts = change.table(FACTS)["id"].implode()
    _delete(change, FACT_RELATIONS, ~pl.all_horizontal(pl.col("subject", "object").is_in(facts)))

    # These hold phrases of the text, and do not say from which document.
    is_standing = pl.col("key").is_in(change.table(FACTS)["key"].implode())
    _delete(change, VERDICTS, ~is_standing & (pl.col("verdict") != "not found"))
    change.remove(PATTERNS.name, *change.entries(CHECKPOINTS))
    shutil.rmtree(change.root / "cache", ignore_errors=True)
    _erase_definitions(change, documents)


def _erase_definitions(change: Change, documents: pl.DataFrame) -> None:
    """A suggested definition is a verbatim sentence, and a decision may have taken it over."""
    suggestions, store = change.table(SUGGESTIONS), DecisionStore(change.root)
    decided = store.history()["definition"].drop_nulls()
    definitions = pl.concat([suggestions["definition"].drop_nulls(), decided])
    quoted: set[str] = set()
    for number in documents["shard"].unique():
        shard = Corpus(change).shard(number)
        is_gone = shard.documents["id"].is_in(documents["id"].implode())
        texts = shard.sentences["text"].filter(is_gone.gather(shard.sentences["document"]))
        quoted.update(definitions.filter(_words(definitions).is_in(_words(texts).implode())))
    if quoted:
        is_quoted = pl.col("definition").is_in(list(quoted))
        change.put(SUGGESTIONS, suggestions.with_columns(pl.when(~is_quoted).then("definition")))
    if accepted := quoted.intersection(decided):
        with store.editing() as ledger:
            ledger.erase_definitions(accepted)
        log.warning(
            "Accepted definitions that quoted these documents, now erased: %d.", len(accepted)
        )


def _words(texts: pl.Series) -> pl.Series:
    """A decision keeps its definition on one line, so white space must not count."""
    return texts.str.replace_all(r"\s+", "")


def _delete(change: Change, table: Table, condition: pl.Expr) -> None:
    rows = change.table(table)
    if (kept := rows.remove(condition)).height < rows.height:
        change.put(table, kept)
