"""How much of what the methods find a curator accepts (Liu, 2011).

CSR, RSR: the share of extracted terms, or relations, that the ontology lacks.
CAR, RAR: the share of them that the curator accepts.
ECY = N × R × CAR: the terms to expect from all N unique sentences, at R terms per sentence.
ERY = N × P × RAR: the same for the relations of one type, at P of them per sentence.

A relation counts as extracted if it leads to a known term, since only that can be proposed.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

Row = Mapping[str, Any]

REJECTED = "rejected"
RELATION_TYPES = ("is_a", "part_of", "synonym", "other")
YIELD_COLUMNS = {
    **dict.fromkeys(["method", "pattern"], pl.String),
    **dict.fromkeys(["population", "sampled", "terms", "relations", "pending"], pl.Int64),
    **dict.fromkeys(["csr", "car", "rsr", "rar", "ecy", "ery"], pl.Float64),
    **{f"ery_{relation}": pl.Float64 for relation in RELATION_TYPES},
}


def acceptance(decisions: pl.DataFrame) -> pl.DataFrame:
    """For each method, its suggestions and facts that were `accepted` and `rejected`."""
    is_accepted = pl.col("status") != REJECTED
    return (
        decisions.select("status", method="methods")
        .explode("method")
        .drop_nulls("method")
        .group_by("method")
        .agg(accepted=is_accepted.sum(), rejected=(~is_accepted).sum(), rate=is_accepted.mean())
        .sort("rate", "method", descending=[True, False])
    )


def yields(sample: pl.DataFrame, decisions: pl.DataFrame) -> pl.DataFrame:
    """YIELD_COLUMNS for each method and pattern.

    What is still `pending` is taken to fare like what has been decided.
    """
    by_id = {decision["id"]: decision for decision in decisions.iter_rows(named=True)}
    groups = sample.partition_by("method", "pattern", maintain_order=True)
    return pl.DataFrame([_measures(group, by_id) for group in groups], schema=YIELD_COLUMNS)


def _measures(group: pl.DataFrame, decisions: Mapping[str, Row]) -> Row:
    first, sampled = group.row(0, named=True), group["unit"].n_unique()
    terms = dict(group.select("id", "term").iter_rows())
    # Church's and Lin's methods start from the other side: they do not extract it.
    if first["method"] == "patterns":
        terms |= dict(group.select("other_id", "other_term").iter_rows())
    new_terms = [decisions.get(name, {}).get("status") for name, term in terms.items() if not term]
    pairs = group.filter("is_asked").unique(["id", "other_id"]).to_dicts()
    items = {item for pair in group.to_dicts() for item in _items(pair)}
    new_pairs = [_verdict(pair, decisions) for pair in pairs if _items(pair)]
    car, rar = _rate(new_terms, len(terms)), _rate(new_pairs, len(pairs))
    accepted = [verdict for verdict in new_pairs if verdict in RELATION_TYPES]
    ery = None if rar is None else first["population"] * len(pairs) / sampled * rar
    return {
        **first,
        "sampled": sampled,
        "terms": len(terms),
        "relations": len(pairs),
        "pending": len(items - decisions.keys()),
        "csr": len(new_terms) / len(terms),
        "car": car,
        "rsr": len(new_pairs) / len(pairs) if pairs else None,
        "rar": rar,
        "ecy": None if car is None else first["population"] * len(terms) / sampled * car,
        "ery": ery,
        **{
            f"ery_{relation}": ery and ery * accepted.count(relation) / len(accepted)
            for relation in RELATION_TYPES
        },
    }


def _items(pair: Row) -> list[str]:
    """The suggestions that a pair has put before the curator."""
    sides = ((pair["id"], pair["term"]), (pair["other_id"], pair["other_term"]))
    return [pair["edge_id"]] if pair["edge_id"] else [name for name, term in sides if not term]


def _verdict(pair: Row, decisions: Mapping[str, Row]) -> str | None:
    """The type of relation by which the curator has linked the two; REJECTED; None if pending."""
    (item,) = _items(pair)
    if item not in decisions:
        return None
    answer, known = decisions[item], pair["other_term"] or pair["term"]
    # A term that was accepted under another parent does not make this relation right.
    if answer["status"] == REJECTED or known not in (answer["term"], *answer["parents"]):
        return REJECTED
    return str(answer["relation"]) if answer["relation"] in RELATION_TYPES else "other"


def _rate(verdicts: Sequence[str | None], extracted: int) -> float | None:
    """Accepted over extracted, given a verdict or None on each that is new."""
    decided = [verdict != REJECTED for verdict in verdicts if verdict]
    if not decided:
        return None if verdicts or not extracted else 0
    return sum(decided) / len(decided) * len(verdicts) / extracted
