"""Each rule on a case that can be followed on paper, and on data where it must help."""

from fractions import Fraction
from itertools import product
from math import ceil
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import binomtest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_wine
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import ComplementNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

from coursekit.cotraining import (
    CoTraining,
    DisagreementCoTraining,
    GoldmanZhou,
    Learner,
    NaiveBayes,
    TriTraining,
    Unlabeled,
    ViewStacking,
    affordable_size,
    effective_size,
    settle,
    stack_views,
    zhou_li,
)
from coursekit.cotraining.learner import Cautious
from coursekit.datasets import hide_labels, load_libreoffice

quick = settings(derandomize=True, deadline=None, max_examples=30)


class Column(ClassifierMixin, BaseEstimator):
    """Never learns: reads its probability of class 1 from a column, so a test can script it."""

    def __init__(self, column=0):
        self.column = column

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        return np.c_[1 - X[:, self.column], X[:, self.column]]

    def predict(self, X):
        return self.predict_proba(X).argmax(axis=1)


def documents(n, seed):
    """Draw 12 of 600 words for each row; a word's parity names the class four times in five."""
    rng, y = np.random.default_rng(seed), np.arange(n) % 2
    rates = np.where(np.arange(600) % 2 == y[:, None], 0.8, 0.2) / 25
    return rng.poisson(rates), y


def record(rounds):
    return [[(*b[:2], sorted(b.rows.tolist())) for b in batches] for batches in rounds]


@quick
@given(st.integers(0, 999), st.integers(2, 4), st.floats(0.1, 3))
def test_naive_bayes_is_multinomial_on_the_words_it_has_seen(seed, classes, alpha):
    X, y = documents(20, seed)[0], np.arange(8) % classes
    seen = X[:8].any(axis=0)
    oracle = MultinomialNB(alpha=alpha).fit(X[:8, seen], y).predict_proba(X[8:, seen])
    assert_allclose(NaiveBayes(alpha).fit(X[:8], y).predict_proba(X[8:]), oracle)


@pytest.mark.parametrize(
    ("method", "learner"),
    [
        (CoTraining, NaiveBayes()),
        (CoTraining, MultinomialNB()),
        (CoTraining, MultinomialNB(alpha=0.3, class_prior=[0.2, 0.8])),
        (TriTraining, DecisionTreeClassifier(random_state=0)),
    ],
)
def test_shortcuts_equal_a_plain_refit(method, learner):
    X, y = documents(150, 0)
    fast, plain = (
        method(h, max_rounds=5).fit(X[:20], y[:20], X[20:])
        for h in (learner, make_pipeline(learner))
    )
    assert record(fast.rounds_) == record(plain.rounds_) != []
    assert_allclose(fast.predict_proba(X), plain.predict_proba(X))


def test_co_training_on_paper():
    # View 0 is surest of rows 0 (no) and 1 (yes). View 1 would take those too, so it gets its
    # next best, 3 and 2. Round two shares out rows 4 to 7, and row 8 alone is no round.
    U = [[0.01, 0.01], [0.99, 0.99], [0.5, 0.9], [0.5, 0.1], [0.8, 0.5], [0.2, 0.5]]
    U += [[0.5, 0.3], [0.5, 0.7], [0.5, 0.5]]
    model = CoTraining(Column()).fit([[0, 0], [1, 1]], [0, 1], U)
    batches = [batch for batches in model.rounds_ for batch in batches]
    assert [b.rows.tolist() for b in batches] == [[0, 1], [3, 2], [5, 4], [6, 7]]
    assert [(*b.teachers, *b.labels) for b in batches] == [(0, 0, 1), (1, 0, 1)] * 2
    assert_allclose(model.predict_proba([[0.8, 0.4]]), [[0.12 / 0.44, 0.32 / 0.44]])


@pytest.mark.parametrize("learner", [GaussianNB(), LogisticRegression()])
def test_co_training_ranks_rows_whose_probabilities_tie(learner):
    x = np.r_[-np.arange(70, 78), np.arange(70, 78)]
    X = [[-2, -2], [-1, -1], [1, 1], [2, 2]]
    model = CoTraining(learner, max_rounds=1).fit(X, [0, 0, 1, 1], np.c_[x, x])
    assert [b.rows.tolist() for b in model.rounds_[0]] == [[7, 15], [6, 14]]


