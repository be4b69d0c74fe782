"""Naive Bayes on word counts, and a shortcut for teaching and asking it a few rows at a time."""

from copy import copy
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import log_softmax
from sklearn.naive_bayes import MultinomialNB
from sklearn.utils.validation import check_non_negative

from coursekit.checks import Array
from coursekit.cotraining.inputs import Table, as_csr


class NaiveBayes(MultinomialNB):
    """Multinomial naive Bayes whose vocabulary is the words of its training rows.

    ``MultinomialNB`` also smooths the columns that it has never seen. With a dozen labelled
    pages those are most columns, and each counts as evidence for the class with less text.
    Here they count for nothing.

    Parameters
    ----------
    alpha : float, default=1.0
        Added to every count of a known word.

    Examples
    --------
    >>> model = NaiveBayes().fit([[3, 0, 0], [0, 1, 0]], ["a", "b"])
    >>> model.predict_proba([[0, 0, 5]])
    array([[0.5, 0.5]])
    """

    def __init__(self, alpha: float = 1.0) -> None:
        super().__init__(alpha=alpha)

    def _update_feature_log_prob(self, alpha: float) -> None:  # called whenever the counts change
        if not 0 < alpha < np.inf:
            raise ValueError(f"alpha must be positive, not {alpha!r}.")
        counts, known = self.feature_count_, self.feature_count_.any(axis=0)
        totals = counts.sum(axis=1, keepdims=True) + alpha * (np.count_nonzero(known) or 1)
        self.feature_log_prob_ = (np.log(counts + alpha) - np.log(totals)) * known

    # Rows often tie but for rounding. These two fix how it falls, and so what a sheet expects.
    def _update_class_log_prior(self, class_prior: None) -> None:
        with np.errstate(divide="ignore"):  # partial_fit may not have seen a class yet
            self.class_log_prior_ = np.log(self.class_count_ / self.class_count_.sum())

    def predict_log_proba(self, X: Table) -> Array:
        """Return log P(class | row), shape (rows, classes)."""
        return np.asarray(log_softmax(self.predict_joint_log_proba(X), axis=1))

    def _check_X(self, X: Table) -> Table:
        return as_counts(self, X)


def as_counts(model: Any, X: Table) -> Table:
    """Check rows once for a fitted model, so that the functions below need not."""
    X = sparse.csr_array(as_csr(MultinomialNB._check_X(model, X)), dtype=float)
    check_non_negative(X, "naive Bayes, which takes counts; choose another estimator")
    return X


def entries(X: Table, rows: Array) -> tuple[Array, Array, Array]:
    """Return the row, column and value of each entry of X[rows], without building that matrix."""
    starts, sizes = X.indptr[rows], X.indptr[rows + 1] - X.indptr[rows]
    cells = np.arange(sizes.sum()) + np.repeat(starts - sizes.cumsum() + sizes, sizes)
    return np.repeat(np.arange(len(rows)), sizes), X.indices[cells].astype(np.intp), X.data[cells]


def with_rows(model: Any, X: Table, rows: Array, labels: Array) -> Any:
    """Return a copy of the model that has counted X[rows] too, as a refit would."""
    model, classes = copy(model), model.classes_.searchsorted(labels)
    row, word, count = entries(X, rows)
    model.feature_count_ = model.feature_count_.copy()
    np.add.at(model.feature_count_.ravel(), classes[row] * X.shape[1] + word, count)
    model.class_count_ = model.class_count_ + np.bincount(classes, minlength=len(model.classes_))
    model._update_feature_log_prob(model._check_alpha())
    model._update_class_log_prior(model.class_prior)
    return model


def log_joint(model: Any, X: Table, rows: Array) -> Array:
    """Return log P(class, row) for X[rows]."""
    row, word, count = entries(X, rows)
    sums = [np.bincount(row, count * w[word], len(rows)) for w in model.feature_log_prob_]
    return np.asarray(np.transpose(sums) + model.class_log_prior_)
