"""The scikit-learn side of all five methods: checking, seeding, recording and predicting."""

from collections.abc import Callable, Iterator
from copy import copy, deepcopy
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import check_consistent_length, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from coursekit.checks import Array, count
from coursekit.cotraining import inputs
from coursekit.cotraining.inputs import Table, as_table, take_columns
from coursekit.cotraining.learner import COUNTERS, Batch, Learner
from coursekit.cotraining.rules import settle
from coursekit.cotraining.unlabeled import append_unlabeled, check_scale


def seeded(estimator: Any, rng: np.random.Generator) -> Any:
    """Clone a classifier and seed whatever in it would use the global random state."""
    if (
        not isinstance(estimator, BaseEstimator)
        or get_tags(estimator).estimator_type not in ("classifier", None)
        or not hasattr(type(estimator), "predict")  # a stack's appears only once it is fitted
    ):
        raise ValueError(f"A learner must be a scikit-learn classifier, not {estimator!r}.")
    estimator = clone(estimator)
    for name, value in estimator.get_params().items():
        if name.split("__")[-1] == "random_state" and value is None:
            estimator.set_params(**{name: int(rng.integers(2**31))})
    return estimator


@dataclass(eq=False, repr=False)
class Ensemble(ClassifierMixin, BaseEstimator):
    """Learners that a rule trains together."""

    estimator: Any = None
    random_state: Any = field(default=0, kw_only=True)
    _defaults: ClassVar[list[Any]]  # the default estimator of each learner
    _rule: ClassVar[Callable[..., Iterator[list[Batch]]]]  # checks the settings, starts the rule
    __metadata_request__fit: ClassVar = {"X_unlabeled": True}

    def _stage(self, learners: list[Learner]) -> Self:
        self.estimators_ = [f.model for f in learners]
        return copy(self)

    def _estimators(self) -> list[Any]:
        given = self._defaults if self.estimator is None else self.estimator
        return list(given) if isinstance(given, list | tuple) else [given] * len(self._defaults)

    def fit(self, X: Table, y: Any, X_unlabeled: Any = None) -> Self:
        """Learn from the labelled rows and the unlabelled ones.

        Parameters
        ----------
        X : array, sparse matrix, DataFrame or list of texts
            The labelled rows, in any form that the learners take.
        y : array of shape (rows,)
            Their labels. No value marks a row as unlabelled, so -1 beside two other classes is
            refused if ``X_unlabeled`` is missing, has as many rows, or -1 is half of ``y``.
        X_unlabeled : like X, or Unlabeled, optional
            The unlabelled rows. Put preprocessing inside ``estimator``, as a ``Pipeline``: one
            around this classifier transforms only ``X``. Rows that are plainly not on the scale
            of ``X`` are refused.

        Returns
        -------
        self
            With the fitted learners in ``estimators_``, and in ``rounds_`` one list of
            :class:`Batch` for each round.
        """
        for _ in self.staged_fit(X, y, X_unlabeled):
            pass
        return self

    def staged_fit(self, X: Table, y: Any, X_unlabeled: Any = None) -> Iterator[Self]:
        """Fit once, yielding the fitted model before the first round and after each round."""
        self.__dict__.pop("estimators_", None)  # a refused fit must not leave the last one's
        count(getattr(self, "max_rounds", 0), "max_rounds")
        X = as_table(X)
        validate_data(self, X, y, skip_check_array=True)
        check_consistent_length(X, y)
        self.views_ = [None] * len(self._defaults)
        if hasattr(self, "views"):
            self.views_ = inputs.check_views(self.views, X)
        if len(estimators := self._estimators()) != len(self.views_):
            raise ValueError(f"estimator must be one classifier or a list of {len(self.views_)}.")
        dense = isinstance(X, np.ndarray) and X.dtype.kind in "biuf"
        if dense and all(type(f) in COUNTERS for f in estimators):
            X = inputs.as_csr(X)  # they count sparse rows; this saves a dense copy of U
        n, X = X.shape[0], append_unlabeled(self, X, X_unlabeled)
        y = inputs.check_labels(y, None if X_unlabeled is None else X.shape[0] - n)
        self.classes_, self.n_unlabeled_ = np.unique(y), X.shape[0] - n
        check_scale(X, n)
        rng = np.random.default_rng(deepcopy(self.random_state))
        seed, learners = int(rng.integers(2**31)), []
        for estimator, view in zip(estimators, self.views_, strict=True):
            sample = self._bootstrap(y, rng) if hasattr(self, "_bootstrap") else None
            learners.append(Learner(seeded(estimator, rng), take_columns(X, view), y, sample, seed))
        rounds = self._rule(learners, rng)
        self.rounds_: list[list[Batch]] = []
        yield self._stage(learners)
        for batches in rounds if self.n_unlabeled_ else ():
            self.rounds_ = [*self.rounds_, batches]
            yield self._stage(learners)

    def _each(self, X: Table) -> list[tuple[Any, Table]]:
        """Pair each fitted learner with its view of X."""
        check_is_fitted(self, "estimators_")
        X = validate_data(self, as_table(X), reset=False, skip_check_array=True)
        return [(f, take_columns(X, v)) for f, v in zip(self.estimators_, self.views_, strict=True)]

    def predict_each(self, X: Table) -> Array:
        """Return each learner's own predictions, shape (learners, rows)."""
        return np.array([f.predict(view) for f, view in self._each(X)])

    def predict_proba(self, X: Table) -> Array:
        """Return the combined class probabilities, shape (rows, classes)."""
        votes = self.predict_each(X)
        shares = (votes[..., None] == self.classes_).mean(axis=0)
        winner = settle(*votes)[:, None] == self.classes_  # gets a hair more, to break a tie
        return np.asarray((shares + 1e-9 * winner) / (1 + 1e-9))

    def predict(self, X: Table) -> Array:
        """Return the combined prediction for each row."""
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        inner = [get_tags(f) for f in self._estimators() if isinstance(f, BaseEstimator)]
        tags.input_tags.sparse = all(t.input_tags.sparse for t in inner)
        tags.input_tags.allow_nan = all(t.input_tags.allow_nan for t in inner)
        tags.input_tags.positive_only = any(t.input_tags.positive_only for t in inner)
        tags.classifier_tags.poor_score = tags.input_tags.positive_only  # on rows of no counts
        return tags
