"""Fit one polynomial."""

from functools import cached_property

import numpy as np
from numpy.polynomial import Legendre, legendre, polyutils
from numpy.typing import ArrayLike

from coursekit.checks import MAX_DEGREE, Array, amount, bounds, count, determined, numbers, sample
from coursekit.polynomial.algorithms import least_squares, minimum_norm, ridge
from coursekit.polynomial.precision import Basis, Solver, coefficients


class PolynomialFit:
    """What `fit_polynomial` returns. Call it to predict.

    Examples
    --------
    >>> line = fit_polynomial([0, 1, 2], [1, 3, 5], degree=1)
    >>> line([3, 4]).round(9).tolist(), line.coef.tolist(), line.degree()
    ([7.0, 9.0], [1.0, 2.0], 1)
    """

    def __init__(self, x: Array, y: Array, degree: int, penalty: float, intercept: bool) -> None:
        self._problem = x, y, degree, penalty, intercept
        if penalty == 0:
            self._basis = Basis(x, degree)
            determined(degree, self._basis.rank)
            self._weights = least_squares(self._basis(x), y)
            return
        # Rotating w changes no penalty, so ridge can work on the singular values of the powers.
        solver, free = Solver(x, y, degree), 0 if intercept else 1
        [(U, s)] = solver.spectra(np.array([degree]), free, penalty)
        w = ridge(np.diag([1, *s]), np.append(solver.z[0], solver.z[free:] @ U), penalty)
        self._basis = solver.basis
        self._weights = np.linalg.solve(solver.R, np.append(w[:free], U @ (s * w[1:])))

    def __call__(self, x: ArrayLike) -> Array:
        """Predict at x. The result has the shape of x, except that a column comes back flat."""
        x = numbers(x, "x")
        values: Array = self._basis(x.ravel()) @ self._weights
        return values if x.shape[1:] == (1,) else values.reshape(x.shape)[()]

    def __repr__(self) -> str:
        return f"PolynomialFit(degree={self.degree()}, penalty={self._problem[3]:g})"

    def degree(self) -> int:
        """Return the degree, as NumPy's polynomials do."""
        return self._problem[2]

    @cached_property
    def coef(self) -> Array:
        """The coefficients w0, w1, ... of the powers of x, correct to the last digit."""
        x, y, degree, penalty, intercept = self._problem
        penalties = penalty * np.append(bool(intercept), np.ones(degree))
        return coefficients(self._basis, self._weights, x, y, penalties)


def fit_polynomial(
    x: ArrayLike, y: ArrayLike, degree: int, penalty: float = 0.0, penalize_intercept: bool = False
) -> PolynomialFit:
    """Minimize the sum of squared errors plus `penalty` times the sum of squared coefficients.

    Parameters
    ----------
    x, y : array-like of shape (n,) or (n, 1)
        The sample.
    degree : int
        From 0 to 100. Without a penalty it must be below the number of distinct x values.
    penalty : float, default 0
        The weight of the regularizer, on the scale of ``alpha`` in scikit-learn's ``Ridge``.
        It acts on the coefficients of the powers of x, so its effect depends on the units of x.
    penalize_intercept : bool, default False
        Whether w0 is penalized too. If so, a huge penalty gives 0; if not, the mean of y.

    Returns
    -------
    PolynomialFit
        Call it to predict. Its ``coef`` holds w0, w1, ... in powers of x.

    Examples
    --------
    >>> fit_polynomial([2020, 2021, 2022], [1, 0, 1], degree=2).coef.tolist()
    [4084441.0, -4042.0, 1.0]
    >>> fit_polynomial([-1, 1], [0, 2], degree=1, penalty=2).coef.tolist()
    [1.0, 0.5]
    """
    return PolynomialFit(
        *sample(x, y),
        count(degree, "degree", 0, MAX_DEGREE),
        amount(penalty, "penalty"),
        penalize_intercept,
    )


def fit_minimum_norm(
    x: ArrayLike, y: ArrayLike, degree: int, interval: ArrayLike | None = None
) -> Legendre:
    """Among the least-squares fits, find the one with the shortest Legendre coefficients.

    Parameters
    ----------
    x, y : array-like of shape (n,) or (n, 1)
        The sample.
    degree : int
        From 0 to 2,000; it may exceed the number of points.
    interval : (low, high), optional
        Where the Legendre polynomials are orthogonal. It must contain x; by default, x spans it.

    Returns
    -------
    numpy.polynomial.Legendre
        Call it to predict. Its ``coef`` holds Legendre coefficients.

    Examples
    --------
    >>> fit_minimum_norm([0, 1], [3, 5], degree=20)([0, 1]).round(9).tolist()
    [3.0, 5.0]
    """
    x, y = sample(x, y)
    degree = count(degree, "degree", high=2000)
    if interval is None:
        interval = (x.min(), x.max()) if np.ptp(x) else (x[0] - 1, x[0] + 1)
    domain = bounds(interval, x)
    V = legendre.legvander(polyutils.mapdomain(x, domain, (-1, 1)), degree)
    return Legendre(minimum_norm(np.asarray(V), y), domain=domain)
