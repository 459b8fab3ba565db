"""How closely a name goes with a category. D is all documents, and D_c those that mention c."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import xlogy

Floats = NDArray[np.floating]

# The weights of a category, its parent and its grandparent, by how many of them there are.
LINEAGE_WEIGHTS = {1: (1.0,), 2: (0.5, 0.5), 3: (0.5, 0.25, 0.25)}


def pmi(inside: ArrayLike, total: ArrayLike) -> Floats:
    """A name's occurrences in D_c over those in D. As in BioNELL, there is no logarithm.

    >>> pmi([3, 0], [12, 0]).tolist()
    [0.25, 0.0]
    """
    return np.asarray(inside) / np.maximum(total, 1)


def lift(inside: ArrayLike, total: ArrayLike, base_rate: float, smoothing: float) -> Floats:
    """PMI over the share of D that D_c is, with `smoothing` more occurrences at that share.

    >>> lift([6, 0], [8, 0], base_rate=0.25, smoothing=2).tolist()
    [2.6, 1.0]
    """
    return (np.asarray(inside) / base_rate + smoothing) / (np.asarray(total) + smoothing)


def blrt(k1: ArrayLike, n1: float, k2: ArrayLike, n2: float) -> Floats:
    """The binomial log-likelihood ratio of a name in k1 of D_c's n1 documents and k2 of D's n2."""
    k1, k2 = np.asarray(k1, float), np.asarray(k2, float)
    pooled = (k1 + k2) / (n1 + n2)
    apart = _log_likelihood(k1 / max(n1, 1), k1, n1) + _log_likelihood(k2 / n2, k2, n2)
    return 2 * (apart - _log_likelihood(pooled, k1, n1) - _log_likelihood(pooled, k2, n2))


def mblrt(k1: ArrayLike, n1: float, k2: ArrayLike, n2: float) -> Floats:
    """BLRT, but 0 for a name that is rarer in D_c than in D."""
    is_rarer = np.asarray(k2) / n2 > np.asarray(k1) / max(n1, 1)
    return np.where(is_rarer, 0.0, blrt(k1, n1, k2, n2))


def _log_likelihood(p: Floats, k: Floats, n: float) -> Floats:
    return np.asarray(xlogy(k, p) + xlogy(n - k, 1 - p))


def combined(ranks: Sequence[Floats]) -> Floats:
    """One rank from those for a category and its ancestors, nearest first.

    >>> combined([np.array([0.8]), np.array([0.4]), np.array([0.0]), np.array([1.0])]).tolist()
    [0.5]
    """
    nearest = np.array(ranks[: len(LINEAGE_WEIGHTS)])
    return np.asarray(np.array(LINEAGE_WEIGHTS[len(nearest)]) @ nearest)
