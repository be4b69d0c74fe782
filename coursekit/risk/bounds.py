"""Bounds on the true risk, as formulas.

Every bound assumes independent patterns from one distribution and the 0-1 loss. It holds with
probability at least ``1 - eta`` over the draw of the sample. Array arguments broadcast.
"""

import math
from bisect import bisect_left

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainccinv, betaln

from coursekit.checks import Array, amount, numbers, whole

H, N = "h (the VC dimension)", "n (the sample size l)"


def confidence_term(h: ArrayLike, n: ArrayLike, eta: ArrayLike = 0.05) -> Array:
    """Return Vapnik's confidence term, as quoted by Burges (1998, eq. 3).

    Conditions: independent, identically distributed patterns of two classes, and a family that
    is fixed before the data are seen. Then, with probability at least ``1 - eta``, risk <=
    empirical risk + term for all members of the family at once.

    Parameters
    ----------
    h : array-like
        VC dimension of the family, at least 1; may be infinite.
    n : array-like
        Number of patterns, at least 1.
    eta : array-like
        Probability of failure, in (0, 1].

    Returns
    -------
    float or ndarray
        The term. It is infinite where ``h > 2 * n``: there the formula bounds nothing.

    Examples
    --------
    >>> confidence_term([10, 3700, 53000], 10_000).round(3).tolist()
    [0.095, 0.997, inf]
    """
    h, n, eta = numbers(h, H, 1, finite=False), numbers(n, N, 1), probability(eta)
    with np.errstate(invalid="ignore", divide="ignore"):
        return vapnik_term(h, n, eta)[()]


def vapnik_term(h: Array, l: Array, eta: Array) -> Array:
    """Vapnik's formula where it is valid, and infinity elsewhere."""
    log_growth = h * (np.log(2 * l / h) + 1)
    return np.where(h <= 2 * l, np.sqrt((log_growth + np.log(4) - np.log(eta)) / l), np.inf)


def required_sample_size(h: float, epsilon: float, eta: float = 0.05) -> int:
    """Return the smallest n for which ``confidence_term(h, n, eta) <= epsilon``.

    Under the conditions of `confidence_term` so many patterns suffice; fewer often do.

    Parameters
    ----------
    h, eta : float
        As in `confidence_term`.
    epsilon : float
        Largest acceptable term. A demand for more than 2**53 patterns is refused.

    Examples
    --------
    >>> required_sample_size(10, 0.1)
    8926
    """
    h, target, eta = amount(h, H, 1), amount(epsilon, "epsilon"), amount(eta, "eta")
    if confidence_term(h, 2**53, eta) > target:
        raise ValueError(f"h={h} and epsilon={epsilon} demand more than 2**53 patterns")
    # The term falls with n, so its negative is sorted.
    return bisect_left(range(2**53), -target, 1, key=lambda n: -float(confidence_term(h, n, eta)))


def hoeffding_term(n: ArrayLike, eta: ArrayLike = 0.05) -> Array:
    """Return by how much the risk of one classifier can exceed its empirical risk.

    Conditions: independent, identically distributed patterns, and a classifier that was chosen
    **without** them. The term does not bound the risk from a training error.

    Parameters
    ----------
    n, eta : array-like
        As in `confidence_term`.

    Examples
    --------
    >>> print(hoeffding_term(200).round(4))
    0.0865
    """
    return finite_class_term(1, n, eta)


def finite_class_term(size: ArrayLike, n: ArrayLike, eta: ArrayLike = 0.05) -> Array:
    """Return Hoeffding's term for all members of a finite family at once.

    Conditions: independent, identically distributed patterns, and a family that is fixed before
    the data are seen.

    Parameters
    ----------
    size : array-like
        Number of classifiers in the family; a Python integer may be arbitrarily large.
    n, eta : array-like
        As in `confidence_term`.

    Examples
    --------
    >>> print(finite_class_term(2**2000, 100_000).round(4))
    0.0833
    """
    if isinstance(size, int) and size >= 1:
        log_size = np.asarray(math.log(size))
    else:
        log_size = np.log(numbers(size, "size", 1))
    return np.asarray(np.sqrt((log_size - np.log(probability(eta))) / (2 * numbers(n, N, 1))))[()]


