"""The five rules, as the lessons print them. They trust their input; the classifiers check it.

L is the labelled set and U the unlabelled one. ``f.model`` is a scikit-learn classifier, and
``f.X_L``, ``f.y`` and ``f.X_U`` are its data. After each round a rule yields who taught what.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.ndimage import value_indices
from scipy.stats import binomtest
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.parallel import Parallel, delayed

from coursekit.checks import Array
from coursekit.cotraining.learner import Batch, Learner


def stack_views(learners: list[Learner], top: Any) -> Any:
    """Fit the top learner on what each view says about rows that it was not trained on."""
    opinions = np.hstack([f.held_out for f in learners])  # cross-validated probabilities
    return clone(top).fit(opinions, learners[0].y)  # y: the labels of L


def blum_mitchell(
    learners: list[Learner], picks: list[int], pool_size: int, max_rounds: int, rng: Generator
) -> Iterator[list[Batch]]:
    """Let each view label its surest rows of a small pool, and both learn from them."""
    U = rng.permutation(learners[0].U)  # the positions of the unlabelled rows, shuffled
    pool, U = U[:pool_size], U[pool_size:]
    labels = np.repeat(learners[0].classes, picks)  # picks[c] copies of class c
    for _ in range(max_rounds):
        if len(pool) < 2 * len(labels):
            return
        taught = []
        for view, f in enumerate(learners):
            odds = f.log_odds(pool)  # one column for each class; higher is surer
            best: list[int] = []
            for c, count in enumerate(picks):
                surest = np.argsort(-odds[:, c], kind="stable")[:count]
                odds[surest] = -np.inf  # no row gets two labels
                best.extend(surest)
            taught.append(Batch(teachers=(view,), students=(0, 1), rows=pool[best], labels=labels))
            pool = np.delete(pool, best)
        rows = np.concatenate([taught[0].rows, taught[1].rows])
        for f in learners:
            f.add(rows, np.concatenate([labels, labels]))  # train on these rows as well
        pool, U = np.concatenate([pool, U[: len(rows)]]), U[len(rows) :]
        yield taught  # only a record: who taught whom which rows


def effective_size(m: Any, w: Any) -> Any:
    """Return what m rows with w wrong labels are worth in clean rows (after Angluin and Laird)."""
    return m * np.maximum(1 - 2 * w / m, 0) ** 2


def goldman_zhou(learners: list[Learner], max_rounds: int) -> Iterator[list[Batch]]:
    """Let each learner label whole regions for the other, where that is worth the noise."""
    w = [0.0, 0.0]  # how many wrong labels each has been taught, by a cautious estimate
    for _ in range(max_rounds):
        taught = []
        for i, j in (0, 1), (1, 0):
            teacher, student = learners[i], learners[j]
            student_low, _high = accuracy_interval(student, student.L)  # on all of L
            n = len(student.y) + len(student.rows)  # L, and the rows of U taught so far
            rows_in, rows = regions(teacher.model, teacher.X_U), np.array([], dtype=int)
            for region, (low, high) in region_intervals(teacher).items():  # best region first
                new = np.setdiff1d(rows_in.get(region, rows[:0]), student.rows, assume_unique=True)
                n_new, w_new = n + len(new), w[j] + (1 - low) * len(new)
                if high > student_low and effective_size(n_new, w_new) > effective_size(n, w[j]):
                    n, w[j], rows = n_new, w_new, np.append(rows, new)
            if len(rows):
                labels = teacher.model.predict(teacher.X_U)[rows]
                taught.append(Batch(teachers=(i,), students=(j,), rows=rows, labels=labels))
        if not taught:
            return
        for batch in taught:  # the student trains on these rows as well
            learners[batch.students[0]].add(batch.rows, batch.labels)
        yield taught  # only a record: who taught whom which rows


def regions(model: Any, X: Any) -> dict[int, Array]:
    """Group rows by the leaf of a tree, or by the predicted class of any other model."""
    if isinstance(model, Pipeline):
        return regions(model[-1], model[:-1].transform(X) if len(model) > 1 else X)
    is_tree = isinstance(model, DecisionTreeClassifier)
    region = model.apply(X) if is_tree else np.searchsorted(model.classes_, model.predict(X))
    return {int(z): rows for z, (rows,) in value_indices(region).items()}  # region: its rows


def accuracy_interval(f: Learner, rows: Array) -> tuple[float, float]:
    """Return Wilson's 95 % interval for the cross-validated accuracy on some rows of L."""
    right = f.classes[f.held_out[rows].argmax(axis=1)] == f.y[rows]
    low, high = binomtest(right.sum(), len(rows), right.mean()).proportion_ci(method="wilson")
    return float(low), float(high)


def region_intervals(f: Learner) -> dict[int, tuple[float, float]]:
    """Return the interval of each region that holds labelled rows, highest lower end first."""
    found = {z: accuracy_interval(f, rows) for z, rows in regions(f.model, f.X_L).items()}
    return dict(sorted(found.items(), key=lambda item: -item[1][0]))


