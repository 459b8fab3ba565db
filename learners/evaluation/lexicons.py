"""Scoring learned lexicons against a dictionary."""

import polars as pl

from kb.names import name_keys


def judged(facts: pl.DataFrame, dictionary: pl.Series, *, match_case: bool) -> pl.DataFrame:
    """The facts that were learned and not given, with `is_correct`.

    With `match_case` a name must be spelled as in the dictionary, but for its first letter.
    """
    fold = _first_letter_folded if match_case else name_keys
    learned = facts.filter(pl.col("iteration") > 0)
    return learned.with_columns(is_correct=fold(learned["name"]).is_in(fold(dictionary).implode()))


def _first_letter_folded(names: pl.Series) -> pl.Series:
    return names.str.head(1).str.to_lowercase() + names.str.slice(1)


def summary(lexicons: dict[str, pl.DataFrame], size: int | None = None) -> pl.DataFrame:
    """Each judged lexicon as a whole, and cut to its best `size`: by default the smallest's."""
    size = size or min((rows.height for rows in lexicons.values() if rows.height), default=0)
    counts = [
        (system, rows.height, rows["is_correct"].sum(), size, rows["is_correct"].head(size).sum())
        for system, rows in lexicons.items()
    ]
    names = ["system", "learned", "correct", "cut", "correct_in_cut"]
    return pl.DataFrame(counts, names, orient="row").select(
        *names[:3],
        (pl.col("correct") / pl.col("learned")).fill_nan(None).alias("precision"),
        *names[3:],
        precision_in_cut=(pl.col("correct_in_cut") / pl.col("cut")).fill_nan(None),
    )


def by_iteration(lexicons: dict[str, pl.DataFrame]) -> pl.DataFrame:
    """The running totals of the facts that stood at the end, by the iteration that made them."""
    is_correct = pl.col("is_correct")
    return (
        _stacked(lexicons)
        .group_by("system", "iteration")
        .agg(correct=is_correct.sum(), incorrect=(~is_correct).sum())
        .sort("system", "iteration")
        .with_columns(pl.col("correct", "incorrect").cum_sum().over("system"))
        .with_columns(precision=pl.col("correct") / (pl.col("correct") + pl.col("incorrect")))
    )


def by_size(lexicons: dict[str, pl.DataFrame]) -> pl.DataFrame:
    """The precision of each lexicon when it is cut to each size."""
    size = pl.int_range(1, pl.len() + 1)
    precision = pl.col("is_correct").cum_sum() / size
    return _stacked(lexicons).select(
        "system", size=size.over("system"), precision=precision.over("system")
    )


def _stacked(lexicons: dict[str, pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(
        rows.select("iteration", "is_correct", system=pl.lit(system))
        for system, rows in lexicons.items()
    )
