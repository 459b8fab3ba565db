"""Ids of suggestions. They survive a re-run: they depend on neither the kind nor the parent."""

import hashlib

import polars as pl


def name_ids(ontology: str, keys: pl.Series) -> pl.Series:
    """For new terms and synonyms. Spellings that differ only in spaces have one id."""
    return _ids(ontology, keys.str.replace_all(" ", "", literal=True))


def edge_ids(ontology: str, subjects: pl.Series, objects: pl.Series) -> pl.Series:
    return _ids(ontology, subjects + " " + objects)


def _ids(ontology: str, identities: pl.Series) -> pl.Series:
    digests = (hashlib.sha256(f"{ontology}\n{text}".encode()).hexdigest() for text in identities)
    return pl.Series("id", [f"s{digest[:12]}" for digest in digests], pl.String)
