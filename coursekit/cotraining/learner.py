"""A classifier together with its data, and the record of what it is taught."""

from copy import deepcopy
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import log_softmax
from sklearn.base import clone
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline

from coursekit.checks import Array
from coursekit.cotraining.inputs import Table, take_rows
from coursekit.cotraining.naive_bayes import NaiveBayes, as_counts, log_joint, with_rows

COUNTERS = NaiveBayes, MultinomialNB  # they learn more rows by adding to their counts


class Batch(NamedTuple):
    """Rows of ``X_unlabeled`` that some learners labelled for others in one round."""

    teachers: tuple[int, ...]
    """Who labelled the rows, as positions in ``estimators_``."""
    students: tuple[int, ...]
    """Who learned from them."""
    rows: Array
    """Positions in ``X_unlabeled``."""
    labels: Array
    """The label that each row was given."""


def log_proba(model: Any, X: Table, margins: bool = False) -> Array:
    """Get finite log-probabilities from any classifier; `margins` prefers decision_function."""
    if hasattr(model, "decision_function") and (margins or not hasattr(model, "predict_proba")):
        if getattr(model, "decision_function_shape", None) == "ovo" and len(model.classes_) > 2:
            raise ValueError("A learner must score each class: use decision_function_shape='ovr'.")
        d = model.decision_function(X)
        return np.asarray(log_softmax(np.c_[-d, d] / 2 if d.ndim == 1 else d, axis=1))
    with np.errstate(divide="ignore"):
        if hasattr(model, "predict_log_proba"):
            logs = model.predict_log_proba(X)
        elif hasattr(model, "predict_proba"):
            logs = np.log(model.predict_proba(X))
        else:
            logs = np.log(1.0 * (model.predict(X)[:, None] == model.classes_))
    if np.isnan(logs).any():
        raise ValueError(f"{model!r} gave NaN probabilities. Are all its columns constant?")
    return np.where(np.isneginf(logs), -745, logs).astype(float)  # exp(-745) is the least float


class Cautious(Pipeline):
    """A scaler, and a classifier that gives little weight to the rows that it is taught."""

    def fit(self, X: Table, y: Array, n_labeled: int | None = None) -> Self:
        """The rows after `n_labeled` weigh at most half of L, and no class gains weight by them."""
        c, n = np.unique_inverse(y).inverse_indices, n_labeled or len(y)
        w = np.where(np.arange(len(y)) < n, 1, n / max(n, 2 * (len(y) - n)))
        self[1].fit(self[0].fit_transform(X), y, w * (np.bincount(c[:n]) / np.bincount(c, w))[c])
        return self


class Learner:
    """One classifier with its view of the data, which the rules address by row number in U.

    Parameters
    ----------
    estimator : classifier
        Copied for every fit.
    X : table
        The rows of L, then those of U.
    y : ndarray
        The labels of L.
    sample : ndarray, optional
        The rows of L for the first fit; by default all.
    seed : int, default=0
        Shuffles the folds of ``held_out``.

    Examples
    --------
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> f = Learner(KNeighborsClassifier(1), np.array([[0], [9], [4], [6]]), np.array([0, 1]))
    >>> f.on_U
    array([0, 1])
    >>> f.add(np.array([0]), np.array([1]))
    >>> f.on_U
    array([1, 1])
    """

    def __init__(
        self, estimator: Any, X: Table, y: Array, sample: Array | None = None, seed: int = 0
    ) -> None:
        self.estimator, self.X, self.y, self.seed = clone(estimator), X, y, seed
        self.classes = np.unique(y)
        self.L, self.U = np.arange(len(y)), np.arange(X.shape[0] - len(y))
        self.X_L, self.X_U = take_rows(X, slice(len(y))), take_rows(X, slice(len(y), None))
        self.rows, self.labels = self.U[:0], y[:0]  # what it has been taught
        self.model = self._fit(self.L if sample is None else sample)
        try:  # at once, and not in whichever round happens to draw a bad row
            self._counts = as_counts(self.model, X) if type(estimator) in COUNTERS else None
            if self._counts is None and len(self.U):
                self.model.predict(self.X_U)
        except (ValueError, AttributeError, TypeError) as error:
            raise ValueError(f"A learner cannot take X_unlabeled: {error}") from error

    def _fit(self, labelled: Array) -> Any:
        X = take_rows(self.X, np.concatenate([labelled, len(self.y) + self.rows]))
        model, y = deepcopy(self.estimator), np.concatenate([self.y[labelled], self.labels])
        return model.fit(X, y, len(labelled)) if isinstance(model, Cautious) else model.fit(X, y)

    def refit(self, rows: Array, labels: Array) -> None:
        """Learn from L and these rows of U, forgetting earlier rows of U."""
        self.rows, self.labels = rows, labels
        self.model = self._fit(self.L)
        vars(self).pop("held_out", None)

    def add(self, rows: Array, labels: Array) -> None:
        """Learn from these rows of U as well."""
        self.rows = np.concatenate([self.rows, rows])
        self.labels = np.concatenate([self.labels, labels])
        if self._counts is None:
            self.model = self._fit(self.L)
        else:
            self.model = with_rows(self.model, self._counts, len(self.y) + rows, labels)
        vars(self).pop("held_out", None)

    def log_odds(self, rows: Array) -> Array:
        """Score each class against the rest on rows of U. Probabilities would tie at 1."""
        if self._counts is None:
            scores = log_proba(self.model, take_rows(self.X_U, rows), margins=True)
        else:
            scores = log_joint(self.model, self._counts, len(self.y) + rows)
        rest = np.where(np.eye(len(self.classes), dtype=bool), -np.inf, scores[:, None])
        return np.asarray(scores - np.logaddexp.reduce(rest, axis=2))

    @property
    def on_L(self) -> Array:
        """The predicted labels of L."""
        return np.asarray(self.model.predict(self.X_L))

    @property
    def on_U(self) -> Array:
        """The predicted labels of U."""
        return np.asarray(self.model.predict(self.X_U))

    @property
    def proba_U(self) -> Array:
        """The class probabilities of U."""
        return np.asarray(np.exp(log_proba(self.model, self.X_U)))

    @cached_property
    def held_out(self) -> Array:
        """The class probabilities of L, each row's from a fit without it (up to five folds)."""
        counts = np.unique_counts(self.y).counts
        if counts.min() < 2:
            raise ValueError(
                f"Class {self.classes[counts.argmin()]} has only 1 sample. "
                "This method cross-validates, so it needs two labelled rows of each class."
            )
        proba = np.empty((len(self.y), len(self.classes)))
        folds = StratifiedKFold(min(5, counts.min()), shuffle=True, random_state=self.seed)
        for train, test in folds.split(self.L, self.y):
            proba[test] = np.exp(log_proba(self._fit(train), take_rows(self.X, test)))
        return proba
