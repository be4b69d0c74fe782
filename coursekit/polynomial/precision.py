"""Keep rounding errors small. Nothing here changes the mathematics, so a student may skip it.

Powers of x are nearly parallel, so the work is done in a Newton basis: each polynomial is the one
before times (x - node), where the node is the sample point at which the one before is largest.
That basis is well conditioned wherever the points lie: years, clusters, outliers.
"""

from collections.abc import Iterator
from decimal import Context, Decimal, localcontext

import numpy as np

from coursekit.checks import Array

decimals = np.vectorize(Decimal, otypes=[object])


class Basis:
    """The basis of a sample x. Of its polynomials, x determines the first `rank`."""

    def __init__(self, x: Array, degree: int) -> None:
        self.nodes, self.scales = np.zeros(degree), np.ones(degree)
        column, peak, self.rank = np.ones(len(x)), x.argmin(), 1
        for k in range(degree):
            self.nodes[k] = x[peak]
            column *= x - x[peak]
            peak = np.abs(column).argmax()
            if column[peak] == 0:  # every distinct x is a node already
                break
            self.scales[k], self.rank = column[peak], self.rank + 1
            column /= self.scales[k]

    def __call__(self, x: Array) -> Array:
        """Return the design matrix: one row per point, one column per polynomial."""
        rows = np.ones((len(self.nodes) + 1, len(x)))
        rows[1:] = (x - self.nodes[:, None]) / self.scales[:, None]
        for k in range(1, len(self.nodes)):
            rows[k + 1] *= rows[k]
        return rows.T

    def powers(self, R: Array) -> Array:
        """Given basis(x) = QR, return Q.T @ x**k for each k, in the number type of R."""
        step = np.diag(np.append(self.nodes, 0)) + np.diag(self.scales, -1)
        step, columns = decimals(step) if R.dtype == object else step, np.eye(len(R), dtype=R.dtype)
        for k in range(1, len(R)):
            columns[k] = step @ columns[k - 1]
        return np.asarray(R @ columns.T)


class Solver:
    """One factorization, basis(x) = QR and z = Q.T @ y, that serves every degree and penalty."""

    def __init__(self, x: Array, y: Array, degree: int) -> None:
        self.basis = Basis(x, degree)
        rank = self.basis.rank
        triangle = np.asarray(np.linalg.qr(np.vstack([self.basis(x).T[:rank], y]).T, mode="r"))
        self.R, self.z = np.eye(degree + 1), np.zeros(degree + 1)
        self.R[:rank, :rank], self.z[:rank] = triangle[:rank, :rank], triangle[:rank, rank]
        self.R[rank:] *= 1e-100  # leaves what x does not determine to the penalty

    def spectra(self, degrees: Array, first: int, penalty: float) -> Iterator[tuple[Array, Array]]:
        """Yield left singular vectors and values of the powers from `first` to each degree.

        A penalty acts on the small values. An ordinary SVD loses them, and Jacobi's keeps them.
        """
        with np.errstate(all="ignore"):
            powers = self.basis.powers(self.R)
            sizes = np.log10([abs(powers).max(), abs(powers.diagonal()).min()])
        if not abs(sizes).max() < 300:
            raise ValueError(f"x**{degrees.max()} is too large or too small to penalize; rescale x")
        for degree in degrees:
            part = slice(first, degree + 1)
            U, s, V = jacobi(powers[part, part])
            # Beside an outlier, a value is a small difference of large entries and needs digits.
            entries = (abs(U) * (abs(powers[part, part]) @ abs(V))).sum(axis=0)
            if (entries > 1e6 * (s + penalty**0.5)).any():
                with localcontext(Context(prec=100 + 4 * int(np.ptp(sizes)) + 4 * len(powers))):
                    U, s, _ = jacobi(graded(self.basis.powers(decimals(self.R))[part, part]))
            yield U, s

    def shrink(self, degrees: Array, penalties: Array, intercept: bool) -> tuple[Array, ...]:
        """Return polynomials that are orthonormal on x, and that a penalty shrinks one by one.

        They have shape (degree, coordinate, polynomial). With them come the share of each that is
        kept and its weight in the fit, both (degree, polynomial, penalty).
        """
        size, first = len(self.z), 0 if intercept else 1
        directions = np.tile(np.eye(size), (len(degrees), 1, 1))
        values = np.full((len(degrees), size, 1), np.inf)
        if (positive := penalties[penalties > 0]).size:
            for i, (U, s) in enumerate(self.spectra(degrees, first, positive.min())):
                part = slice(first, first + len(s))
                directions[i, part, part], values[i, part, 0] = U, s
        with np.errstate(over="ignore"):
            kept = 1 / (1 + (np.sqrt(penalties) / np.maximum(values, 1e-300)) ** 2)
        kept *= (np.arange(size) <= degrees[:, None])[:, :, None]
        return np.linalg.inv(self.R) @ directions, kept, kept * (self.z @ directions)[:, :, None]


def jacobi(matrix: Array) -> tuple[Array, Array, Array]:
    from scipy.linalg.lapack import dgejsv  # slow to import, and only a penalty needs it

    if not matrix.size:
        return matrix, np.zeros(0), matrix
    s, U, V, work, _, _ = dgejsv(matrix, joba=2, jobr=0, jobp=0)
    return U, s * (work[0] / work[1]), V


def graded(triangle: Array) -> Array:
    """Return a pivoted Cholesky factor of triangle @ triangle.T: safe to round to float64."""
    gram, factor = triangle @ triangle.T, np.zeros(triangle.shape)
    for k in range(len(gram)):
        pivot = gram.diagonal().argmax()
        factor[:, k] = column = gram[pivot] / gram[pivot, pivot].sqrt()
        gram -= np.outer(column, column)
        gram[pivot] = gram[:, pivot] = Decimal(0)
    return factor


def coefficients(basis: Basis, weights: Array, x: Array, y: Array, penalties: Array) -> Array:
    """Rewrite a fit in powers of x, given the penalty on each coefficient.

    That cancels most digits, so a Newton step in ever more of them undoes the weights' rounding.
    A step that would move the curve corrects more than rounding, and is not taken.
    """
    size, digits, previous = len(weights), 50 + 3 * len(weights), np.full(len(weights), np.nan)
    while True:
        with localcontext(Context(prec=digits, traps=[])):
            w = solve(basis.powers(decimals(np.eye(size))), decimals(weights))
            xs, ys, power, sums, right = decimals(x), decimals(y), decimals(1 + 0 * x), [], []
            for k in range(2 * size - 1):
                sums.append(power.sum())
                right += [power @ ys] if k < size else []
                power *= xs
            gram = np.array([sums[k : k + size] for k in range(size)])
            best = solve(gram + decimals(np.diag(penalties)), np.array(right))
            moved = (best - w) @ gram @ (best - w) > ys @ ys / 10**12
        rounded = best.astype(float)
        if best[0].is_finite() and np.allclose(rounded, previous, rtol=1e-15, atol=0):
            return np.asarray(w.astype(float) if moved else rounded + 0.0)  # no negative zeros
        digits, previous = 2 * digits, rounded


def solve(A: Array, b: Array) -> Array:
    """Solve a triangular or positive definite system of decimals, overwriting it."""
    for k in range(len(b)):
        factors = A[k + 1 :, k] / A[k, k]
        A[k + 1 :, k:] -= np.outer(factors, A[k, k:])
        b[k + 1 :] -= factors * b[k]
    for k in reversed(range(len(b))):
        b[k] = (b[k] - A[k, k + 1 :] @ b[k + 1 :]) / A[k, k]
    return b
