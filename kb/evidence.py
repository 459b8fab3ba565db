"""Taking the sentences of removed documents out of everything that was learned from them."""

import polars as pl

from kb.corpus import Corpus
from kb.folder import Change
from kb.schema import Table
from kb.schema.facts import FACT_EVIDENCE, FACT_RELATIONS, FACTS
from kb.schema.suggestions import SUGGESTION_EVIDENCE, SUGGESTIONS


def withdraw(change: Change, documents: pl.DataFrame) -> None:
    """Delete the evidence from some stored documents, and whatever is left with none."""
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

    # A definition is a verbatim sentence too.
    suggestions, corpus = change.table(SUGGESTIONS), Corpus(change)
    redacted = suggestions
    for number in documents["shard"].unique():
        shard = corpus.shard(number)
        sentences = shard.sentences.with_columns(
            document=shard.documents["id"].gather(shard.sentences["document"])
        )
        is_quoted = pl.col("definition").is_in(sentences.filter(is_cited)["text"].implode())
        redacted = redacted.with_columns(pl.when(~is_quoted).then("definition"))
    if not redacted.equals(suggestions):
        change.put(SUGGESTIONS, redacted)


def _delete(change: Change, table: Table, condition: pl.Expr) -> None:
    rows = change.table(table)
    if (kept := rows.remove(condition)).height < rows.height:
        change.put(table, kept)