def clopper_pearson_bound(errors: ArrayLike, n: ArrayLike, eta: ArrayLike = 0.05) -> Array:
    """Return the risk at which so few errors would be seen with probability `eta` only.

    Conditions: independent, identically distributed test patterns, and a classifier that was
    chosen without them. Then the risk is at most this value with probability ``1 - eta`` or more.

    Parameters
    ----------
    errors : array-like
        Number of misclassified test patterns.
    n, eta : array-like
        Number of test patterns, and probability of failure.

    Examples
    --------
    >>> print(clopper_pearson_bound(0, 100).round(4))
    0.0295
    """
    k, n = _part("errors", errors, n)
    return np.where(k < n, betainccinv(k + 1, np.maximum(n - k, 1), probability(eta)), 1.0)[()]


def compression_bound(kept: ArrayLike, n: ArrayLike, eta: ArrayLike = 0.05) -> Array:
    """Bound the risk of a classifier that a few of its training patterns determine.

    Conditions: independent, identically distributed patterns; a rule fixed before the data are
    seen rebuilds the classifier from `kept` of them; and it is right on all the others. The
    bound is ``1 - (eta / (n * comb(n, kept))) ** (1 / (n - kept))``.

    Parameters
    ----------
    kept : array-like
        Number of patterns that the rule needs, such as an SVM's support vectors.
    n, eta : array-like
        Number of training patterns, and probability of failure.

    Examples
    --------
    >>> print(compression_bound(16, 251).round(4))
    0.2441
    """
    k, n = _part("kept", kept, n)
    log_subsets = -np.log(n + 1) - betaln(n - k + 1, k + 1)
    exponent = (np.log(probability(eta)) - np.log(n) - log_subsets) / np.maximum(n - k, 1)
    return np.where(k < n, -np.expm1(exponent), 1.0)[()]


def structural_risk_minimization(
    risks: ArrayLike, h: ArrayLike, n: int, eta: float = 0.05
) -> tuple[int, Array]:
    """Choose the family with the lowest sum of empirical risk and confidence term.

    Conditions: those of `confidence_term`, with the whole list of families fixed before the data
    are seen. `eta` is split evenly among them, so all the bounds hold at once.

    Parameters
    ----------
    risks, h : array-like of shape (families,)
        For each family, the empirical risk of its fitted classifier and its VC dimension.
    n, eta : float
        As in `confidence_term`.

    Returns
    -------
    best : int
        Index of the chosen family.
    bounds : ndarray of shape (families,)
        The bound on each classifier's risk. A value of 1 or more says nothing.

    Examples
    --------
    >>> best, bounds = structural_risk_minimization([0.4, 0.1, 0.0], [1, 10, 500], 1000)
    >>> best, bounds.round(2).tolist()
    (1, [0.52, 0.36, 1.09])
    """
    risks, h = numbers(risks, "risks", 0, 1), numbers(h, H, 1, finite=False)
    if risks.ndim != 1 or risks.size == 0 or risks.shape != h.shape or np.ndim(n) or np.ndim(eta):
        raise ValueError("risks and h need one value for each family; n and eta one in all")
    return minimize_bound(risks, h, float(numbers(n, N, 1)), float(probability(eta)))


def minimize_bound(risks: Array, h: Array, l: float, eta: float) -> tuple[int, Array]:
    """Split eta among the families, and take the one whose bound is lowest."""
    bounds = risks + confidence_term(h, l, eta / len(h))
    return int(np.argmin(bounds)), bounds


def probability(eta: ArrayLike) -> Array:
    array = numbers(eta, "eta")
    if (outside := (array <= 0) | (array > 1)).any():
        raise ValueError(f"eta must lie in (0, 1], got {array[outside][0]:g}")
    return array


def _part(name: str, part: ArrayLike, n: ArrayLike) -> tuple[Array, Array]:
    part, n = whole(part, name), whole(n, N, 1)
    if (part > n).any():
        raise ValueError(f"{name} cannot exceed the sample size n")
    return part, n
