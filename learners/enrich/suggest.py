"""The whole job for one ontology: from the corpus to suggestions with their evidence."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from kb.corpus import Corpus
from learners.enrich import candidates, patterns
from learners.enrich.discovery import with_learned_patterns
from learners.enrich.known import Known
from learners.enrich.listing import assemble
from learners.enrich.naming import name_chances, name_features
from learners.enrich.ranking import judge, rank
from learners.enrich.usage import survey
from learners.enrich.wording import shortlist


def suggest(
    corpus: Corpus,
    counted: pl.DataFrame,
    known: Known,
    *,
    decisions: pl.DataFrame,
    proposed: Mapping[str, pl.Series],
    method: str | None = None,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Suggestions, best first, and their evidence.

    `counted` is the corpus's census, `decisions` are those about this ontology, and `proposed`
    has the keys that other methods gave, by method. With `method`, only its candidates are kept.
    """
    decisions = decisions.filter(pl.col("kind").is_in(["term", "synonym"]))
    verdicts = decisions.group_by("key").agg(accepted=(pl.col("status") != "rejected").any())
    phrases = (
        shortlist(counted, known, wanted=pl.concat([verdicts["key"], *proposed.values()]))
        .join(verdicts, on="key", how="left", maintain_order="left")
        .join(known.retired, on="key", how="left", maintain_order="left")
    )
    usage = survey(corpus, phrases["key"], known.vocabulary, _patterns_for(known))
    usage = replace(usage, links=with_learned_patterns(usage.links, phrases["term"], known))
    features = name_features(phrases, usage)
    phrases = phrases.with_columns(
        candidates.spellings(usage, known),
        candidates.methods(phrases, usage, proposed),
        chance=name_chances(phrases, usage, features),
    )
    is_proposed = pl.col("methods").list.contains(method) if method else pl.lit(True)
    phrases = phrases.with_columns(
        is_eligible=is_proposed & candidates.is_eligible(phrases, features, usage, known)
    )
    judged = judge(phrases, features, usage, known, _accepted(decisions, known))
    return assemble(corpus, phrases, rank(judged), usage, known, method)


def _patterns_for(known: Known) -> list[patterns.Pattern]:
    has_parts = known.models("part_of")
    return [p for p in (*patterns.LIU, *patterns.FURTHER) if has_parts or p.relation != "part_of"]


def _accepted(decisions: pl.DataFrame, known: Known) -> pl.DataFrame:
    is_synonym = pl.col("kind") == "synonym"
    answers = (
        decisions.filter(
            pl.col("status") == "accepted", is_synonym | (pl.col("relation") == "is_a")
        )
        .select(
            "key",
            "kind",
            term=pl.when(is_synonym).then(pl.concat_list("term")).otherwise("parents"),
        )
        .explode("term")
    )
    return answers.with_columns(term=known.numbers(answers["term"])).drop_nulls()
