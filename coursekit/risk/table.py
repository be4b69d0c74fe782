"""The classifier that learns by heart."""

from collections import Counter
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from coursekit.checks import Array, labels


class TableClassifier(ClassifierMixin, BaseEstimator):
    """Repeat the label of a stored pattern, and answer ``classes_[0]`` for any other.

    A pattern that was stored with several labels gets its most frequent one.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    table_ : dict
        Maps each training pattern, as bytes, to its label.

    Examples
    --------
    >>> table = TableClassifier().fit([[0.0], [1.0]], [-1, 1])
    >>> table.predict([[1.0], [1.001]]).tolist()
    [1, -1]
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the patterns."""
        rows, answers = validate_data(self, X, y)
        self.classes_ = np.unique(labels(answers, "y"))
        seen = Counter(zip(keys(rows), answers.tolist(), strict=True))
        self.table_ = dict(entry for entry, _ in reversed(seen.most_common()))
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Look the patterns up."""
        check_is_fitted(self)
        rows = validate_data(self, X, reset=False)
        return np.array(look_up(self.table_, rows, self.classes_[0]), dtype=self.classes_.dtype)


def look_up(table: dict[Any, Any], X: Array, default: Any) -> list[Any]:
    """Answer from the table where it has an entry, and with the default everywhere else."""
    return [table.get(x, default) for x in keys(X)]


def keys(X: Array) -> list[bytes]:
    """Return each row's bytes; adding 0.0 makes -0.0 and 0.0 the same key."""
    return [row.tobytes() for row in np.asarray(X, dtype=float) + 0.0]
