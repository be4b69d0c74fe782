"""Errors on points that a fit has not seen, over a whole grid of degrees and penalties."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from coursekit import checks
from coursekit.checks import Array, amount, count, vector, whole
from coursekit.polynomial.algorithms import Split, cross_validate, leave_one_out
from coursekit.polynomial.fit import fit_polynomial
from coursekit.polynomial.precision import Solver

Grid = tuple[Array, Array, bool]


def _blocks(n: int, width: int) -> Iterator[slice]:
    """Cut n points into blocks whose tables, `width` numbers to a point, fit in the cache."""
    step = max(64, 50_000 // width)
    return (slice(start, start + step) for start in range(0, n, step))


def _mean(total: Array, n: int, solver: Solver, grid: Grid) -> Array:
    return np.where((grid[0][:, None] >= solver.basis.rank) & (grid[1] == 0), np.inf, total / n)


def _holdout(x: Array, y: Array, x_new: Array, y_new: Array, grid: Grid) -> Array:
    solver = Solver(x, y, grid[0].max())
    polynomials, _, weights = solver.shrink(*grid)
    fits, total = polynomials @ weights, np.zeros((len(grid[0]), len(grid[1])))
    for block in _blocks(len(x_new), total.size):
        residuals = solver.basis(x_new[block]) @ fits - y_new[block, None]
        total += np.einsum("dnp,dnp->dp", residuals, residuals)
    return _mean(total, len(x_new), solver, grid)


def _leave_one_out(x: Array, y: Array, grid: Grid) -> Array:
    degrees, penalties, intercept = grid
    solver = Solver(x, y, degrees.max())
    polynomials, kept, weights = solver.shrink(*grid)
    total = np.zeros((len(degrees), len(penalties)))
    for block in _blocks(len(x), total.size):
        U = solver.basis(x[block]) @ polynomials
        residuals, leverages = U @ weights - y[block, None], U**2 @ kept
        # Where a point all but dictates its own prediction the shortcut is 0/0, so refit.
        if leverages.max() > 1 - 1e-7:
            unsafe = leverages > 1 - 1e-7
            residuals[unsafe] = leverages[unsafe] = 0
            for i in np.flatnonzero(unsafe.any(axis=(0, 2))):
                rows, out = unsafe[:, i].any(axis=1), [block.start + i]
                rest = np.delete(x, out), np.delete(y, out)
                refit = _holdout(*rest, x[out], y[out], (degrees[rows], penalties, intercept))
                total[rows] += np.where(unsafe[rows, i], refit, 0)
        total += np.einsum("dnp->dp", leave_one_out(residuals, leverages))
    return _mean(total, len(x), solver, grid)


def _splits(folds: Any, x: Array, y: Array) -> Iterator[Split]:
    if hasattr(folds, "get_n_splits"):
        if isinstance(folds, type) or folds.get_n_splits(x[:, None], y) == 0:
            raise ValueError(f"folds gives no split: {folds!r}; pass one such as KFold(5)")
        yield from folds.split(x[:, None], y)
        return
    if not np.isscalar(folds):
        raise ValueError("folds must be a number or a scikit-learn splitter, such as KFold(5)")
    rows = np.arange(len(x))
    for fold in np.array_split(rows, count(folds, "folds", 2, len(x))):
        yield np.delete(rows, fold), fold


def holdout_errors(
    x: ArrayLike,
    y: ArrayLike,
    x_new: ArrayLike,
    y_new: ArrayLike,
    degrees: ArrayLike,
    penalties: ArrayLike = 0.0,
    penalize_intercept: bool = False,
) -> Array:
    """Fit every degree and penalty to one sample, and measure each on another.

    Parameters
    ----------
    x, y : array-like of shape (n,) or (n, 1)
        The training set.
    x_new, y_new : array-like of shape (m,) or (m, 1)
        The points to measure on. Pass the training set again for the training error.
    degrees, penalties : array-like
        The grid. These and `penalize_intercept` mean what they do in `fit_polynomial`.

    Returns
    -------
    ndarray of shape (degrees, penalties)
        Mean squared errors; inf where the training set does not determine the fit.

    Examples
    --------
    >>> holdout_errors([0, 1], [0, 2], [2], [5], degrees=[0, 1, 2]).round(9).ravel().tolist()
    [16.0, 1.0, inf]
    """
    grid = (*checks.grid(degrees, penalties), penalize_intercept)
    return _holdout(*checks.sample(x, y), *checks.sample(x_new, y_new, "_new"), grid)


def validation_errors(
    x: ArrayLike,
    y: ArrayLike,
    degrees: ArrayLike,
    penalties: ArrayLike = 0.0,
    folds: Any = None,
    penalize_intercept: bool = False,
) -> Array:
    """Cross-validate every degree and penalty.

    Parameters
    ----------
    x, y : array-like of shape (n,) or (n, 1)
        The sample.
    degrees, penalties : array-like
        The grid. These and `penalize_intercept` mean what they do in `fit_polynomial`.
    folds : int or scikit-learn splitter, optional
        By default, leave one point out at a time. A number cuts the rows into consecutive folds,
        as scikit-learn's ``cv`` does; for sorted rows pass ``KFold(k, shuffle=True)``.

    Returns
    -------
    ndarray of shape (degrees, penalties)
        Mean squared errors over all held-out points; inf where a fold does not determine the fit.

    Examples
    --------
    >>> validation_errors([0, 1, 2], [0, 1, 4], degrees=[0, 1, 2]).round(9).ravel().tolist()
    [6.5, 3.0, inf]
    """
    x, y = checks.sample(x, y)
    grid = (*checks.grid(degrees, penalties), penalize_intercept)
    if len(x) < 2:
        raise ValueError("cross-validation needs at least 2 points, got 1")
    if folds is None:
        return _leave_one_out(x, y, grid)
    return cross_validate(
        lambda train, out: _holdout(x[train], y[train], x[out], y[out], grid), _splits(folds, x, y)
    )


def learning_curve(
    x: ArrayLike,
    y: ArrayLike,
    degree: int,
    sizes: ArrayLike,
    penalty: float = 0.0,
    repeats: int = 20,
    seed: int | np.random.Generator = 0,
) -> tuple[Array, Array]:
    """Measure how training and validation error change with the size of the training set.

    Each repeat shuffles the rows, trains on the first `size` of them, and validates on those
    beyond the largest size.

    Parameters
    ----------
    x, y : array-like of shape (n,) or (n, 1)
        The sample.
    degree, penalty
        As in `fit_polynomial`.
    sizes : array-like of int
        Training set sizes, each below n.
    repeats : int, default 20
        Number of shuffles.
    seed : int or numpy.random.Generator, default 0
        Source of the shuffles.

    Returns
    -------
    training, validation : ndarray of shape (repeats, sizes)
        Mean squared errors; inf where the training set does not determine the fit.

    Examples
    --------
    >>> from coursekit.polynomial import sine_sample
    >>> training, validation = learning_curve(*sine_sample(500, 0), degree=3, sizes=[8, 300])
    >>> np.median(validation - training, axis=0).round(1).tolist()
    [0.1, 0.0]
    """
    x, y = checks.sample(x, y)
    sizes = whole(vector(sizes, "size"), "size", 1, len(x) - 1).astype(int)
    repeats = count(repeats, "repeats", 1, 10**6)
    degree = count(degree, "degree", 0, checks.MAX_DEGREE)
    penalty = amount(penalty, "penalty")
    rng = np.random.default_rng(seed)
    errors = np.full((2, repeats, len(sizes)), np.inf)
    for repeat in range(repeats):
        order = rng.permutation(len(x))
        xs, ys = x[order], y[order]
        for i, size in enumerate(sizes):
            if penalty > 0 or len(np.unique(xs[:size])) > degree:
                squares = (fit_polynomial(xs[:size], ys[:size], degree, penalty)(xs) - ys) ** 2
                errors[:, repeat, i] = squares[:size].mean(), squares[sizes.max() :].mean()
    return errors[0], errors[1]
