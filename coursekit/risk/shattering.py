"""Which labellings of a point set half-spaces realize."""

import math
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import qr

from coursekit.checks import Array, count, numbers

MAX_POINTS = 2000
MAX_STEPS = 150_000


def cover_count(n: int, d: int) -> int:
    """Return how many labellings half-spaces realize on n points in general position.

    This is Cover's count for hyperplanes with an offset. No set of n points has more.

    Parameters
    ----------
    n, d : int
        Number of points and dimension of their space.

    Examples
    --------
    >>> [cover_count(n, 2) for n in range(1, 7)]
    [2, 4, 8, 14, 22, 32]
    """
    n, d = count(n, "n", 1), count(d, "d", 0)
    if d >= n - 1:
        return 1 << n
    binomials = accumulate(range(1, d + 1), lambda last, k: last * (n - k) // k, initial=1)
    return 2 * sum(binomials)


def is_shattered(points: ArrayLike) -> bool:
    """Tell whether half-spaces realize every labelling of the points.

    They do exactly when the points are affinely independent (Burges 1998, Theorem 1).
    Rounding errors are ignored as in `count_labellings`.

    Parameters
    ----------
    points : array-like of shape (n, d), or (n,) for points on a line

    Examples
    --------
    >>> is_shattered([[0, 0], [1, 0], [0, 1]]), is_shattered([[0, 0], [1, 1], [2, 2]])
    (True, False)
    """
    vectors, _, rank = _lift(points)
    return rank == len(vectors)


def count_labellings(points: ArrayLike) -> int:
    """Count the labellings of the points that some ``sign(w @ x + b)`` realizes.

    Points may repeat or lie on common lines and planes. A deviation from these counts as none if
    it is a rounding error of the array's number type, or 1e-12 of the coordinate's range.

    Parameters
    ----------
    points : array-like of shape (n, d), or (n,) for points on a line
        At most 2,000 distinct points if they span a line or a plane, 548 for three dimensions,
        97 for four, 45 for five, 30 for six, and 18 or more beyond that. A shattered set may
        have up to 2,000 points. Larger sets are refused at once.

    Examples
    --------
    >>> count_labellings([[0, 0], [1, 0], [0, 1], [1, 1]])
    14
    >>> count_labellings([[0.1, 0.3], [0.2, 0.6], [0.3, 0.9]])
    6
    """
    vectors, noise, rank = _lift(points)
    vectors = np.array(list(dict.fromkeys(map(tuple, vectors.tolist()))))
    n = len(vectors)
    if n > MAX_POINTS:
        raise ValueError(f"{n} distinct points are too many; the limit is {MAX_POINTS}")
    if rank in (1, n):
        return 1 << rank
    if cover_count(n, rank - 2) > 2 * MAX_STEPS:
        limit = next(m for m in range(n) if cover_count(m + 1, rank - 2) > 2 * MAX_STEPS)
        raise ValueError(
            f"{n} points in {rank - 1} dimensions are too many; the limit there is {limit}. "
            "For points in general position, use cover_count"
        )
    if rank < vectors.shape[1]:
        vectors = vectors[:, np.sort(qr(vectors, mode="r", pivoting=True)[1][:rank])]
    return _regions(vectors, np.full(n, noise))


def _lift(points: ArrayLike) -> tuple[Array, float, int]:
    """Return the points in [-1, 1] behind a 1 for the offset, their rounding error and rank."""
    array = numbers(points, "points")
    if array.ndim not in (1, 2) or array.size == 0:
        raise ValueError(f"points must be a non-empty array of shape (n, d), got {array.shape}")
    given = np.asarray(points).dtype
    eps = np.finfo(given if given.kind == "f" else float).eps
    array = array.reshape(len(array), -1) / 2  # halved, so that no range overflows
    low, high, errors = array.min(0), array.max(0), max(float(eps), 2e-15) * abs(array).max(0)
    varies = high - low > np.maximum(errors, 2e-15 * abs(array).max())  # sin(pi) is not 0
    half = (high - low)[varies] / 2
    vectors = np.column_stack([np.ones(len(array)), (array - low)[:, varies] / half - 1])
    noise = 1e-12 + float((errors[varies] / half).max(initial=0))
    return vectors, noise, int(np.linalg.matrix_rank(vectors, noise * vectors.size**0.5))


def _regions(vectors: Array, noise: Array) -> int:
    """Count the sign patterns of ``vectors @ w``, given each vector's rounding error.

    This is the recursion of Cover's proof: a further vector adds one pattern for each pattern
    that the earlier vectors have while w is orthogonal to it.
    """
    if len(vectors) < 2:
        return 1 << len(vectors)
    if vectors.shape[1] == 2:  # lines through the origin of a plane: two regions for each
        angles = np.arctan2(*vectors.T) % math.pi
        order = angles.argsort()
        angles, slack = angles[order], (noise / np.hypot(*vectors.T))[order]
        distinct = np.count_nonzero(angles[1:] - angles[:-1] > slack[1:] + slack[:-1])
        return 2 * max(1, int(distinct + (angles[0] + math.pi - angles[-1] > slack[0] + slack[-1])))
    total = 2
    for i, pivot in enumerate(np.abs(vectors).argmax(axis=1)[1:], start=1):
        factors = vectors[:i, pivot] / vectors[i, pivot]
        projected = vectors[:i] - factors[:, None] * vectors[i]
        projected[:, pivot] = projected[:, -1]  # the pivot's column is zero now: drop it
        projected, error = projected[:, :-1], noise[:i] + np.abs(factors) * noise[i]
        if (np.abs(projected).max(axis=1) > error).all():  # else parallel to an earlier vector
            total += _regions(projected, error)
    return total
