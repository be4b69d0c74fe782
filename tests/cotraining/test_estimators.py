"""What all five classifiers promise, whatever their rule."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.ensemble import StackingClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from coursekit.cotraining import (
    CoTraining,
    DisagreementCoTraining,
    GoldmanZhou,
    NaiveBayes,
    TriTraining,
    Unlabeled,
    ViewStacking,
)

METHODS = [CoTraining, ViewStacking, GoldmanZhou, TriTraining, DisagreementCoTraining]
every_method = pytest.mark.parametrize("method", METHODS)
two_view_methods = pytest.mark.parametrize("method", METHODS[:2])


def counts(n, classes=2, seed=0):
    """Six columns of counts; each class is frequent in one column of each half."""
    y = np.arange(n) % classes
    return np.random.default_rng(seed).poisson(0.5 + 7 * np.tile(np.eye(3), 2)[y]), y


(X, y), (U, _), (X_test, y_test) = counts(24), counts(40, seed=1), counts(60, seed=2)


def quick(method, estimator=None, **settings):
    """Build a model that stops after two rounds."""
    rounds = {} if method is ViewStacking else {"max_rounds": 2}
    return method(estimator, **rounds, **settings)


def record(model):
    return [[(*b[:2], b.rows.tolist(), b.labels.tolist()) for b in r] for r in model.rounds_]


@pytest.mark.parametrize("method", [*METHODS, NaiveBayes])
def test_scikit_learn_checks(method):
    results = check_estimator(method(), on_skip=None)
    skipped = {r["check_name"] for r in results if r["status"] != "passed"}
    assert skipped <= {"check_array_api_input"}  # runs only where SCIPY_ARRAY_API is set


@every_method
def test_any_labels_give_the_same_predictions(method):
    expected = quick(method).fit(X, y, U).predict(X_test)
    assert np.mean(expected == y_test) > 0.9
    for names in [1, 2], [-1, 1], ["yes", "no"], ["-1", "1"], [False, True]:
        names = np.array(names)
        model = quick(method).fit(X, names[y].tolist(), U)
        assert_array_equal(model.predict(X_test), names[expected])


@every_method
def test_three_classes_with_minus_one(method):
    (X, y), (U, _) = counts(30, 3), counts(50, 3, seed=1)
    for marked in y - 1, y - 1.0, (y - 1).astype(str), [["a", "b", -1][c] for c in y]:
        with pytest.raises(ValueError, match="Unlabelled rows go in X_unlabeled"):
            method().fit(X, marked)
    for rows in U, U[:0], []:
        model = quick(method).fit(X, y - 1, rows)
        assert set(model.predict(X)) == {-1, 0, 1}
        assert model.score(X, y - 1) > 0.9
    assert "-1" in method().fit(X, (y - 1).astype(str), []).predict(X)


@pytest.mark.parametrize("names", [[0, 1], [0.0, 1.0], ["ham", "spam"], ["a", "b"]])
@pytest.mark.parametrize(("hidden", "rows"), [(6, None), (6, X[:6]), (16, U)])
def test_rows_marked_minus_one_never_become_a_class(names, hidden, rows):
    marked = np.array(names)[y]
    marked[:hidden] = -1
    with pytest.raises(ValueError, match="Unlabelled rows go in X_unlabeled"):
        CoTraining().fit(X, marked, rows)


@every_method
def test_every_container_gives_the_same_model(method):
    def frame(rows):
        return pd.DataFrame(rows, columns=list("abcdef"), index=np.arange(len(rows))[::-1])

    model = quick(method, MultinomialNB())
    expected = model.fit(X, y, U).predict_proba(X_test)
    labels = pd.Series(y, dtype=object)
    for form in frame, sparse.csr_matrix, sparse.coo_array, np.ndarray.tolist:
        assert_allclose(model.fit(form(X), labels, form(U)).predict_proba(form(X_test)), expected)
    assert_allclose(model.fit(X, y, sparse.csc_array(U)).predict_proba(X_test), expected)


@every_method
def test_raw_text(method):
    def texts(rows):
        return [" ".join(np.repeat(["elma", "armut", "kiraz"], row)) for row in rows]

    def table(rows):
        return pd.DataFrame({"page": texts(rows[:, :3]), "link": texts(rows[:, 3:])})

    learner = make_pipeline(CountVectorizer(), MultinomialNB())
    if method in METHODS[:2]:
        cases = [
            (quick(method, learner, views=["page", "link"]), table),
            (quick(method, learner, views=[0, 1]), lambda rows: table(rows).to_numpy().tolist()),
        ]
    else:
        model = quick(method, learner)
        cases = [(model, lambda rows: table(rows).page), (model, lambda rows: texts(rows[:, :3]))]
    for model, form in cases:
        assert model.fit(form(X), y, form(U)).score(form(X_test), y_test) > 0.9


@every_method
@pytest.mark.parametrize(
    "learner", [RidgeClassifier(), StackingClassifier([("nb", GaussianNB())], cv=2)]
)
def test_unusual_learners(method, learner):
    assert quick(method, learner).fit(X, y, U).score(X_test, y_test) > 0.85


@every_method
def test_cross_validation_gives_each_fold_all_unlabelled_rows(method):
    model = quick(method, MultinomialNB())
    for rows, n in (U, 40), (Unlabeled(U[:24]), 24):
        folds = cross_validate(
            model, X, y, cv=2, params={"X_unlabeled": rows}, return_estimator=True
        )
        assert [fold.n_unlabeled_ for fold in folds["estimator"]] == [n, n]
        assert folds["test_score"].min() > 0.9
    search = GridSearchCV(model, {"estimator__alpha": [0.5, 2]}, cv=2).fit(X, y, X_unlabeled=U)
    assert search.best_estimator_.estimators_[0].alpha == search.best_params_["estimator__alpha"]


def test_rows_that_only_happen_to_be_as_long_as_X_are_taken():
    assert CoTraining().fit(X, y, X_unlabeled=U[:24]).n_unlabeled_ == 24
    params = {"X_unlabeled": U[:12]}  # as long as each training fold
    folds = cross_validate(CoTraining(), X, y, cv=2, params=params, return_estimator=True)
    assert [fold.n_unlabeled_ for fold in folds["estimator"]] == [12, 12]


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("rows", [10 + U, Unlabeled(10 + U)])
def test_a_pipeline_that_would_not_transform_the_unlabelled_rows_is_refused(rows, n_jobs):
    search = GridSearchCV(TriTraining(), {}, cv=2, n_jobs=n_jobs, error_score="raise")
    for last in TriTraining(), search:
        pipeline = Pipeline([("scale", StandardScaler()), ("last", last)])
        with pytest.raises(ValueError, match="not on the scale of X"):
            pipeline.fit(10 + X, y, last__X_unlabeled=rows)


@pytest.mark.parametrize("load", [load_breast_cancer, load_iris, load_wine])
@pytest.mark.parametrize("scaler", [StandardScaler(), MinMaxScaler(), MaxAbsScaler()])
@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
def test_the_scale_is_judged_from_the_data(load, scaler, form):
    X, y = load(return_X_y=True)
    X, y, U = form(X[::5]), y[::5], form(X[1::2])
    model = TriTraining(max_rounds=0)
    assert model.fit(X, y, U).n_unlabeled_ == len(U)
    with pytest.raises(ValueError, match="not on the scale of X"):
        model.fit(form(scaler.fit_transform(X)), y, U)


def test_tiny_sparse_and_binary_rows_on_another_scale_are_refused():
    tfidf, standard = TfidfTransformer().fit_transform(X), StandardScaler().fit_transform(X > 3)
    for labelled, rows in (X, U / 1000), (tfidf, sparse.csr_array(U)), (standard, 1 * (U > 3)):
        with pytest.raises(ValueError, match="not on the scale of X"):
            TriTraining().fit(labelled, y, rows)


def test_outliers_a_single_class_and_an_idle_pipeline_are_not_another_scale():
    for rows in np.r_[U, 1e6 * U[:3]], U[::2], U + 2:
        assert TriTraining().fit(X, y, rows).n_unlabeled_ == len(rows)
    idle = make_pipeline(SimpleImputer(), TriTraining())
    assert idle.fit(X, y, tritraining__X_unlabeled=U)[-1].n_unlabeled_ == 40


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_pipeline_as_the_learner_takes_rows_of_any_scale(n_jobs):
    model = quick(CoTraining, make_pipeline(StandardScaler(), LogisticRegression()))
    search = GridSearchCV(model, {"max_rounds": [0, 2]}, cv=2, n_jobs=n_jobs)
    search.fit(100 + 10 * X, y, X_unlabeled=100 + 10 * U)
    assert search.cv_results_["mean_test_score"].min() > 0.9


@every_method
def test_transform_input_equals_transforming_by_hand(method):
    scale = MinMaxScaler().fit(X).transform
    expected = quick(method, GaussianNB()).fit(scale(X), y, scale(U[:24]))
    with config_context(enable_metadata_routing=True):
        steps = MinMaxScaler(), quick(method, GaussianNB())
        pipeline = make_pipeline(*steps, transform_input=["X_unlabeled"])
        for rows in U[:24], Unlabeled(U[:24]):
            proba = pipeline.fit(X, y, X_unlabeled=rows).predict_proba(X_test)
            assert_array_equal(proba, expected.predict_proba(scale(X_test)))
        params = {"X_unlabeled": Unlabeled(U[:24])}
        folds = cross_validate(pipeline, X, y, cv=2, params=params, return_estimator=True)
        assert [fold[-1].n_unlabeled_ for fold in folds["estimator"]] == [24, 24]


def test_nullable_labels_keep_their_type():
    for kind, expected in ("Int64", np.int64), ("boolean", bool):
        assert CoTraining().fit(X, pd.Series(y, dtype=kind), U).predict(X).dtype == expected


@pytest.mark.parametrize("method", [CoTraining, TriTraining])
def test_half_precision_and_64_bit_indices(method):
    def long_indices(rows):
        return sparse.csr_array((rows[rows > 0], np.nonzero(rows)), rows.shape)

    assert long_indices(X).indices.dtype == np.int64
    expected = method().fit(X, y, U).predict(X_test)
    for form in np.float16, long_indices:
        assert_array_equal(method().fit(form(X), y, form(U)).predict(form(X_test)), expected)


def test_columns_stay_categorical_when_unlabelled_rows_bring_a_new_category():
    columns = make_column_selector(dtype_include="category")
    learner = make_pipeline(
        make_column_transformer((OneHotEncoder(handle_unknown="ignore"), columns)), MultinomialNB()
    )
    labelled, rest = (pd.DataFrame({"a": list(v)}, dtype="category") for v in ("pq" * 12, "pqr"))
    assert TriTraining(learner).fit(labelled, y, rest).score(labelled, y) == 1


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_learner_that_gives_nan_is_refused():
    with pytest.raises(ValueError, match="NaN probabilities"):
        CoTraining(GaussianNB()).fit(0 * X, y, U)


@every_method
@pytest.mark.parametrize("learner", [None, GaussianNB(), LogisticRegression()])
def test_far_points_where_the_views_contradict(method, learner):
    far = 1e6 * np.array([[1, 0, 0, 0, 1, 0], [1, 1, 1, 1, 1, 1]])
    proba = quick(method, learner).fit(X, y).predict_proba(far)
    assert (proba >= 0).all()
    assert_allclose(proba.sum(axis=1), 1)


@every_method
def test_no_unlabelled_rows_is_the_supervised_start(method):
    start = next(method().staged_fit(X, y, U)).predict_proba(X_test)
    for nothing in None, U[:0]:
        model = method().fit(X, y, nothing)
        assert model.rounds_ == []
        assert_array_equal(model.predict_proba(X_test), start)
    assert method().fit(X, y, U[:1]).score(X_test, y_test) > 0.9


@every_method
def test_fit_is_repeatable_and_touches_nothing(method):
    labelled, unlabelled = X.astype(float), U.astype(float)
    model = quick(method, random_state=np.random.RandomState(3))

    def state():
        world = np.random.get_state()  # noqa: NPY002
        return pickle.dumps([model.get_params(), labelled, y, unlabelled, world])

    before = state()
    first = pickle.loads(pickle.dumps(model.fit(labelled, y, unlabelled)))
    for again in model.fit(labelled, y, unlabelled), clone(model).fit(labelled, y, unlabelled):
        assert record(again) == record(first)
        assert_array_equal(again.predict_proba(X_test), first.predict_proba(X_test))
    quick(method, random_state=None).fit(labelled, y, unlabelled)
    assert state() == before


@pytest.mark.parametrize("method", [m for m in METHODS if m is not ViewStacking])
def test_each_stage_is_the_model_stopped_there(method):
    stages = list(method(max_rounds=2).staged_fit(X, y, U))
    assert len(stages) > 1
    for n, stage in enumerate(stages):
        stopped = method(max_rounds=n).fit(X, y, U)
        assert record(stage) == record(stopped)
        assert_array_equal(stage.predict_proba(X_test), stopped.predict_proba(X_test))
        assert_array_equal(stage.predict_each(X_test), stopped.predict_each(X_test))


@every_method
def test_sparse_rows_stay_sparse(method):
    def wide(rows):
        zeros = sparse.csr_array((len(rows), 5000))
        return sparse.hstack([rows[:, :3], zeros, rows[:, 3:]], format="csr")

    labelled, unlabelled = wide(X), wide(counts(5000)[0])  # 200 MB if dense
    tracemalloc.start()
    model = quick(method, MultinomialNB()).fit(labelled, y, unlabelled)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6
    assert model.score(wide(X_test), y_test) > 0.9


@every_method
def test_nan_is_for_the_learner_to_take_or_refuse(method):
    holed = np.tile(U, (30, 1)).astype(float)
    holed[700, 4] = np.nan
    for form in np.asarray, pd.DataFrame, sparse.csr_array:
        with pytest.raises(ValueError, match="cannot take X_unlabeled"):
            method(MultinomialNB()).fit(form(X), y, form(holed))
    for learner in DecisionTreeClassifier(), make_pipeline(SimpleImputer(), GaussianNB()):
        assert quick(method, learner).fit(X, y, holed[660:710]).score(X_test, y_test) > 0.9


@two_view_methods
def test_views_select_as_in_column_transformer(method):
    frame = pd.DataFrame(X, columns=list("abcdef"))
    expected = method().fit(X, y).predict_proba(X)
    for views in (
        [["c", "a", "b"], slice("d", "f")],
        [np.arange(6) < 3, [-3, -2, -1]],
        np.arange(6).reshape(2, 3),
        [range(3), lambda table: table.columns[3:]],
    ):
        assert_allclose(method(views=views).fit(frame, y).predict_proba(frame), expected)


@two_view_methods
@pytest.mark.parametrize(
    ("views", "cause"),
    [
        ([[0, 5], [-1]], r"overlap.*\[5\]"),
        ([[0], []], r"views\[1\] is empty"),
        ([slice(9, 12), [0]], r"views\[0\] is empty"),
        ([[0], [6]], r"views\[1\] does not select"),
        ([["a"], [1]], r"views\[0\] does not select"),
        ([[0], [1], [2]], "list of two"),
        ([0, 1], r"write it as \[0\]"),
    ],
)
def test_bad_views(method, views, cause):
    with pytest.raises(ValueError, match=cause):
        method(views=views).fit(X, y)


@pytest.mark.parametrize(
    ("model", "arguments", "cause"),
    [
        *((method(), (X, 0 * y, U), "only one class") for method in METHODS),
        (TriTraining(), (X, np.where(y, 1, np.nan)), "NaN"),
        (TriTraining(), (X, [None, *y[1:]]), "go in X_unlabeled.*missing"),
        (TriTraining(), (X, pd.Series([None, *"ab" * 11, "a"])), "missing or mixed"),
        (TriTraining(), (X, y, U[:, :5]), "X_unlabeled must be a table with the columns"),
        (TriTraining(), (pd.DataFrame(X), y, pd.DataFrame(U).iloc[:, ::-1]), "columns of X"),
        (TriTraining([GaussianNB()] * 2), (X, y), "list of 3"),
        (TriTraining(LinearRegression()), (X, y), "must be a scikit-learn classifier"),
        (TriTraining(DecisionTreeClassifier(max_depth=0)), (X, y), "max_depth"),
        (TriTraining(max_rounds=-1), (X, y), "max_rounds"),
        (ViewStacking(), (X[:3], y[:3]), "Class 1 has only 1 sample"),
        (CoTraining(), (X, y, U - 1), "Negative values"),
        (CoTraining(NaiveBayes(0)), (X, y), "alpha"),
        (CoTraining(NaiveBayes("1")), (X, y), "alpha"),
        (CoTraining(KMeans(2)), (X, y), "must be a scikit-learn classifier"),
        (CoTraining(MinMaxScaler()), (X, y), "must be a scikit-learn classifier"),
        (CoTraining(), (X, y, iter(U)), "X_unlabeled must be a table"),
        (
            TriTraining(make_pipeline(CountVectorizer(), MultinomialNB())),
            (["aa", "bb"], [0, 1], pd.Series(["aa", None], dtype="string")),
            "cannot take X_unlabeled",
        ),
        (CoTraining(pool_size=3), (X, y, U), "pool_size must be at least 4"),
        (CoTraining(picks={0: 1}), (X, y), "each class"),
        (CoTraining(picks={0: 1, 1: 1.5}), (X, y), "whole number"),
        (CoTraining(SVC(decision_function_shape="ovo")), (*counts(9, 3), U), "ovr"),
    ],
)
def test_bad_input_names_its_cause(model, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(*arguments)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.sampled_from(METHODS), st.integers(2, 3), st.integers(0, 30), st.integers(0, 99))
def test_the_record_rebuilds_the_learners(method, classes, n, seed):
    (X, y), (U, _) = counts(12, classes, seed), counts(n, classes, seed + 1)
    model = method(MultinomialNB(), random_state=seed).fit(X, y, U)
    for i, (learner, view) in enumerate(zip(model.estimators_, model.views_, strict=True)):
        batches = [b for batches in model.rounds_ for b in batches if i in b.students]
        if method in (TriTraining, DisagreementCoTraining):
            batches = batches[-1:]
        if method is TriTraining and not batches:
            continue  # still on its bootstrap sample
        rows = [row for b in batches for row in b.rows]
        assert len(set(rows)) == len(rows)
        table = np.vstack([X, U[rows]])[:, slice(None) if view is None else view]
        oracle = MultinomialNB().fit(table, np.concatenate([y, *(b.labels for b in batches)]))
        assert_allclose(learner.feature_log_prob_, oracle.feature_log_prob_)
