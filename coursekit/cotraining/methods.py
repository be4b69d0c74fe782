"""The five methods as scikit-learn classifiers: their settings, defaults and predictions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.random import Generator
from scipy.special import softmax
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from coursekit.checks import Array, count
from coursekit.cotraining import rules
from coursekit.cotraining.ensemble import Ensemble, seeded
from coursekit.cotraining.inputs import Table
from coursekit.cotraining.learner import Batch, Cautious, Learner, log_proba
from coursekit.cotraining.naive_bayes import NaiveBayes


def cautious(classifier: Any) -> Cautious:
    return Cautious([("scale", StandardScaler(with_mean=False)), ("classifier", classifier)])


def class_ratio(y: Array, most: int) -> list[int]:
    """Find the smallest whole numbers within a tenth of the class ratio, up to `most` in all."""
    counts = np.unique_counts(y).counts
    multiples = (k * counts / counts.min() for k in range(1, 7))
    picks = next(m.round() for m in multiples if np.allclose(m.round(), m, rtol=0.1))
    if picks.sum() > most:
        picks = 1 + max(most - len(counts), 0) * counts // counts.sum()
    return [int(n) for n in picks]


@dataclass(eq=False, repr=False, kw_only=True)
class CoTraining(Ensemble):
    """Co-training of two views (Blum and Mitchell, 1998).

    In each round, each view's learner labels the rows of a random pool that it is surest of.
    Both learn from them and the pool is refilled. The second view picks from what the first
    left, and training stops when the pool cannot supply a whole round. Prediction multiplies
    the two views' class probabilities.

    Parameters
    ----------
    estimator : classifier or list of two, default=NaiveBayes()
    views : list of two column selections, default=the two halves of the columns
        As in ``ColumnTransformer``: a single name or position gives a vectorizer its 1-D input.
    picks : dict, default=the class ratio of ``y``
        How many rows of each class each view labels in a round.

    Examples
    --------
    Column 1 occurs in no labelled row. The second view explains it to the first.

    >>> X, U = [[1, 0, 0, 1, 0], [0, 0, 1, 0, 1]], [[1, 0, 0, 1, 0], [0, 1, 0, 0, 1]] * 2
    >>> model = CoTraining(views=[[0, 1, 2], [3, 4]])
    >>> for stage in model.staged_fit(X, ["no", "yes"], U):
    ...     print(stage.predict_proba([[0, 1, 0, 0, 0]]).round(2))
    [[0.5 0.5]]
    [[0.25 0.75]]
    """

    views: Any = None
    pool_size: int = 75
    max_rounds: int = 30
    picks: Mapping[Any, int] | None = None
    _defaults = [NaiveBayes()] * 2

    def _rule(self, learners: list[Learner], rng: Generator) -> Iterator[list[Batch]]:
        pool_size = count(self.pool_size, "pool_size", 1)
        classes = self.classes_.tolist()
        if self.picks is None:
            picks = class_ratio(learners[0].y, pool_size // 2)
        elif isinstance(self.picks, Mapping) and set(self.picks) == set(classes):
            picks = [count(self.picks[label], "Each count in picks", 1) for label in classes]
        else:
            raise ValueError(f"picks must be a dict with a count for each class of {classes}.")
        if self.n_unlabeled_:
            count(pool_size, "For both views' picks, pool_size", 2 * sum(picks))
        self.picks_ = dict(zip(classes, picks, strict=True))
        return rules.blum_mitchell(learners, picks, pool_size, int(self.max_rounds), rng)

    def predict_proba(self, X: Table) -> Array:
        return np.asarray(softmax(sum(log_proba(f, view) for f, view in self._each(X)), axis=1))


@dataclass(eq=False, repr=False, kw_only=True)
class ViewStacking(Ensemble):
    """One learner for each view, and a top-level learner that combines them.

    The top learner is fitted on out-of-fold class probabilities, so each class needs two
    labelled rows. Stacking is supervised: it accepts ``X_unlabeled`` and learns nothing from
    it, and ``rounds_`` is empty.

    Parameters
    ----------
    estimator : classifier or list of two, default=NaiveBayes()
    views : list of two column selections, default=the two halves of the columns
    final_estimator : classifier, default=LogisticRegression(class_weight="balanced")
        Without the balance, a dozen labels teach it only to name the larger class.

    Examples
    --------
    >>> X, y = [[2, 0, 1, 0], [0, 2, 0, 1]] * 2, ["no", "yes"] * 2
    >>> ViewStacking(views=[[0, 1], [2, 3]]).fit(X, y).predict([[0, 3, 0, 0]]).tolist()
    ['yes']
    """

    views: Any = None
    final_estimator: Any = None
    _defaults = [NaiveBayes()] * 2

    def _rule(self, learners: list[Learner], rng: Generator) -> Iterator[list[Batch]]:
        top = self.final_estimator
        top = LogisticRegression(class_weight="balanced") if top is None else top
        self.final_estimator_ = rules.stack_views(learners, seeded(top, rng))
        return iter(())

    def predict_proba(self, X: Table) -> Array:
        opinions = np.exp(np.hstack([log_proba(f, view) for f, view in self._each(X)]))
        return np.asarray(np.exp(log_proba(self.final_estimator_, opinions)))


@dataclass(eq=False, repr=False, kw_only=True)
class GoldmanZhou(Ensemble):
    """Two different algorithms that label rows for each other, after Goldman and Zhou (2000).

    A learner's regions are its leaves if it is a tree, and otherwise its predicted classes.
    Cross-validation on the labelled rows gives a 95 % Wilson interval for the accuracy of each
    learner and each region. Best region first, a teacher hands over the region's unlabelled
    rows that the student lacks, if the region's upper end exceeds the student's lower end and
    the student's :func:`effective_size` rises. One minus the region's lower end counts as the
    share of wrong labels. A row is predicted by the learner with the highest interval midpoint,
    overall or in that row's region; a tie goes to the first.

    Parameters
    ----------
    estimator : list of two classifiers, default=a logistic regression and a linear SVM
        A region holds one class, so a student is often taught that class alone and then names it
        too often. The defaults keep the class ratio of ``y``, and give taught rows little weight.

    Examples
    --------
    >>> X, y = [[x] for x in [*range(20), *range(40, 60)]], ["low"] * 20 + ["high"] * 20
    >>> model = GoldmanZhou().fit(X, y, [[21], [38]])
    >>> [(batch.teachers, batch.students, len(batch.rows)) for batch in model.rounds_[0]]
    [((0,), (1,), 2), ((1,), (0,), 2)]
    """

    max_rounds: int = 30
    _defaults = [
        cautious(LogisticRegression(max_iter=1000)),
        cautious(LinearSVC(C=0.1, dual=False, intercept_scaling=10)),
    ]

    def _rule(self, learners: list[Learner], rng: Generator) -> Iterator[list[Batch]]:
        return rules.goldman_zhou(learners, int(self.max_rounds))

    def _stage(self, learners: list[Learner]) -> Self:
        self.intervals_ = [rules.accuracy_interval(f, f.L) for f in learners]
        self.region_intervals_ = [rules.region_intervals(f) for f in learners]
        return super()._stage(learners)

    def predict_proba(self, X: Table) -> Array:
        first, second = (np.exp(log_proba(f, view)) for f, view in self._each(X))
        trust = np.empty((2, len(first)))
        for i, (overall, (f, view)) in enumerate(zip(self.intervals_, self._each(X), strict=True)):
            for z, rows in rules.regions(f, view).items():
                trust[i, rows] = max(sum(overall), sum(self.region_intervals_[i].get(z, overall)))
        return np.asarray(np.where((trust[0] >= trust[1])[:, None], first, second))


@dataclass(eq=False, repr=False, kw_only=True)
class TriTraining(Ensemble):
    """Tri-training, after Zhou and Li (2005).

    Three learners start from bootstrap samples, drawn within each class so that none is lost.
    In each round, a learner is offered the unlabelled rows on which the other two agree. Their
    error ``e`` is measured on the labelled rows where they agree. It takes the offer, or a
    random part, if that is more rows than last time and yet ``e`` times their number is smaller.
    A learner's new batch replaces its last. Prediction is a vote, and the third learner
    breaks a three-way tie.

    Parameters
    ----------
    estimator : classifier or list of three, default=DecisionTreeClassifier()
    n_jobs : int, optional
        Threads that refit the learners. The result does not depend on it.

    Examples
    --------
    >>> model = TriTraining().fit([[0], [9]], ["low", "high"], [[1], [2], [8]])
    >>> batch = model.rounds_[0][0]
    >>> batch.teachers, batch.students, batch.labels.tolist()
    ((1, 2), (0,), ['low', 'low', 'high'])
    """

    max_rounds: int = 30
    n_jobs: int | None = None
    _defaults = [DecisionTreeClassifier()] * 3

    def _bootstrap(self, y: Array, rng: Generator) -> Array:
        _, classes, counts = np.unique(y, return_inverse=True, return_counts=True)
        by_class, starts = np.argsort(classes, kind="stable"), counts.cumsum() - counts
        return np.asarray(by_class[starts[classes] + rng.integers(counts[classes])])

    def _rule(self, learners: list[Learner], rng: Generator) -> Iterator[list[Batch]]:
        return rules.zhou_li(learners, int(self.max_rounds), rng, self.n_jobs)


@dataclass(eq=False, repr=False, kw_only=True)
class DisagreementCoTraining(Ensemble):
    """Three different algorithms, after Tanha, van Someren and Afsarmanesh (2011).

    Each learner is offered the unlabelled rows on which the other two agree with a mean
    probability of at least some cut. The least sure are dropped until the classes are in the
    labelled ratio. The error above a cut is (wrong + 1) / (rows + 2) on the cross-validated
    labelled rows, and must be under one half. The cut with the highest :func:`effective_size`
    is used, and its batch replaces the learner's last if it is worth more.
    In prediction, the third learner decides where the first two disagree.

    Parameters
    ----------
    estimator : list of three classifiers, default=a tree, a logistic regression, a small forest
        The defaults give taught rows little weight, or two weak learners would spoil a strong one.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [7], [8], [9]] * 2, [0, 0, 0, 1, 1, 1] * 2
    >>> model = DisagreementCoTraining().fit(X, y, [[-1], [10]])
    >>> model.rounds_[0][2]
    Batch(teachers=(0, 1), students=(2,), rows=array([0, 1]), labels=array([0, 1]))
    """

    max_rounds: int = 30
    _defaults = [
        cautious(DecisionTreeClassifier(min_samples_leaf=2)),
        cautious(LogisticRegression(max_iter=1000)),
        cautious(RandomForestClassifier(n_estimators=10)),
    ]

    def _rule(self, learners: list[Learner], rng: Generator) -> Iterator[list[Batch]]:
        return rules.tanha(learners, int(self.max_rounds))
