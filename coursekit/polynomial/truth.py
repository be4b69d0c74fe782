"""What can be computed only when the truth is known: generalization error, bias and variance."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import ArrayLike

from coursekit.checks import Array, amount, bounds, determined, grid, numbers, vector
from coursekit.polynomial.algorithms import decompose
from coursekit.polynomial.precision import Solver

Function = Callable[[Array], ArrayLike]

_gauss = lru_cache(maxsize=16)(legendre.leggauss)


def _quadrature(degree: int, interval: ArrayLike) -> tuple[Array, Array]:
    """Return points and weights that average the square of such a polynomial exactly."""
    low, high = bounds(interval)
    points, weights = _gauss(128 * ((degree + 32) // 128 + 1))
    return low + (high - low) * (points + 1) / 2, weights / 2


def _values(function: Function, points: Array, name: str) -> Array:
    try:
        values = vector(function(points), f"{name}(x)")
    except TypeError as error:
        raise ValueError(f"{name} must be a function of a whole array of x: {error}") from error
    if len(values) not in (1, len(points)):
        raise ValueError(f"{name} gave {len(values)} values for {len(points)} points")
    return np.broadcast_to(values, points.shape)


def generalization_error(
    model: Function, truth: Function, noise: float, interval: ArrayLike = (0, 1)
) -> float:
    """Return the expected squared error on a new point whose x is uniform on `interval`.

    The integral is a Gauss rule of at least 128 points. It is exact to rounding for a polynomial
    model and a smooth truth, and approximate for functions with jumps or corners.

    Parameters
    ----------
    model, truth : callable
        Each maps an array of x to an array of y.
    noise : float
        Standard deviation of the noise around the truth.
    interval : (low, high), default (0, 1)
        Where new points fall.

    Examples
    --------
    >>> from coursekit.polynomial import sine
    >>> round(generalization_error(lambda x: 0 * x, sine, noise=0.3), 12)
    0.59
    """
    variance = amount(noise, "noise") ** 2
    points, weights = _quadrature(model.degree() if hasattr(model, "degree") else 0, interval)
    gaps = _values(model, points, "model") - _values(truth, points, "truth")
    return variance + float(weights @ gaps**2)


def bias_variance(
    x: ArrayLike, y: ArrayLike, degrees: ArrayLike, truth: Function, interval: ArrayLike = (0, 1)
) -> tuple[Array, Array]:
    """Estimate the squared bias and the variance of least squares from many training sets.

    Parameters
    ----------
    x : array-like of shape (sets, n), (n,) or (n, 1)
        One row per training set, or one row that all of them share.
    y : array-like of shape (sets, n)
        One row per training set.
    degrees : array-like of int
        The degrees to fit.
    truth : callable
        The function behind the data.
    interval : (low, high), default (0, 1)
        Where new points fall, uniformly. It must contain x.

    Returns
    -------
    squared_bias, variance : ndarray of shape (degrees,)
        Averages over the interval. Add the variance of the noise for the expected error.

    Examples
    --------
    >>> bias, variance = bias_variance([0, 1], [[1, 1], [3, 3]], [0], truth=lambda x: 0 * x)
    >>> bias.round(9).tolist(), variance.round(9).tolist()
    ([4.0], [1.0])
    """
    x, y = np.atleast_2d(numbers(x, "x")), numbers(y, "y")
    x = x.T if x.shape == (*y.shape[1:], 1) else x
    if y.ndim != 2 or y.size == 0 or x.shape not in (y.shape, (1, y.shape[1])):
        raise ValueError(f"need y of shape (sets, n) and x to match, got {y.shape} and {x.shape}")
    degrees = grid(degrees)[0]
    points, weights = _quadrature(degrees.max(), bounds(interval, x))
    predictions = np.empty((len(y), len(points), len(degrees)))
    for i in range(len(y)):
        solver = Solver(x[i % len(x)], y[i], degrees.max())
        determined(degrees.max(), solver.basis.rank)
        terms = solver.basis(points) @ np.linalg.inv(solver.R) * solver.z
        predictions[i] = terms.cumsum(axis=1)[:, degrees]  # each degree adds one orthogonal term
    squared_bias, variance = decompose(predictions, _values(truth, points, "truth")[:, None])
    return weights @ squared_bias, weights @ variance


def exact_bias_variance(
    x: ArrayLike,
    degrees: ArrayLike,
    truth: Function,
    noise: float,
    penalties: ArrayLike = 0.0,
    interval: ArrayLike = (0, 1),
) -> tuple[Array, Array]:
    """Compute squared bias and variance when x is fixed and only the noise is drawn anew.

    Parameters
    ----------
    x : array-like of shape (n,) or (n, 1)
        The inputs of every training set.
    degrees, penalties : array-like
        The grid, as in `validation_errors`. The intercept is free.
    truth, noise, interval
        As in `generalization_error`.

    Returns
    -------
    squared_bias, variance : ndarray of shape (degrees, penalties)
        Averages over the interval. Add ``noise**2`` for the expected generalization error.

    Examples
    --------
    >>> from coursekit.polynomial import sine
    >>> bias, variance = exact_bias_variance(np.linspace(0, 1, 10), [0], sine, noise=0.3)
    >>> round(bias.item(), 9), round(variance.item(), 9)
    (0.5, 0.009)
    """
    x, (degrees, penalties) = vector(x, "x"), grid(degrees, penalties)
    noise = amount(noise, "noise")
    solver = Solver(x, _values(truth, x, "truth"), degrees.max())
    if not penalties.all():
        determined(degrees.max(), solver.basis.rank)
    polynomials, kept, fits = solver.shrink(degrees, penalties, False)
    points, weights = _quadrature(degrees.max(), interval)
    U = solver.basis(points) @ polynomials
    gaps = U @ fits - _values(truth, points, "truth")[:, None]
    # Orthonormal polynomials get independent noise, of which the fit keeps a share.
    return weights @ gaps**2, weights @ (U**2 @ (noise * kept) ** 2)
