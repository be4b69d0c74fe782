"""Certificates: upper bounds on the risk of a fitted scikit-learn classifier.

Each holds with probability at least ``1 - eta`` if the patterns are independent draws from the
distribution that the classifier will meet. To report the best of several certificates, count
them all in ``choices``.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC
from sklearn.utils.validation import check_is_fitted

from coursekit.checks import count
from coursekit.risk import bounds
from coursekit.risk.empirical import empirical_risk


def vapnik_certificate(
    classifier: Any,
    X: ArrayLike,
    y: ArrayLike,
    h: float | None = None,
    *,
    eta: float = 0.05,
    choices: int = 1,
) -> float:
    """Return training error plus confidence term, or 1 if that is less.

    Conditions: independent, identically distributed patterns of two classes. The classifier's
    family, features included, is one of `choices` that were fixed before the data were seen.

    Parameters
    ----------
    classifier : fitted classifier
    X, y : array-like
        The training patterns.
    h : float, optional
        VC dimension of the family. For a linear classifier the default is the number of features
        plus one, and a value below its number of nonzero weights is refused. A value estimated
        from the margin on these data is not valid. Any other classifier is fitted once more, to
        random labels, and refused if it learns those better than a family of dimension h can.
    eta : float
        Probability of failure.
    choices : int
        Number of families among which the data chose; `eta` is divided by it.

    Examples
    --------
    >>> from coursekit.risk import gaussian_sample
    >>> X, y = gaussian_sample(1000, [2, 0], random_state=0)
    >>> vapnik_certificate(SVC(kernel="linear").fit(X, y), X, y) < 0.2
    True
    """
    error = empirical_risk(y, classifier.predict(X))
    if len(np.union1d(y, getattr(classifier, "classes_", y))) > 2:
        raise ValueError("Vapnik's bound is for two classes, but there are more")
    last = classifier
    while isinstance(last, Pipeline) or hasattr(last, "best_estimator_"):
        last = last[-1] if isinstance(last, Pipeline) else last.best_estimator_
    parts = [last, *(last.get_params().values() if isinstance(last, BaseEstimator) else ())]
    if any(hasattr(part, "predict") and getattr(part, "kernel", "") == "rbf" for part in parts):
        raise ValueError("the RBF kernel has infinite VC dimension; use compression_certificate")
    if h is None and not hasattr(classifier, "coef_"):
        raise ValueError("the classifier is not linear: pass its family's VC dimension as h")
    h = classifier.coef_.shape[-1] + 1 if h is None else h
    term = float(bounds.confidence_term(h, np.size(y), _share(eta, choices)))
    if hasattr(last, "coef_"):
        if h < (used := (last.coef_ != 0).sum()):
            raise ValueError(f"h={h} is too small for a hyperplane with {used} weights")
    elif isinstance(classifier, BaseEstimator) and term < 0.5 and len(np.unique(y)) == 2:
        coins = np.random.default_rng(0).choice(np.unique(y), np.size(y))  # any risk is 0.5
        if empirical_risk(coins, clone(classifier).fit(X, coins).predict(X)) + term < 0.5:
            raise ValueError(f"h={h} is too small: this classifier learns random labels by heart")
    return min(1.0, error + term)


def compression_certificate(
    svm: SVC, X: ArrayLike, y: ArrayLike, *, eta: float = 0.05, choices: int = 1
) -> float:
    """Bound an SVM's risk by the number of its support vectors.

    Conditions: independent, identically distributed patterns. The SVM's settings are one of
    `choices` that were fixed before the data were seen, and nothing in `X` was fitted to the
    data: **no fitted scaler**. The function checks that the support vectors rebuild the SVM, to
    the solver's tolerance, and that the SVM is right on all other patterns. If every multiplier
    equals C, the nearest other pattern of each class fixes the offset and may count too.

    Parameters
    ----------
    svm : fitted sklearn.svm.SVC
        With ``tol`` at most 0.001, the default.
    X, y : dense array-like
        Exactly the patterns on which it was fitted.
    eta : float
        Probability of failure.
    choices : int
        Number of settings among which the data chose; `eta` is divided by it.

    Examples
    --------
    >>> from coursekit.risk import gaussian_sample
    >>> X, y = gaussian_sample(1000, [3, 0], random_state=0)
    >>> compression_certificate(SVC(kernel="linear").fit(X, y), X, y) < 0.1
    True
    """
    share = _share(eta, choices)
    if not isinstance(svm, SVC) or svm.kernel not in ("linear", "poly", "rbf", "sigmoid"):
        raise ValueError("svm must be an SVC with a built-in kernel, outside a pipeline or search")
    if (svm.gamma == "scale" and svm.kernel != "linear") or svm.class_weight == "balanced":
        raise ValueError('gamma="scale" and class_weight="balanced" depend on the data: fix them')
    if svm.tol > 1e-3:
        raise ValueError(f"tol={svm.tol} is too coarse to rebuild the SVM; use 0.001 or less")
    check_is_fitted(svm)
    rows, labels, support = np.asarray(X, dtype=float), np.ravel(y), svm.support_
    if rows.shape != svm.shape_fit_ or not np.array_equal(rows[support], svm.support_vectors_):
        raise ValueError("X must be exactly the dense array on which the SVM was fitted")
    if len(svm.classes_) != 2 or labels.shape != rows.shape[:1]:
        raise ValueError("y must hold one label of two classes for each row of X")
    scores = svm.decision_function(rows)
    order = abs(scores).argsort()
    others = order[~np.isin(order, support)]
    nearest = others[np.unique(labels[others], return_index=True)[1]]
    for kept in support, np.union1d(support, nearest):
        rebuilt = clone(svm).fit(rows[kept], labels[kept]).decision_function(rows)
        if np.allclose(rebuilt, scores, rtol=20 * svm.tol, atol=20 * svm.tol):
            break
    else:
        raise ValueError(
            "the support vectors do not rebuild this SVM: it was fitted with other labels or "
            "with sample weights, or at this C its offset is not unique"
        )
    if np.delete(svm.classes_[(rebuilt > 0).astype(int)] != labels, kept).any():
        raise ValueError("the SVM misclassifies a pattern that is not a support vector; check y")
    return float(bounds.compression_bound(len(kept), len(rows), share))


def holdout_certificate(
    classifier: Any, X_test: ArrayLike, y_test: ArrayLike, *, eta: float = 0.05, choices: int = 1
) -> float:
    """Return the Clopper-Pearson bound from the errors on a test set.

    Conditions: independent, identically distributed test patterns. The classifier is one of
    `choices` that were trained and tuned **without** them.

    Parameters
    ----------
    classifier : fitted classifier
    X_test, y_test : array-like
        The held-out patterns.
    eta : float
        Probability of failure.
    choices : int
        Number of classifiers compared on this test set; `eta` is divided by it.

    Examples
    --------
    >>> from coursekit.risk import gaussian_sample
    >>> svm = SVC().fit(*gaussian_sample(200, [2, 0], random_state=0))
    >>> holdout_certificate(svm, *gaussian_sample(1000, [2, 0], random_state=1)) < 0.06
    True
    """
    n = np.size(y_test)
    errors = round(n * empirical_risk(y_test, classifier.predict(X_test)))
    return float(bounds.clopper_pearson_bound(errors, n, _share(eta, choices)))


def _share(eta: float, choices: int) -> float:
    return float(bounds.probability(eta) / count(choices, "choices", 1))