def affordable_size(e: Fraction, size: int, e_old: Fraction, size_old: int) -> int:
    """Return how many rows to take so that the set grows while its wrong labels fall, or 0."""
    if e * size >= e_old * size_old:
        size = ceil(e_old * size_old / e - 1)  # the largest with e * size < e_old * size_old
    return size if size > size_old else 0


def zhou_li(
    learners: list[Learner], max_rounds: int, rng: Generator, n_jobs: int | None
) -> Iterator[list[Batch]]:
    """Teach each learner what the other two agree on, as long as their error keeps falling."""
    y, e_old, size_old = learners[0].y, [Fraction(1, 2)] * 3, [0] * 3  # fractions compare exactly
    for _ in range(max_rounds):
        on_L = [f.model.predict(f.X_L) for f in learners]
        on_U = [f.model.predict(f.X_U) for f in learners]
        taught = []
        for i, j, k in (0, 1, 2), (1, 0, 2), (2, 0, 1):  # j and k teach i
            wrong = (on_L[j] != y)[on_L[j] == on_L[k]]  # on L, where j and k agree
            e = Fraction(int(wrong.sum()), len(wrong)) if len(wrong) else e_old[i]
            if e >= e_old[i]:
                continue
            size_old[i] = size_old[i] or floor(e / (e_old[i] - e) + 1)  # the least that can grow
            agreed = np.flatnonzero(on_U[j] == on_U[k])
            if size := affordable_size(e, len(agreed), e_old[i], size_old[i]):
                rows = np.sort(rng.choice(agreed, size, replace=False))
                taught += [Batch(teachers=(j, k), students=(i,), rows=rows, labels=on_U[j][rows])]
                e_old[i], size_old[i] = e, size
        if not taught:
            return
        refits = [delayed(learners[b.students[0]].refit)(b.rows, b.labels) for b in taught]
        Parallel(n_jobs, require="sharedmem")(refits)  # each trains anew, on L and its rows
        yield taught  # only a record: who taught whom which rows


def tanha(learners: list[Learner], max_rounds: int) -> Iterator[list[Batch]]:
    """Teach each learner the other two's surest shared labels, if they beat what it has."""
    worth = [float(len(f.y)) for f in learners]  # of each one's training set, in clean rows
    for _ in range(max_rounds):
        taught = []
        for i, j, k in (0, 1, 2), (1, 0, 2), (2, 0, 1):  # j and k teach i
            offered_worth, rows, labels = surest_agreed(learners[j], learners[k])
            if offered_worth > worth[i]:
                worth[i] = offered_worth
                taught.append(Batch(teachers=(j, k), students=(i,), rows=rows, labels=labels))
        if not taught:
            return
        for batch in taught:  # the student trains anew, on L and these rows
            learners[batch.students[0]].refit(batch.rows, batch.labels)
        yield taught  # only a record: who taught whom which rows


def surest_agreed(a: Learner, b: Learner) -> tuple[float, Array, Array]:
    """Cut the rows that a and b agree on at the confidence that is worth the most clean rows."""
    rows_L, class_L, sure_L = agreement(a.held_out, b.held_out)  # on L, by cross-validation
    rows_U, class_U, sure_U = agreement(a.proba_U, b.proba_U)  # on U, by predict_proba
    wrong, counts = a.classes[class_L] != a.y[rows_L], np.unique_counts(a.y).counts
    best, best_quotas = 0.0, 0 * counts
    cuts = np.append(0, np.unique(sure_L))
    for cut in cuts[:: 1 + len(cuts) // 200]:  # at most 200 of them
        e = (wrong[sure_L >= cut].sum() + 1) / ((sure_L >= cut).sum() + 2)  # error above the cut
        offered = np.bincount(class_U[sure_U >= cut], minlength=len(counts))
        scale = (offered / counts).min() if e < 1 / 2 else 0  # the scarcest class decides
        quotas = np.rint(scale * counts).astype(int)  # rows of each class, in the ratio of L
        worth = effective_size(len(a.y) + quotas.sum(), e * quotas.sum())
        if worth > best:
            best, best_quotas = worth, quotas
    order = np.argsort(-sure_U, kind="stable")
    chosen = np.concatenate([order[class_U[order] == c][:n] for c, n in enumerate(best_quotas)])
    return best, rows_U[chosen], a.classes[class_U[chosen]]


def agreement(first: Array, second: Array) -> tuple[Array, Array, Array]:
    """Return the rows where two learners agree, the class there, and its mean probability."""
    rows = np.flatnonzero(first.argmax(axis=1) == second.argmax(axis=1))
    return rows, first[rows].argmax(axis=1), (first[rows] + second[rows]).max(axis=1) / 2


def settle(first: Array, second: Array, third: Array) -> Array:
    """Predict: where the first two learners disagree, the third decides."""
    return np.where(first == second, first, third)
