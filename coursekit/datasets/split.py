"""Turn a fully labelled data set into a semi-supervised experiment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import _safe_indexing, indexable

from coursekit.checks import Array, labels, whole


@dataclass(frozen=True)
class Split:
    """What :func:`hide_labels` returns: three parts that share no row.

    Attributes
    ----------
    X, y
        The labelled rows and their labels.
    X_unlabeled, y_hidden
        The unlabelled rows, and the labels that only the experimenter may see.
    X_test, y_test
        The test rows and their labels.
    """

    X: Any
    y: Array
    X_unlabeled: Any
    y_hidden: Array
    X_test: Any
    y_test: Array


def hide_labels(
    X: Any,
    y: ArrayLike,
    n_labeled: Sequence[int],
    *,
    test_size: float = 0.25,
    random_state: int | np.random.Generator | None = None,
) -> Split:
    """Split the rows at random into a labelled, an unlabelled and a test part.

    Parameters
    ----------
    X : array-like, sparse matrix or DataFrame of shape (n_rows, n_features)
        The rows.
    y : array-like of shape (n_rows,)
        Their labels.
    n_labeled : sequence of int
        How many rows of each class keep their label, in the sorted order of the classes.
    test_size : float in (0, 1), default=0.25
        The share of all rows that is set aside for testing, rounded up.
    random_state : int, Generator or None, default=None
        The seed. With one seed, more labels leave the test part as it is and extend the
        labelled part.

    Examples
    --------
    >>> split = hide_labels(np.eye(40), np.arange(40) % 2, (3, 1), random_state=0)
    >>> sorted(split.y.tolist()), len(split.X_unlabeled), len(split.X_test)
    ([0, 0, 0, 1], 26, 10)
    """
    X, label_of = indexable(X, labels(y, "y"))
    classes, counts = np.unique(label_of), whole(n_labeled, "n_labeled", 1).astype(int)
    if counts.shape != classes.shape:
        raise ValueError(f"n_labeled needs one number for each of the {len(classes)} classes")
    if not 0 < test_size < 1:
        raise ValueError(f"test_size must lie strictly between 0 and 1, got {test_size}")

    order = np.random.default_rng(random_state).permutation(len(label_of))
    n_test = np.ceil(round(test_size * len(label_of), 9))  # in floats, 0.07 * 100 exceeds 7
    test, rest = np.split(order, [int(n_test)])
    keeps_label = np.zeros(len(rest), dtype=bool)
    for label, count in zip(classes, counts, strict=True):
        members = np.flatnonzero(label_of[rest] == label)
        if len(members) < count:
            raise ValueError(
                f"class {label} has {len(members)} rows outside the test part, too few for "
                f"{count} labels"
            )
        keeps_label[members[:count]] = True
    parts = rest[keeps_label], rest[~keeps_label], test
    return Split(*(_safe_indexing(data, rows) for rows in parts for data in (X, label_of)))
