"""Which terms are categories, and which categories exclude each other.

After Movshovitz-Attias and Cohen (2012), without their assumption that ontologies never overlap.
"""

import polars as pl

from kb.hierarchy import Hierarchy
from kb.merging.terms import PREFIX
from kb.schema.ontology import CATEGORIES, ROOT

CATEGORIES_PER_ONTOLOGY = 20
MIN_DESCENDANTS = 100
# In a small ontology, a category need only hold this share of the terms, and at least two.
SMALL_ONTOLOGY_SHARE = 0.05
# Two categories overlap if this share of the smaller one's terms have a namesake in the other.
# Unrelated ontologies stay below it with their few homonyms, and a single one never counts.
OVERLAP_SHARE = 0.05
# Names as short as this are symbols, which every field has and which say nothing of overlap.
SYMBOL_LENGTH = 3


def choose_categories(
    terms: pl.DataFrame,
    hierarchy: Hierarchy,
    *,
    per_ontology: int = CATEGORIES_PER_ONTOLOGY,
    min_descendants: int | None = None,
) -> pl.DataFrame:
    """The most general terms of each ontology that have one parent and many descendants.

    The rows also hold the `ontology` and the number of `descendants`.
    """
    live = terms.filter(~pl.col("obsolete"), pl.col("name").is_not_null(), pl.col("id") != ROOT)
    fitted = (pl.len() * SMALL_ONTOLOGY_SHARE).floor().clip(2, MIN_DESCENDANTS)
    needed = live.group_by("ontology").agg(
        needed=fitted if min_descendants is None else pl.lit(min_descendants)
    )
    chosen = (
        hierarchy.descendant_counts()
        .with_columns(hierarchy.parent_counts()["parents"], hierarchy.depths()["depth"])
        # A term with no parent has one in the merge: the root.
        .filter(pl.col("parents") <= 1, pl.col("descendants") > 0)
        .join(live.select("id", "name", "namespace", "ontology"), on="id")
        .join(needed, on="ontology")
        .filter(pl.col("descendants") >= pl.col("needed"))
        # Terms borrowed from an upper ontology ("entity") are general, but say nothing.
        .with_columns(is_own=pl.col("ontology") == PREFIX)
        .filter(pl.col("is_own") | ~pl.col("is_own").any().over("ontology"))
        .sort("ontology", "depth", -pl.col("descendants"), "id")
        .filter(pl.int_range(pl.len()).over("ontology") < per_ontology)
        .with_row_index("place")
    )
    places = chosen.select("id", "ontology", "place")
    parents = (
        hierarchy.ancestors(chosen["id"], among=chosen["id"])
        .join(places, left_on="term", right_on="id")
        .join(places, left_on=["ancestor", "ontology"], right_on=["id", "ontology"])
        # Only a more general category can be the parent, so the tree has no cycle.
        .filter(pl.col("place_right") < pl.col("place"))
        .sort("distance", "ancestor")
        .unique("term", keep="first")
        .select(id="term", parent="ancestor")
    )
    # GO is three ontologies in one file.
    branch = pl.when(pl.col("ontology") == "GO").then("namespace")
    return (
        chosen.join(parents, on="id", how="left", maintain_order="left")
        .with_columns(mutex_group=pl.coalesce(branch, "ontology"))
        .select(*CATEGORIES.columns, "ontology", "descendants")
    )


def find_exclusions(
    categories: pl.DataFrame, names: pl.DataFrame, hierarchy: Hierarchy
) -> pl.DataFrame:
    """Each pair of categories from different groups that share no term and few names."""
    groups = categories.select(category="id", group="mutex_group")
    pairs = (
        groups.join(groups.rename({"category": "rival"}), how="cross")
        .filter(pl.col("group") != pl.col("group_right"), pl.col("category") < pl.col("rival"))
        .select("category", "rival")
    )
    if pairs.is_empty():
        return pairs
    overlaps = pl.concat(
        [_sharing_terms(categories, hierarchy), _sharing_names(categories, names, hierarchy)]
    )
    return pairs.join(overlaps, on=["category", "rival"], how="anti").sort("category", "rival")


def _members(categories: pl.DataFrame, terms: pl.Series, hierarchy: Hierarchy) -> pl.DataFrame:
    above = hierarchy.ancestors(terms, among=categories["id"], reflexive=True)
    return above.select("term", category="ancestor")


def _sharing_terms(categories: pl.DataFrame, hierarchy: Hierarchy) -> pl.DataFrame:
    # The highest term that two categories share is one of them, or has several parents.
    forks = hierarchy.parent_counts().filter(pl.col("parents") > 1)["id"]
    members = _members(categories, pl.concat([forks, categories["id"]]), hierarchy)
    together = members.group_by("term").agg(pl.col("category").sort()).select("category").unique()
    return together.with_columns(rival="category").explode("category").explode("rival").unique()


def _sharing_names(
    categories: pl.DataFrame, names: pl.DataFrame, hierarchy: Hierarchy
) -> pl.DataFrame:
    """Pairs of categories with many namesakes, and the pairs of categories below those.

    If two ontologies both list diseases, the lung diseases of one do not exclude the
    infections of the other, even where these two happen to share no name.
    """
    namesakes = (
        names.filter(pl.col("key").str.len_bytes() > SYMBOL_LENGTH, pl.col("key").is_duplicated())
        .select("term", "key", "ontology")
        .unique()
        .filter(pl.col("ontology").n_unique().over("key") > 1)
    )
    members = (
        _members(categories, namesakes["term"], hierarchy)
        .join(categories.select("ontology", "descendants", category="id"), on="category")
        .join(namesakes, on=["term", "ontology"])
    )
    rivals = members.select("key", rival="category", rival_ontology="ontology").unique()
    alike = (
        members.join(rivals, on="key")
        .filter(pl.col("ontology") != pl.col("rival_ontology"))
        .group_by("category", "rival", "descendants")
        .agg(shared=pl.col("term").n_unique())
        .filter(
            pl.col("shared") > 1, pl.col("shared") >= OVERLAP_SHARE * (pl.col("descendants") + 1)
        )
    )
    below = _members(categories, categories["id"], hierarchy)
    inherited = (
        alike.join(below, on="category")
        .join(below, left_on="rival", right_on="category")
        .select("term", "term_right")
    )
    return inherited.select(
        category=pl.min_horizontal(pl.all()), rival=pl.max_horizontal(pl.all())
    ).unique()
