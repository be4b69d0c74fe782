import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom, binomtest

from coursekit import risk

seeded = settings(derandomize=True, max_examples=60, deadline=None)


@pytest.mark.parametrize(
    ("h", "n", "eta", "value"),  # evaluated with mpmath
    [
        (3, 100, 0.05, 0.44700270545393417),
        (10, 10_000, 0.05, 0.095074208505827018),
        (20_000, 10_000, 0.05, 1.4143684819252257),
        (31, 569, 0.05, 0.5084112877617547),
        (10, 10_000, 1, 0.093485463552651176),
        (10, 10_000, 1e-300, 0.2789571377209686),
    ],
)
def test_confidence_term_values(h, n, eta, value):
    assert risk.confidence_term(h, n, eta) == pytest.approx(value, rel=1e-13)


def test_the_term_passes_one_where_burges_says():
    # Burges 1998, p. 126: h/l > 0.37 for l = 10,000 and eta = 0.05
    assert risk.confidence_term(3731, 10_000) < 1 < risk.confidence_term(3732, 10_000)


def test_the_term_never_falls_as_h_grows():
    terms = risk.confidence_term([*range(1, 1000), np.inf], [[100], [101]])
    assert (terms[:, 1:] >= terms[:, :-1]).all()
    assert np.isfinite(terms).sum(axis=1).tolist() == [200, 202]


def test_small_integer_types_do_not_overflow():
    assert risk.confidence_term(np.int8(3), np.int8(100)) == risk.confidence_term(3, 100)


def test_required_sample_sizes():
    sizes = [risk.required_sample_size(h, eps) for h in (3, 10, 100) for eps in (0.1, 0.05)]
    assert sizes == [3021, 13916, 8926, 41886, 84799, 401379]  # mpmath


@seeded
@given(st.integers(1, 10**6), st.floats(1e-3, 5), st.floats(1e-9, 1))
def test_the_required_sample_size_is_the_smallest(h, epsilon, eta):
    n = risk.required_sample_size(h, epsilon, eta)
    assert risk.confidence_term(h, n, eta) <= epsilon
    assert n == 1 or risk.confidence_term(h, n - 1, eta) > epsilon


@seeded
@given(st.integers(1, 2000), st.floats(0, 1), st.floats(1e-4, 0.5))
def test_clopper_pearson_and_compression_against_oracles(n, share, eta):
    k = int(share * n)
    interval = binomtest(k, n, alternative="less").proportion_ci(1 - eta)
    assert risk.clopper_pearson_bound(k, n, eta) == pytest.approx(interval.high, abs=1e-9)
    exponent = (math.log(eta) - math.log(n * math.comb(n, k))) / (n - k) if k < n else -math.inf
    assert risk.compression_bound(k, n, eta) == pytest.approx(1 - math.exp(exponent))


def test_clopper_pearson_and_compression_values():  # mpmath
    assert risk.clopper_pearson_bound([0, 38, 10], [100, 100, 1000]) == pytest.approx(
        [0.0295130496070399, 0.466753479979575, 0.0169031751205625], rel=1e-12
    )
    assert risk.compression_bound([16, 202], [251, 1257]) == pytest.approx(
        [0.244114391690707, 0.412297219908533], rel=1e-12
    )


@pytest.mark.parametrize("n", [1, 10, 300])
@pytest.mark.parametrize("eta", [0.01, 0.3])
def test_exact_coverage_for_one_classifier(n, eta):
    k, true_risk = np.arange(n + 1), np.linspace(0, 1, 201)[:, None]
    for bound in k / n + risk.hoeffding_term(n, eta), risk.clopper_pearson_bound(k, n, eta):
        failure = (binom.pmf(k, n, true_risk) * (true_risk > bound)).sum(axis=1)
        assert failure.max() <= eta + 1e-12


def test_the_best_of_many_needs_the_finite_class_term():
    best = np.random.default_rng(0).binomial(100, 0.5, size=(1000, 200)).min(axis=1) / 100
    assert np.mean(best + risk.finite_class_term(200, 100) < 0.5) <= 0.05
    assert np.mean(best + risk.hoeffding_term(100) < 0.5) > 0.5


def test_finite_class_term_inverts_the_union_bound():
    term = risk.finite_class_term(np.array([1, 50]), 200, 0.1)
    assert [1, 50] * np.exp(-2 * 200 * term**2) == pytest.approx(0.1)


def test_structural_risk_minimization_splits_eta():
    best, bounds = risk.structural_risk_minimization([0.5, 0.2, 0], [1, 3, 530], 100, eta=0.15)
    assert best == 1
    assert bounds[1:] == pytest.approx([0.2 + 0.44700270545393417, np.inf])


WITH_N_AND_ETA = [
    lambda n, eta: risk.confidence_term(3, n, eta),
    risk.hoeffding_term,
    lambda n, eta: risk.finite_class_term(3, n, eta),
    lambda n, eta: risk.clopper_pearson_bound(0, n, eta),
    lambda n, eta: risk.compression_bound(0, n, eta),
    lambda n, eta: risk.structural_risk_minimization([0, 0], [1, 2], n, eta),
]


@pytest.mark.parametrize("function", WITH_N_AND_ETA)
def test_bad_n_and_eta(function):
    for n, eta, cause in [
        (10, 0, r"eta must lie in \(0, 1\]"),
        (10, 1.5, r"eta must lie in \(0, 1\]"),
        (10, np.nan, "eta contains NaN"),
        (0, 0.05, "sample size.*at least 1"),
        (np.nan, 0.05, "sample size.*NaN"),
        (np.inf, 0.05, "sample size.*finite"),
    ]:
        with pytest.raises(ValueError, match=cause):
            function(n, eta)


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (risk.confidence_term, ([3, 0.5], 10), "VC dimension.*at least 1"),
        (risk.confidence_term, (np.nan, 10), "VC dimension.*NaN"),
        (risk.required_sample_size, (3, 0), "demand more than"),
        (risk.required_sample_size, (np.inf, 0.1), "infinite"),
        (risk.required_sample_size, ([3, 4], 0.1), "single number"),
        (risk.required_sample_size, (3, np.inf), "finite"),
        (risk.finite_class_term, (0, 10), "size must be at least 1"),
        (risk.clopper_pearson_bound, (0.05, 100), "whole number"),
        (risk.compression_bound, (11, 10), "cannot exceed"),
        (risk.structural_risk_minimization, ([0.1], [1, 2], 10), "each family"),
        (risk.structural_risk_minimization, ([7], [1], 10), "from 0 to 1"),
    ],
)
def test_other_bad_arguments(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)
