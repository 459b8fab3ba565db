"""Replaying history: how many suggestions for an old release did its curators go on to make?"""

import polars as pl

from kb.hierarchy import Hierarchy
from learners.enrich.known import Known

CUT_OFFS = (100, 500, 1000)
REPLAY = {
    "measure": pl.String,
    "top": pl.Int64,
    "judged": pl.Int64,
    "right": pl.Int64,
}


def replay(suggestions: pl.DataFrame, old: Known, new: Known) -> pl.DataFrame:
    """Rows of REPLAY and `share`, for the best suggestions of each kind."""
    later = new.names.select("key", id=new.terms["id"].gather(new.names["term"]))
    added = later.join(old.terms, on="id", how="anti")
    offered = suggestions.filter(pl.col("obsolete").is_null()).rename({"id": "suggestion"})
    nearest, above = _old_ancestors(added["id"], old, new)
    implied = Hierarchy(new.edges, ("is_a", "part_of")).ancestors(offered["target"])
    rows = []
    for top in CUT_OFFS:
        terms, synonyms, edges = (
            offered.filter(kind=kind).head(top) for kind in ("term", "synonym", "edge")
        )
        adopted = terms.join(added, on="key")
        placed = adopted.join(nearest, on="id", how="semi")
        named = synonyms.join(later, on="key")
        measures = {
            "term adopted": (terms, adopted),
            "parent is the nearest": (placed, placed.join(nearest, on=["id", "target"])),
            "parent is an ancestor": (placed, placed.join(above, on=["id", "target"])),
            "synonym adopted": (synonyms, named),
            "synonym of the right term": (named, named.filter(pl.col("id") == pl.col("target"))),
            "edge adopted": (
                edges,
                edges.join(implied, left_on=["target", "object"], right_on=["term", "ancestor"]),
            ),
        }
        for measure, counted in measures.items():
            rows.append((measure, top, *(part["suggestion"].n_unique() for part in counted)))
    table = pl.DataFrame(rows, schema=REPLAY, orient="row")
    # A short list gives the same row at every cut-off.
    table = table.unique(["measure", "judged"], keep="first", maintain_order=True)
    return table.with_columns(share=(pl.col("right") / pl.col("judged")).fill_nan(None))


def _old_ancestors(added: pl.Series, old: Known, new: Known) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Rows of `id` and `target`: the nearest old terms above each added one, and all above it."""
    specific = old.terms.filter(old.is_specific)["id"]
    from_added = new.edges.filter(pl.col("subject").is_in(old.terms["id"].implode()).not_())
    nearest, above = (
        Hierarchy(edges).ancestors(added, among=specific).select(id="term", target="ancestor")
        for edges in (from_added, new.edges)
    )
    return nearest, above
