"""A user's tables for learning: categories with seeds, related pairs, and dictionaries."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import polars as pl

from kb.errors import InputError
from kb.schema.facts import USER_CATEGORIES, USER_EXCLUSIONS, USER_PAIRS, USER_SEEDS
from loaders.files import plain_name
from loaders.tables import (
    TABLE_SUFFIXES,
    first_full_row,
    heading_key,
    one_line,
    read_sheets,
    read_table,
)

# Each two categories get a row, so seeds that stand in the wrong column would fill the memory.
MAX_CATEGORIES = 1000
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
    return "category:" + _keyword(name).replace(" ", "_")


def _keyword(name: str) -> str:
    """Two spellings of one category, or of one relation, would become rivals."""
    return one_line(unicodedata.normalize("NFKC", name).casefold()).rstrip(".")


def _is_a_rule(cells: Sequence[str | None]) -> bool:
    """Whether a row is only a line of dashes, a code fence, or the like."""
    return not any(cells[1:]) and not re.match(r"[^`]*\w", cells[0] or "")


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
        if _is_a_rule([category, seed, parent]):
            continue
        if category is None:
            raise InputError(path, f"{seed or parent!r} has no category", f"line {line}")
        own = category_id(category)
        names.setdefault(own, category)
        if len(names) > MAX_CATEGORIES:
            raise InputError(path, f"there are over {MAX_CATEGORIES:,} categories", f"line {line}")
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
    pairs = set()
    for line, *cells in rows.iter_rows():
        if _is_a_rule(cells):
            continue
        if None in cells:
            missing = rows.columns[1 + cells.index(None)]
            raise InputError(path, f"the {missing} is missing", f"line {line}")
        pairs.add((cells[0], _keyword(cells[1]), cells[2]))
    if not pairs:
        raise InputError(path, "the table holds no pair")
    return USER_PAIRS.conform(pl.DataFrame(sorted(pairs), rows.columns[1:], orient="row"))


def read_dictionary(path: Path) -> pl.Series:
    """The names in a list or table: under headings such as `name`, or else in every cell."""
    is_table = plain_name(path).suffix.lower() in TABLE_SUFFIXES
    headed: set[str] = set()
    others: set[str] = set()
    for sheet in read_sheets(path, first_full_row if is_table else _start_of_list):
        if columns := _name_columns(sheet.header):
            headed.update(row[place] for _, row in sheet.rows for place in columns)
        else:
            others.update(sheet.header, *(row for _, row in sheet.rows))
    cells = headed or others  # beside a sheet of names, another is a cover or a legend
    names = {one_line(name) for cell in cells for name in cell.split("\t")} - {""}
    if not names:
        raise InputError(path, "it holds no name")
    return pl.Series("name", sorted(names), pl.String)


def _name_columns(header: list[str]) -> list[int]:
    headings = (heading_key(heading).removesuffix("s") for heading in header)
    return [place for place, heading in enumerate(headings) if heading in NAME_HEADINGS]


def _start_of_list(top: list[list[str]]) -> int | None:
    """A separator must give a header or rows of one width. "1,2-diol" is one name."""
    position = first_full_row(top)
    if position is not None and _name_columns(top[position]):
        return position
    return 0 if len(set(map(len, top))) == 1 else None