@quick
@given(st.integers(0, 120), st.integers(8, 80), st.integers(0, 999))
def test_co_training_labels_no_row_twice(n, pool_size, seed):
    X = documents(4 + n, seed)[0]
    model = CoTraining(pool_size=pool_size, max_rounds=10, random_state=seed)
    model.fit(X[:4], [0, 0, 0, 1], Unlabeled(X[4:]))
    rows = [row for batches in model.rounds_ for b in batches for row in b.rows]
    assert len(set(rows)) == len(rows) == 8 * min(n // 8, 10)


def test_co_training_sees_only_the_pool():
    U = np.linspace([0.01, 0.01], [0.99, 0.99], 500)

    def first_pick(pool_size):
        model = CoTraining(Column(), pool_size=pool_size, max_rounds=1)
        return model.fit([[0, 0], [1, 1]], [0, 1], U).rounds_[0][0].rows.tolist()

    assert first_pick(500) == [0, 499] != first_pick(10)


@pytest.mark.parametrize(
    ("sizes", "picks"),
    [([9, 3], [3, 1]), ([6, 6], [1, 1]), ([5, 7], [2, 3]), ([500, 1], [35, 1])],
)
def test_default_picks_follow_the_class_ratio_and_fit_the_pool(sizes, picks):
    y = np.repeat([0, 1], sizes)
    assert CoTraining().fit(np.ones((len(y), 2)), y).picks_ == dict(enumerate(picks))


def test_stacking_equals_scikit_learns():
    X, y = documents(30, 0)
    views = [slice(300), slice(300, 600)]
    learners = [Learner(MultinomialNB(), X[:, view], y, seed=4) for view in views]
    oracle = StackingClassifier(
        [
            (str(i), make_pipeline(make_column_transformer(("passthrough", v)), MultinomialNB()))
            for i, v in enumerate(views)
        ],
        LogisticRegression(C=2, tol=1e-9),  # one column per view, where we have two at C=1
        cv=StratifiedKFold(5, shuffle=True, random_state=4),
    ).fit(X, y)
    top = stack_views(learners, LogisticRegression(tol=1e-9))
    opinions = np.hstack([h.model.predict_proba(h.X) for h in learners])
    assert_allclose(top.predict_proba(opinions), oracle.predict_proba(X), atol=1e-5)


def test_stacking_distrusts_a_view_that_memorises_and_ignores_unlabelled_rows():
    rng, y = np.random.default_rng(0), np.arange(300) % 2
    X = np.c_[rng.normal(size=300), rng.normal(3 * y)]
    model = ViewStacking([KNeighborsClassifier(1), GaussianNB()])
    without = model.fit(X[:60], y[:60]).predict_proba(X)
    assert model.score(X[60:], y[60:]) > 0.88
    assert_array_equal(model.fit(X[:60], y[:60], X[60:]).predict_proba(X), without)


def test_effective_size_does_not_rise_again_past_one_half():
    assert effective_size(100, np.array([0, 25, 50, 100])).tolist() == [100, 25, 0, 0]


def test_goldman_zhou_on_paper():
    # A is right on all 20 rows that it calls 0, lower end 0.84, and on 12 of the 20 that it calls
    # 1, lower end 0.39. Ten rows of the first region raise B's 40 to 50 (1 - 2 * 1.6 / 50)^2 = 44;
    # ten of the second would sink that to 33. B is right on 24 of 40, too noisy to teach.
    y = np.repeat([0, 1], [28, 12])
    a, b = np.repeat([0, 1], 20), np.repeat([0, 1, 0, 1], [16, 12, 4, 8])
    U = np.c_[np.repeat([0, 1], 10), np.tile([0, 1], 10)]
    model = GoldmanZhou([Column(0), Column(1)]).fit(np.c_[a, b], y, U)
    assert record(model.rounds_) == [[((0,), (1,), list(range(10)))]]
    assert not model.rounds_[0][0].labels.any()
    assert_allclose(model.intervals_[0], binomtest(32, 40).proportion_ci(method="wilson"))
    assert_allclose(model.region_intervals_[0][1], binomtest(12, 20).proportion_ci(method="wilson"))


def test_goldman_zhou_predicts_by_the_best_midpoint():
    # Overall A is right on 30 of 40 rows and B on 32, 16 in each region: midpoints 0.73 and 0.77.
    # But A is right on all 10 rows that it calls 1, midpoint 0.86, so there it overrules B.
    y = np.repeat([0, 1], 20)
    a, b = np.repeat([0, 1], [30, 10]), np.repeat([0, 1, 0, 1], [16, 4, 4, 16])
    model = GoldmanZhou([Column(0), Column(1)]).fit(np.c_[a, b], y)
    assert model.predict([[1, 0], [0, 1]]).tolist() == [1, 1]


def test_goldman_zhou_does_not_teach_a_better_student():
    # A is right 90 % of the time, upper end 0.94: worth the noise, but B's lower end is 0.98
    y = np.arange(200) % 2
    X = np.c_[np.r_[1 - y[:20], y[20:]], y]
    model = GoldmanZhou([Column(0), Column(1)]).fit(X, y, np.tile(X, (3, 1)))
    assert record(model.rounds_) == [[((1,), (0,), list(range(600)))]]


def test_goldman_zhou_trusts_a_tree_leaf_by_leaf():
    x = np.repeat([0, 1, 2], [40, 40, 4])
    X, y = np.c_[x, np.full(84, 0.4)], x % 2
    tree = make_pipeline(DecisionTreeClassifier())
    model = GoldmanZhou([tree, Column(1)]).fit(X, y, [[0, 0.4], [1, 0.4], [2, 0.4]])
    assert record(model.rounds_) == [[((0,), (1,), [0, 1])]]  # four rows vouch for too little


@quick
@given(st.integers(0, 49), st.integers(1, 50), st.integers(0, 300), st.integers(1, 100))
def test_affordable_size_is_the_published_case_analysis(percent, gap, size, size_old):
    e, e_old = Fraction(percent, 100), Fraction(percent + gap, 100)
    expected = 0
    if size_old < size:
        if e * size < e_old * size_old:
            expected = size
        elif size_old > e / (e_old - e):
            expected = ceil(e_old * size_old / e - 1)
    assert affordable_size(e, size, e_old, size_old) == expected


def test_tri_training_on_paper():
    # Learners 0 and 1 err on the same 2 of 10 rows, and 2 on none. For learner 2, e = 1/5 and
    # l' = floor(0.2 / 0.3 + 1) = 1, so it may take ceil(0.5 / 0.2 - 1) = 2 rows. The other two
    # have faultless teachers and take all. No error falls in round two.
    y = np.arange(10) % 2
    flawed = np.r_[1 - y[:2], y[2:]]
    U = [[1, 1, 1]] * 3 + [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
    model = TriTraining([Column(i) for i in range(3)]).fit(np.c_[flawed, flawed, y], y, U)
    [[first, second, third]] = record(model.rounds_)
    assert (first, second) == (((1, 2), (0,), [0, 1, 2, 3]), ((0, 2), (1,), [0, 1, 2, 4]))
    assert len(third[2]) == 2 and set(third[2]) < {0, 1, 2, 5}


def test_tri_training_grows_a_batch_as_the_error_falls():
    # e = 1/5 buys 2 rows, 0.4 wrong labels. Then e = 1/20 buys 7, since 8 would be 0.4 again.
    def scripted():
        f = SimpleNamespace(y=np.zeros(20), X_L=np.arange(20), X_U=np.full(50, 99))
        f.model = SimpleNamespace(predict=lambda X: X < 4)
        f.refit = lambda rows, labels: setattr(f.model, "predict", lambda X: X < 1)
        return f

    learners = [scripted() for _ in range(3)]
    rounds = zhou_li(learners, 30, np.random.default_rng(0), None)
    assert [[len(b.rows) for b in batches] for batches in rounds] == [[2] * 3, [7] * 3]


def test_tri_training_edges():
    X, y = np.arange(30)[:, None], np.r_[0, 1, [2] * 28]
    assert all(len(h.classes_) == 3 for h in TriTraining().fit(X, y).estimators_)
    stubborn = [DummyClassifier(strategy="constant", constant=c) for c in (0, 2, 1)]
    model = TriTraining(stubborn).fit(X, y, X[:5])
    assert model.rounds_ == []
    assert model.predict([[0]]) == [1]


def test_tri_training_does_not_depend_on_n_jobs():
    X, y = documents(100, 0)
    one, two = (TriTraining(n_jobs=n).fit(X[:30], y[:30], X[30:]) for n in (1, 2))
    assert record(one.rounds_) == record(two.rounds_) != []
    assert_array_equal(one.predict_proba(X), two.predict_proba(X))


def test_disagreement_on_paper():
    # Learners 0 and 1 are right on 18 sure rows and wrong on 6 unsure ones. Above the cut 0.9,
    # e = 1/20 and four rows raise 24 to 27.2; with the unsure rows, e = 7/26 and six give 23.9.
    # Row 4 is dropped for the class ratio. Learner 2 always contradicts, so it teaches nothing.
    y = np.arange(24) % 2
    p = np.r_[np.tile([0.1, 0.9], 9), np.tile([0.6, 0.4], 3)]
    u = np.array([0.02, 0.05, 0.99, 0.95, 0.92, 0.4, 0.6])
    model = DisagreementCoTraining([Column(i) for i in range(3)])
    model.fit(np.c_[p, p, 1 - p], y, np.c_[u, u, 1 - u])
    assert record(model.rounds_) == [[((0, 1), (2,), [0, 1, 2, 3])]]
    assert model.rounds_[0][0].labels.tolist() == [0, 0, 1, 1]
    assert model.predict([[1, 1, 0], [1, 0, 0], [1, 0, 1]]).tolist() == [1, 0, 1]


def test_disagreement_survives_a_teacher_that_names_one_class():
    X, y = documents(600, 0)
    learners = [MultinomialNB(), DummyClassifier(), MultinomialNB(alpha=0.5)]
    model = DisagreementCoTraining(learners, max_rounds=2).fit(X[:60], y[:60], X[60:])
    assert {b.students for batches in model.rounds_ for b in batches} == {(1,)}


def test_the_third_learner_settles_only_disputes():
    assert settle(*np.array([[0, 0, 0], [0, 1, 1], [1, 1, 2]])).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    "model",
    [
        CoTraining(),
        GoldmanZhou([MultinomialNB(), KNeighborsClassifier(1)], max_rounds=2),
        TriTraining(MultinomialNB()),
        DisagreementCoTraining([MultinomialNB(), NaiveBayes(), ComplementNB()], max_rounds=2),
    ],
)
def test_unlabelled_rows_help_where_they_should(model):
    gains = []
    for seed in range(3):
        X, y = documents(1500, seed)
        first, *_, last = model.staged_fit(X[:100], y[:100], X[100:1000])
        weakest = [(m.predict_each(X[1000:]) == y[1000:]).mean(axis=1).min() for m in (first, last)]
        gains.append(weakest[1] - weakest[0])
    assert np.mean(gains) > 0.02


def wines():
    return *load_wine(return_X_y=True), (9, 11, 7)


def balances():
    """Which way scales tip, given a weight and its distance on each side. A line beats trees."""
    X = np.array(list(product(range(1, 6), repeat=4)))
    return X, np.sign(X[:, 0] * X[:, 1] - X[:, 2] * X[:, 3]) + 1, (43, 7, 43)


@pytest.mark.parametrize(
    ("method", "data", "splits"),
    [(GoldmanZhou, wines, 20), (TriTraining, balances, 20), (DisagreementCoTraining, balances, 10)],
)
def test_default_learners_lose_little_to_unlabelled_rows(method, data, splits):
    losses = []
    for seed in range(splits):
        s = hide_labels(*data(), random_state=seed)
        stages = list(method(random_state=seed).staged_fit(s.X, s.y, s.X_unlabeled))
        losses.append(stages[0].score(s.X_test, s.y_test) - stages[-1].score(s.X_test, s.y_test))
    assert any(losses) and np.mean(losses) < 0.015


@pytest.mark.parametrize("copies", [1, 50])
def test_taught_rows_weigh_little_and_move_no_class_share(copies):
    # Each copy of the taught row weighs 1, but all together at most 2, which is half of L. Then
    # class 0 is scaled back to the weight of its two labelled rows.
    X, y = np.array([[0.0], [2.0], [1.0], [3.0], [2.5]]), np.array([0, 0, 1, 1, 0])
    taught = min(copies, 2)
    weights = [2 / (2 + taught), 2 / (2 + taught), 1, 1, 2 * taught / (2 + taught)]
    steps = [("same", FunctionTransformer()), ("linear", LogisticRegression(tol=1e-9))]
    learner = Learner(Cautious(steps), X, y[:4])
    learner.add(np.zeros(copies, int), np.zeros(copies, int))
    expected = LogisticRegression(tol=1e-9).fit(X, y, weights).decision_function(X)
    assert_allclose(learner.model.decision_function(X), expected, atol=1e-5)


@pytest.mark.parametrize(("seed", "wrong"), [(13, 47), (23, 41)])
def test_ties_fall_as_in_the_first_release(seed, wrong):
    """A handed-out sheet expects these counts; another rounding of the prior gives 50 and 40."""
    pages = load_libreoffice("calc", "writer")
    s = hide_labels(pages.X, pages.y, (8, 4), random_state=seed)
    model = CoTraining(views=pages.views, random_state=seed).fit(s.X, s.y, s.X_unlabeled)
    assert np.sum(model.predict(s.X_test) != s.y_test) == wrong
