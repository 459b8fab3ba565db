"""What a knowledge base says about its categories, gathered for the learner."""

import polars as pl

from kb.decisions import against_release, unreleased
from kb.folder import Snapshot
from kb.schema.facts import USER_CATEGORIES, USER_EXCLUSIONS, USER_SEEDS
from kb.schema.ontology import CATEGORIES, EDGES, EXCLUSIONS, NAMES, TERMS
from learners.bootstrap.categories import Syllabus, keyed, ontology_seeds


def stored_syllabus(snapshot: Snapshot) -> Syllabus:
    """Of the loaded ontologies with the curator's accepted changes, and of the user's seeds."""
    categories, own = snapshot.table(CATEGORIES), snapshot.table(USER_CATEGORIES)
    accepted = unreleased(snapshot)
    new_names = keyed(accepted.filter(pl.col("kind") != "edge").select("term", "name"))
    new_names = new_names.rename({"name": "text"})
    new_edges = accepted.select("relation", subject="term", object="parents").explode("object")
    names = snapshot.table(NAMES)
    edges = pl.concat([snapshot.table(EDGES), new_edges.drop_nulls()], how="diagonal")
    seeds = ontology_seeds(categories, pl.concat([names, new_names], how="diagonal"), edges)

    homes = snapshot.scan(TERMS).filter(~pl.col("obsolete")).select("ontology", term="id").collect()
    known = names.select("term", "key").join(homes, on="term")
    ruled = against_release(snapshot).filter(kind="fact")
    rulings = [
        ruled.select("key", category="term", accepted=pl.col("status") != "rejected"),
        seeds.join(new_names, on=["term", "key"]).select("key", "category", accepted=True),
    ]
    titles = [
        names.join(categories, left_on="term", right_on="id").select("key", category="term"),
        keyed(own).select("key", category="id"),
    ]
    return Syllabus(
        categories=pl.concat([categories, own]),
        exclusions=pl.concat([snapshot.table(EXCLUSIONS), snapshot.table(USER_EXCLUSIONS)]),
        titles=pl.concat(titles),
        seeds=pl.concat([seeds, keyed(snapshot.table(USER_SEEDS))], how="diagonal"),
        homes=homes.join(categories, left_on="term", right_on="id").select(
            "ontology", category="term"
        ),
        known=known.select("ontology", "key"),
        rulings=pl.concat(rulings),
    )
