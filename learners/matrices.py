"""Sparse matrices from table columns, and the few operations on them that SciPy lacks."""

from typing import Any, TypeAlias

import numpy as np
import polars as pl
from scipy import sparse

Matrix: TypeAlias = sparse.csr_array
# Columns for hashed features: enough that two telling ones seldom share a column.
HASHED = 1 << 18


def matrix(rows: Any, columns: Any, shape: tuple[int, int], values: Any = None) -> Matrix:
    """Add up `values`, by default ones, at the given cells."""
    cells = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    data = np.ones(len(cells[0]), np.float32) if values is None else np.asarray(values, np.float32)
    return Matrix((data, cells), shape=shape)


def hashed(rows: pl.Series, features: pl.Series, height: int) -> Matrix:
    """Count each row's features, whatever their type."""
    return matrix(rows, features.hash() % HASHED, (height, HASHED))


def bags(lists: pl.Series) -> Matrix:
    """A row for each list, with a 1 for each of its distinct members."""
    members = lists.to_frame("member").with_row_index("row").explode("member").drop_nulls()
    return hashed(members["row"], members["member"], len(lists)).sign()


def at(values: Matrix, rows: Any, columns: Any) -> np.ndarray:
    """The value of each given cell."""
    if not len(rows):
        return np.zeros(0, np.float32)
    values.sum_duplicates()  # also sorts, which makes each look-up a binary search
    return np.asarray(values[np.asarray(rows, np.int32), np.asarray(columns, np.int32)])


def cells(values: Matrix, row: str, column: str, value: str = "value") -> pl.DataFrame:
    """The cells that are not zero, as a table with the given column names."""
    listed = values.tocoo()
    return pl.DataFrame(
        {
            row: listed.row.astype(np.uint32),
            column: listed.col.astype(np.uint32),
            value: listed.data,
        }
    ).filter(pl.col(value) != 0)


def scaled(values: Matrix, rows: Any = None, columns: Any = None) -> Matrix:
    """Multiply each row, each column or both by a factor of its own."""
    data = values.data.astype(np.float32)
    if rows is not None:
        data *= np.repeat(rows, np.diff(values.indptr))
    if columns is not None:
        data *= columns[values.indices]
    return Matrix((data, values.indices.copy(), values.indptr.copy()), shape=values.shape)


def shares(values: Matrix) -> Matrix:
    """Scale each row to sum to 1."""
    return scaled(values, rows=1 / np.maximum(values.sum(axis=1), 1e-9))


def unit(values: Matrix) -> Matrix:
    """Scale each row to length 1, so that a product of rows is a cosine."""
    return scaled(values, rows=1 / np.maximum(np.sqrt(values.power(2).sum(axis=1)), 1e-9))


def rarity(values: Matrix) -> np.ndarray:
    """The inverse document frequency of each column."""
    rows_with = np.bincount(values.indices, minlength=values.shape[1])
    return np.log((values.shape[0] + 2) / (rows_with + 1)).astype(np.float32)


def strongest(values: Matrix, count: int) -> Matrix:
    """Keep the `count` largest values of each row."""
    keep = np.full(values.nnz, True)
    for row in np.flatnonzero(np.diff(values.indptr) > count):
        start, end = values.indptr[row : row + 2]
        keep[start + np.argpartition(-values.data[start:end], count)[count:]] = False
    kept = Matrix((values.data * keep, values.indices.copy(), values.indptr.copy()), values.shape)
    kept.eliminate_zeros()
    return kept


def nearest(queries: Matrix, entries: Matrix, count: int, *, breadth: int = 200) -> Matrix:
    """Query by entry: for each query, about the `count` largest products with an entry.

    A feature leads only to the `breadth` entries in which it weighs most. That keeps the time
    linear, at the cost of scores that leave out a common feature.
    """
    index = strongest(Matrix(entries.T), breadth)
    batch = 2_000
    parts = [
        strongest(queries[start : start + batch] @ index, count)
        for start in range(0, max(queries.shape[0], 1), batch)
    ]
    return Matrix(sparse.vstack(parts))


def paired(left: Matrix, rows: Any, right: Matrix, others: Any) -> np.ndarray:
    """The product of each given row of `left` with the matching row of `right`."""
    rows, others, batch = np.asarray(rows), np.asarray(others), 100_000
    parts = [
        (left[rows[start : start + batch]] * right[others[start : start + batch]]).sum(axis=1)
        for start in range(0, len(rows), batch)
    ]
    return np.concatenate([np.zeros(0, np.float32), *parts])
