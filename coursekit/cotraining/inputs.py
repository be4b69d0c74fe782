"""Check what users pass: tables of any kind, labels and views."""

from collections import Counter
from numbers import Number
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.utils import _safe_indexing, check_array, column_or_1d

from coursekit.checks import Array, labels

Table: TypeAlias = Any  # an array, a CSR matrix or a pandas DataFrame


def as_csr(X: Table) -> Table:
    """Return a CSR matrix, with the 32-bit indices that scikit-learn's trees need if they fit."""
    if not sparse.issparse(X):  # several times faster than SciPy's own conversion
        X = check_array(X, ensure_all_finite=False)
        cells = np.divmod(np.flatnonzero(X != 0), X.shape[1])
        X = sparse.coo_array((X[cells].astype(float), cells), X.shape)
    X = X.tocsr()
    if X.indices.dtype != np.int32 and max(X.nnz, *X.shape) < 2**31:
        X = type(X)((X.data, *sparse.safely_cast_index_arrays(X)), X.shape)
    return X


def as_table(X: Any) -> Table:
    """Make X indexable by row. Its values are for the learners to judge."""
    if hasattr(X, "iloc") and X.ndim == 2:
        return X
    if isinstance(X, list | tuple):
        cells = np.asarray(X, dtype=object)  # or NumPy pads every text to the longest
        X = X if all(isinstance(cell, Number) for cell in cells.flat) else cells
    X = as_csr(X) if sparse.issparse(X) else np.asarray(X)
    documents = X.ndim == 1 and X.dtype.kind in "OUST"
    return check_array(X, "csr", dtype=None, ensure_all_finite=False, ensure_2d=not documents)


def check_labels(y: Any, n_unlabeled: int | None) -> Array:
    """Refuse labels that are missing, or marked -1 as in scikit-learn's own semi-supervision."""
    column = column_or_1d(np.asarray(y), warn=True)
    distinct = Counter(np.asarray(y, dtype=object).flat)
    marks = [-1, "-1", "-1.0", b"-1", "-" if column.dtype == "U1" else -1]  # as NumPy stores it
    marked = sum(distinct[mark] for mark in set(marks)) if len(distinct) > 2 else 0
    like_U = n_unlabeled and (2 * marked >= len(column) or marked == n_unlabeled)
    if marked and (n_unlabeled is None or like_U):
        raise ValueError(
            "y holds -1 beside other classes. Unlabelled rows go in X_unlabeled, not in X. "
            "If -1 is a real class, rename it, or pass X_unlabeled=[] if there are no such rows."
        )
    if len(distinct) == 1:
        raise ValueError(f"y holds only one class, {column[0]}; at least two are needed.")
    return labels(y, "y (unlabelled rows go in X_unlabeled)")


def check_views(views: Any, X: Table) -> list[Any]:
    """Turn two ColumnTransformer-style selections into column positions."""
    n = X.shape[1] if X.ndim == 2 else 1
    if n < 2:
        raise ValueError(f"Two views need at least two columns, but X has {n} feature(s).")
    views = [slice(n // 2), slice(n // 2, n)] if views is None else views
    views = views.tolist() if isinstance(views, np.ndarray) else views
    if not isinstance(views, list | tuple) or len(views) != 2:
        raise ValueError(f"views must be a list of two selections of columns, not {views!r}.")
    positions = np.arange(n)[None]
    if hasattr(X, "iloc"):
        positions = type(X)(positions, columns=X.columns)
    found = []
    for i, view in enumerate(views):
        view = view(X) if callable(view) else list(view) if isinstance(view, range) else view
        try:
            found.append(np.asarray(_safe_indexing(positions, view, axis=1))[0])
        except (IndexError, KeyError, TypeError, ValueError) as error:
            raise ValueError(f"views[{i}] does not select columns of X: {error}") from error
        if view is None or found[i].size == 0:
            raise ValueError(f"views[{i}] is empty: it selects no column.")
        if found[i].ndim == 0 and take_columns(X, found[i]).dtype.kind in "biuf":
            raise ValueError(f"views[{i}] is one column of numbers: write it as [{view!r}].")
    if (shared := np.intersect1d(*found)).size:
        raise ValueError(f"The views overlap: both hold the columns at {shared[:5].tolist()}.")
    return found


def take_rows(X: Table, rows: Array | slice) -> Table:
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]


def take_columns(X: Table, view: Any) -> Table:
    if view is None:
        return X
    if view.ndim and (np.diff(view) == 1).all():
        view = slice(view[0], view[-1] + 1)  # much faster than a list of positions
    return X.iloc[:, view] if hasattr(X, "iloc") else X[:, view]
