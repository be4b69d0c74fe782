"""Take in the unlabelled rows, which scikit-learn's Pipeline hands on untransformed."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils.validation import validate_data

from coursekit.cotraining.inputs import Table, as_csr, as_table


class Unlabeled(NamedTuple):
    """Unlabelled rows that cross-validation hands whole to every fold.

    scikit-learn slices any fit parameter that has exactly as many rows as ``X``, so each fold
    would get only a part. Pass ``X_unlabeled=Unlabeled(rows)`` to ``GridSearchCV.fit``, or in
    the ``params`` of ``cross_val_score``, and any number of rows stays whole.

    Examples
    --------
    >>> from coursekit.cotraining import TriTraining
    >>> TriTraining().fit([[0], [9]], ["a", "b"], Unlabeled([[1], [8]])).n_unlabeled_
    2
    """

    rows: Table


def far_from(A: Any, B: Any, slack: float) -> Any:
    """Find the columns where over 40 % of B lies far outside the range of A.

    Few rows have a narrow range by chance, so "far" is `slack` times 47 half-ranges from the
    middle for four rows, 11 for six, 2.6 for 24, and 2 in the limit.
    """
    low, high = A.min(axis=0), A.max(axis=0)
    reach = slack * (1 + 1e5 ** (1 / np.maximum(A.count(axis=0) - 1, 1))) * (high - low) / 2
    outside = abs(B - (low + high) / 2) > reach
    return np.ma.filled((high > low) & (outside.mean(axis=0) > 0.4), False)


def check_scale(X: Table, n: int) -> None:
    """Refuse the rows after the first n if a quarter of the varying columns change their scale."""
    if hasattr(X, "iloc"):
        X = X.infer_objects().select_dtypes("number").to_numpy(float, na_value=np.nan)
    if X.ndim != 2 or X.dtype.kind not in "biuf" or min(n, X.shape[0] - n) < 4:
        return
    # Of sparse rows, the entries other than zero are compared, as a single column.
    A, B = np.split(X.data[:, None], [X.indptr[n]]) if sparse.issparse(X) else (X[:n], X[n:])
    if not (A.size and B.size):
        return
    A, B = (T[:: 1 + len(T) // 300, :: 1 + T.shape[1] // 200] for T in (A, B))  # a sample will do
    A, B = (np.ma.masked_invalid(T.astype(float)) for T in (A, B))
    off = far_from(A, B, 1) | far_from(B, A, 5)
    if len(B) >= 20:  # whole numbers beside fractions, as after scaling counts or 0/1 columns
        off |= ((B % 1 == 0).all(axis=0) & ((A % 1 > 0).mean(axis=0) > 0.5)).filled(False)
    if off.any() and 4 * off.sum() >= (A.max(axis=0) > A.min(axis=0)).filled(0).sum():
        raise ValueError(
            "X_unlabeled is not on the scale of X. A Pipeline around this classifier transforms "
            "only X: put the steps inside, as estimator=make_pipeline(scaler, classifier)."
        )


def append_unlabeled(model: Any, X: Table, given: Any) -> Table:
    """Return one table: the rows of X, then the unlabelled ones."""
    # A Pipeline's transform_input turns an Unlabeled into a plain tuple.
    single = isinstance(given, tuple) and len(given) == 1 and np.ndim(given[0]) == X.ndim
    U = given[0] if single or isinstance(given, Unlabeled) else given
    if U is None or getattr(U, "shape", ())[:1] == (0,) or (isinstance(U, list | tuple) and not U):
        return X
    try:
        validate_data(model, U := as_table(U), reset=False, skip_check_array=True)
        if sparse.issparse(X) or sparse.issparse(U):
            return sparse.vstack([as_csr(X), as_csr(U)], format="csr")
        if not hasattr(X, "iloc"):
            return np.concatenate([X, U])
        if hasattr(U, "iloc") and not U.columns.equals(X.columns):
            raise ValueError("their names or their order differ.")
        import pandas as pd  # only users who bring a DataFrame need pandas

        both = pd.concat([X, pd.DataFrame(U).set_axis(X.columns, axis=1)], ignore_index=True)
    except ValueError as error:
        raise ValueError(f"X_unlabeled must be a table with the columns of X: {error}") from error
    # concat forgets that a column is categorical if the categories differ
    return both.astype(dict.fromkeys(X.select_dtypes("category"), "category"))
