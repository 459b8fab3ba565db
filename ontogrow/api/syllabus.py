"""What a knowledge base says about its categories, gathered for the learner."""

import polars as pl

from kb.decisions import added_edges, added_names, against_release, unreleased
from kb.errors import OntogrowError
from kb.folder import Snapshot
from kb.names import ACRONYM, name_keys
from kb.schema.facts import USER_CATEGORIES, USER_EXCLUSIONS, USER_SEEDS
from kb.schema.ontology import CATEGORIES, EDGES, EXCLUSIONS, NAMES, TERMS
from learners.bootstrap.categories import Syllabus, ontology_seeds
from loaders.seeds import SeedTable


def stored_syllabus(snapshot: Snapshot, table: SeedTable | None = None) -> Syllabus:
    """Of the ontologies with the curator's accepted changes, and of the user's seeds table."""
    own = table or SeedTable(*map(snapshot.table, (USER_CATEGORIES, USER_EXCLUSIONS, USER_SEEDS)))
    categories, names = snapshot.table(CATEGORIES), snapshot.table(NAMES)
    # The synonym "FACE" would make a seed of every face.
    names = names.filter((pl.col("scope") == "label") | ~pl.col("text").str.contains(ACRONYM))
    if categories.is_empty() and own.categories.is_empty():
        raise OntogrowError("There is no category to learn. `load` an ontology, or give --seeds.")

    accepted = unreleased(snapshot)
    new_names = added_names(accepted)
    seeds = ontology_seeds(
        categories,
        pl.concat([names, new_names], how="diagonal"),
        pl.concat([snapshot.table(EDGES), added_edges(accepted)], how="diagonal"),
    )
    judged = against_release(snapshot).filter(kind="fact")
    rulings = [
        judged.select("key", category="term", accepted=pl.col("status") != "rejected"),
        seeds.join(new_names, on=["term", "key"]).select("key", "category", accepted=True),
    ]
    titles = [
        names.join(categories, left_on="term", right_on="id").select("key", category="term"),
        _keyed(own.categories).select("key", category="id"),
    ]
    live = snapshot.scan(TERMS).filter(~pl.col("obsolete")).select("ontology", term="id").collect()
    homes = live.join(categories, left_on="term", right_on="id")
    return Syllabus(
        categories=pl.concat([categories, own.categories]),
        exclusions=pl.concat([snapshot.table(EXCLUSIONS), own.exclusions]),
        titles=pl.concat(titles),
        seeds=pl.concat([seeds, _keyed(own.seeds)], how="diagonal"),
        homes=homes.select("ontology", category="term"),
        known=names.select("term", "key").join(live, on="term").drop("term"),
        rulings=pl.concat(rulings),
    )


def _keyed(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(name_keys(rows["name"]))
