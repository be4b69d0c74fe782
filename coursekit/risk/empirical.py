"""The empirical risk under the 0-1 loss."""

import numpy as np
from numpy.typing import ArrayLike

from coursekit.checks import labels


def empirical_risk(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Return the share of patterns that are misclassified.

    For labels -1 and +1 this is the mean of ``|y_pred - y_true| / 2``. The result is the same
    for any other names of the classes, provided that both arguments use the same names.

    Parameters
    ----------
    y_true, y_pred : array-like of shape (n,) or (n, 1)
        True and predicted labels: whole numbers, booleans or strings.

    Examples
    --------
    >>> empirical_risk([1, -1, 1, 1], [1, 1, 1, 1])
    0.25
    >>> empirical_risk(["a", "b", "a", "a"], ["a", "a", "a", "a"])
    0.25
    """
    truth, predicted = labels(y_true, "y_true"), labels(y_pred, "y_pred")
    if len(truth) != len(predicted):
        raise ValueError(f"y_true has {len(truth)} labels but y_pred has {len(predicted)}")
    if (truth.dtype.kind in "OSU") != (predicted.dtype.kind in "OSU"):
        raise ValueError("one of y_true and y_pred holds strings and the other numbers")
    if truth.dtype.kind not in "OSU" and {truth.min(), predicted.min()} == {0, -1}:
        signed, binary = sorted([truth, predicted], key=np.min)
        if binary.max() <= 1 and (np.abs(signed) == 1).all():
            raise ValueError("one of y_true and y_pred uses labels 0/1 and the other -1/+1")
    return int(np.count_nonzero(truth != predicted)) / len(truth)
