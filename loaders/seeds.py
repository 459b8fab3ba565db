"""A user's tables for learning: categories with seeds, related pairs, and dictionaries."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import polars as pl

from kb.errors import InputError
from kb.schema.facts import USER_CATEGORIES, USER_EXCLUSIONS, USER_PAIRS, USER_SEEDS
from loaders.tables import heading_key, read_sheets, read_table

NAME_HEADINGS = {"name", "label", "term", "synonym", "symbol", "seed", "entry"}


@dataclass(frozen=True)
class SeedTable:
    categories: pl.DataFrame
    exclusions: pl.DataFrame
    seeds: pl.DataFrame


def category_id(name: str) -> str:
    """
    >>> category_id("Fly  gene") == category_id("ｆly gene.") == "category:fly_gene"
    True
    """
    # Two spellings of one category would become rivals.
    plain = unicodedata.normalize("NFKC", name).casefold().strip().rstrip(".")
    return "category:" + re.sub(r"\s+", "_", plain)


def read_seeds(path: Path) -> SeedTable:
    """Read the columns `category`, `seed` and `parent`. Different roots exclude each other.

    A parent needs no row of its own, and a row without a seed only places its category.
    """
    rows = read_table(
        path,
        {"category": ["categories", "class", "type"], "seed": ["seeds", "name", "term"]},
        {"parent": ["parents", "parent category"]},
    )
    names: dict[str, str] = {}
    parents: dict[str, str] = {}
    seeds = []
    for line, category, seed, parent in rows.iter_rows():
        if category is None:
            if seed or parent:
                raise InputError(path, f"{seed or parent!r} has no category", f"line {line}")
            continue
        if not (seed or parent or re.search(r"\w", category)):
            continue  # a rule or a code fence
        own = category_id(category)
        names.setdefault(own, category)
        if seed:
            seeds.append((own, seed))
        if parent:
            above = category_id(parent)
            names.setdefault(above, parent)
            if own in _lineage(above, parents):
                raise InputError(path, f"{category!r} would be its own ancestor", f"line {line}")
            if parents.setdefault(own, above) != above:
                cause = f"{category!r} has two parents, {names[parents[own]]!r} and {parent!r}"
                raise InputError(path, cause, f"line {line}")
    if not seeds:
        raise InputError(path, "the table holds no seed")
    roots = {own: _lineage(own, parents)[-1] for own in sorted(names)}
    categories = [(own, names[own], parents.get(own), root) for own, root in roots.items()]
    rivals = [(one, other) for one, other in combinations(roots, 2) if roots[one] != roots[other]]
    return SeedTable(
        pl.DataFrame(categories, USER_CATEGORIES.columns, orient="row"),
        pl.DataFrame(rivals, USER_EXCLUSIONS.columns, orient="row"),
        pl.DataFrame(sorted(set(seeds)), USER_SEEDS.columns, orient="row"),
    )


def _lineage(category: str, parents: dict[str, str]) -> list[str]:
    lineage = [category]
    while lineage[-1] in parents:
        lineage.append(parents[lineage[-1]])
    return lineage


def read_pairs(path: Path) -> pl.DataFrame:
    """Read the columns `subject`, `relation` and `object`, as in: metformin, treats, diabetes."""
    rows = read_table(path, {"subject": [], "relation": ["predicate"], "object": []})
    rows = rows.filter(pl.any_horizontal(pl.exclude("line").is_not_null()))
    for row in rows.iter_rows(named=True):
        for column in USER_PAIRS.columns:
            if row[column] is None:
                raise InputError(path, f"the {column} is missing", f"line {row['line']}")
    if rows.is_empty():
        raise InputError(path, "the table holds no pair")
    pairs = USER_PAIRS.conform(rows).with_columns(pl.col("relation").str.to_lowercase())
    return pairs.unique().sort(pl.all())


def read_dictionary(path: Path) -> pl.Series:
    """The names in a list or table: under headings such as `name`, or else in every cell."""
    names: set[str] = set()
    for sheet in read_sheets(path):
        headings = (heading_key(heading).removesuffix("s") for heading in sheet.header)
        columns = [place for place, heading in enumerate(headings) if heading in NAME_HEADINGS]
        if not columns:
            names.update(sheet.header)
        for _, cells in sheet.rows:
            names.update([cells[place] for place in columns] or cells)
    return pl.Series("name", sorted(names - {""}), pl.String)
