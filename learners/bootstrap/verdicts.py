"""In words, why each name was promoted, held back or blocked."""

import polars as pl

from kb.schema.facts import VERDICTS
from learners.bootstrap.categories import Syllabus
from learners.bootstrap.loop import SUPPORT, Loop
from learners.bootstrap.mentions import Mentions
from learners.bootstrap.ranking import cutoff
from learners.bootstrap.state import IS_FACT, IS_GIVEN, PROMOTE, RETRACT, TEACH, State

WORTH_EXPLAINING = 0.1  # confidence


def verdicts(mentions: Mentions, loop: Loop, syllabus: Syllabus, state: State) -> pl.DataFrame:
    """Of the names that the loop considered, then of the user's seeds that it left aside."""
    # In a small corpus, the runners-up reach far down.
    rows = state.beliefs.filter(
        pl.col("iteration").is_not_null() | (pl.col("confidence") >= WORTH_EXPLAINING)
    )
    names = syllabus.categories
    cutoffs = {category.id: cutoff(loop.settings.of(category.id)) for category in loop.categories}
    rulings = syllabus.rulings.group_by("category", "key").agg(pl.all("accepted"))
    rows = rows.with_columns(
        *mentions.phrases[rows["item"]].select("key", name="text"),
        pl.col("rival").replace(names["id"], names["name"]),
        cutoff=pl.col("category").replace_strict(cutoffs, return_dtype=pl.Float64),
    ).join(rulings, on=["category", "key"], how="left", maintain_order="left")
    support = min(SUPPORT, len(loop.integrator.extractors))
    judged = rows.with_columns(verdict="status", reason=_reason(support))

    unused = syllabus.seeds.filter(pl.col("term").is_null()).unique(
        ["category", "key"], keep="first"
    )
    unused = unused.join(judged, on=["category", "key"], how="anti").sort("category", "key")
    occurs = mentions.numbers(unused["key"]).is_not_null()
    unused = unused.with_columns(
        verdict=pl.when(occurs).then(pl.lit("held back")).otherwise(pl.lit("not found")),
        reason=pl.when(occurs)
        .then(pl.lit("A potential seed, but not one of those chosen to start the category."))
        .otherwise(pl.lit("A seed that is in no noun phrase of the text.")),
        confidence=None,
    )
    return pl.concat([VERDICTS.conform(judged), VERDICTS.conform(unused)])


def _reason(support: int) -> pl.Expr:
    status, confidence, methods = pl.col("status"), pl.col("confidence"), pl.col("methods")
    has_rival, rank = pl.col("rival").is_not_null(), pl.col("rank")
    proposers = methods.list.join(", ").replace("", "no extractor")
    role = _first(
        (has_rival, pl.format("It has a second sense, as {}, so it seeds nothing.", "rival")),
        (IS_GIVEN, pl.lit("It is a seed.")),
        (pl.col("is_seed"), pl.format("With the rank {}, it became a seed.", rank.round(2))),
        (
            rank <= pl.col("cutoff"),
            pl.format("Its rank, {}, is not above {}: it is no seed.", rank.round(2), "cutoff"),
        ),
        (pl.lit(True), pl.lit(f"It is no seed, because a seed needs a confidence of {TEACH}.")),
    )
    return _first(
        (IS_GIVEN & pl.col("accepted"), pl.format("A curator accepted it. {}", role)),
        (IS_GIVEN, pl.format("It was given to start the category. {}", role)),
        (IS_FACT, pl.format("Promoted in iteration {}, on {}. {}", "iteration", proposers, role)),
        (
            status == "retracted",
            pl.format(
                f"Promoted in iteration {{}}, but its confidence then fell below {RETRACT}.",
                "iteration",
            ),
        ),
        (has_rival, pl.format("The excluded category {} has more claim to it.", "rival")),
        (~pl.col("accepted"), pl.lit("A curator struck it out.")),
        (status == "blocked", pl.lit("An ontology or a seeds table places it elsewhere.")),
        (
            pl.col("is_off_topic"),
            pl.lit("It is like the seeds, but its documents are those of a rival category."),
        ),
        (confidence < PROMOTE, pl.lit(f"Its confidence is below {PROMOTE}.")),
        (
            methods.list.len() < support,
            pl.format(f"Proposed by {{}}; a fact needs {support} extractors.", proposers),
        ),
        (pl.lit(True), pl.lit("Learning ended before its turn; more iterations may promote it.")),
    )


def _first(*cases: tuple[pl.Expr, pl.Expr]) -> pl.Expr:
    return pl.coalesce(pl.when(condition).then(text) for condition, text in cases)
