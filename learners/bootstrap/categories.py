"""The categories to learn, each with what is known about it before any text is read."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from kb.hierarchy import Hierarchy
from learners.bootstrap.lessons import NO_ITEMS, Items
from learners.bootstrap.mentions import Mentions


@dataclass(frozen=True)
class Category:
    id: str
    potential: Items  # its potential seeds
    lineage: tuple[str, ...] = ()  # the ids of its ancestors, nearest first
    excluded: frozenset[str] = frozenset()  # no name is promoted both here and there
    siblings: frozenset[str] = frozenset()  # they may share names, but mostly do not
    confirmed: Items = field(default_factory=NO_ITEMS.copy)  # by a curator, and always seeds
    listed: Items = field(default_factory=NO_ITEMS.copy)  # below it, in its ontology
    family: Items = field(default_factory=NO_ITEMS.copy)  # anywhere in its ontology
    # Struck out by a curator, or a potential seed of an excluded category.
    foreign: Items = field(default_factory=NO_ITEMS.copy)

    @cached_property
    def kin(self) -> Items:
        """What its ontology places outside it."""
        return np.setdiff1d(self.family, np.union1d(self.listed, self.confirmed))

    @cached_property
    def barred(self) -> Items:
        """What is never promoted."""
        return np.union1d(self.kin, self.foreign)


@dataclass(frozen=True)
class Syllabus:
    """The ontologies' categories and the user's, as tables of name keys."""

    categories: pl.DataFrame  # id, name, parent, mutex_group
    exclusions: pl.DataFrame  # category, rival
    titles: pl.DataFrame  # category, key: its own name and synonyms
    seeds: pl.DataFrame  # category, name, key, term: the potential seeds; a user's have no term
    homes: pl.DataFrame  # category, ontology
    known: pl.DataFrame  # ontology, key: the names of all its terms
    rulings: pl.DataFrame  # category, key, accepted

    @property
    def keys(self) -> pl.Series:
        """The names to look for in the text."""
        return pl.concat([self.titles["key"], self.seeds["key"], self.rulings["key"]]).unique()

    @property
    def words(self) -> pl.DataFrame:
        """Rows of category and key: each word in the name of one of the user's categories."""
        own = self.titles.join(self.homes, on="category", how="anti")
        return own.with_columns(pl.col("key").str.split(" ")).explode("key")

    @cached_property
    def lineages(self) -> dict[str, tuple[str, ...]]:
        parents = dict(self.categories.select("id", "parent").iter_rows())

        def above(category: str) -> tuple[str, ...]:
            return (parent, *above(parent)) if (parent := parents[category]) else ()

        return {category: above(category) for category in parents}

    def numbered(self, mentions: Mentions) -> list[Category]:
        """The categories that have a seed in the text, over the numbers of its phrases."""
        seeds = by_category(self.seeds, mentions)
        known = self.known.join(mentions.phrases, on="key", how="semi").join(self.homes, "ontology")
        placed_by = by_category(known, mentions)
        confirmed = by_category(self.rulings.filter("accepted"), mentions)
        struck = by_category(self.rulings.filter(~pl.col("accepted")), mentions)
        groups = dict(self.categories.select("id", "mutex_group").iter_rows())
        pairs = {*self.exclusions.iter_rows(), *self.exclusions[:, ::-1].iter_rows()}
        categories = []
        for own, lineage in self.lineages.items():
            barred = struck.get(own, NO_ITEMS)
            potential = np.setdiff1d(seeds.get(own, NO_ITEMS), barred)
            approved = np.setdiff1d(confirmed.get(own, NO_ITEMS), barred)
            if not len(potential) and not len(approved):
                continue
            excluded = frozenset(other for other in groups if (own, other) in pairs)
            siblings = frozenset(
                other
                for other, group in groups.items()
                if group == groups[own] and other not in (own, *lineage)
                if own not in self.lineages[other]
            )
            category = Category(
                own, potential, lineage, excluded, siblings, approved, foreign=barred
            )
            if own in placed_by:
                members = np.union1d(potential, approved)
                foreign = np.concatenate(
                    [barred, *(seeds.get(rival, NO_ITEMS) for rival in excluded)]
                )
                foreign = np.setdiff1d(foreign, members)
                category = replace(
                    category, listed=potential, family=placed_by[own], foreign=foreign
                )
            categories.append(category)
        return categories


def by_category(names: pl.DataFrame, mentions: Mentions) -> dict[str, Items]:
    """The phrases among a table of `category` and `key`."""
    found = names.select("category", item=mentions.numbers(names["key"])).drop_nulls()
    return {
        str(category): np.unique(rows["item"].to_numpy().astype(np.int64))
        for (category,), rows in found.group_by("category")
    }


def ontology_seeds(
    categories: pl.DataFrame, names: pl.DataFrame, edges: pl.DataFrame
) -> pl.DataFrame:
    """The names and synonyms below each leaf category, as rows of `Syllabus.seeds`."""
    leaves = categories.filter(~pl.col("id").is_in(categories["parent"].drop_nulls().implode()))
    below = Hierarchy(edges).descendants(leaves["id"]).select(category="term", term="descendant")
    return below.join(names, on="term").select(
        "category", pl.col("text").alias("name"), "key", "term"
    )
