import json
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coursekit import practice
from coursekit.practice import exercise, plain, same, verdict
from coursekit.sources import catalogue


@exercise(cases=[([1, 1],), ([1, 2, 6],)])
def mean(x):
    return x.mean()


@mean.mistake("That is the median.")
def median(x):
    return np.median(x)


RESULTS = json.loads(json.dumps(mean.results()))


def test_another_right_answer_passes():
    assert verdict(lambda x: sum(x) / len(x), RESULTS)[0]


def test_exact_numbers_and_tables_count_as_their_values():
    assert verdict(lambda x: Fraction(int(sum(x)), len(x)), RESULTS)[0]
    assert plain([Decimal("0.25"), pd.Series([1, 2]), {"a": 3}.values()]) == [0.25, [1, 2], [3]]


def test_a_known_mistake_gets_the_failing_input_and_its_hint():
    def mean(x):
        return sorted(x)[len(x) // 2]

    passed, lines = verdict(mean, RESULTS)
    assert not passed
    assert lines[1:] == [
        ("Input:", "mean(np.array([1, 2, 6]))"),
        ("Expected:", "3.0"),
        ("Your result:", "2"),
        ("Hint: That is the median.", ""),
    ]


def test_an_exception_is_shown_and_not_raised():
    passed, lines = verdict(lambda x: x[5], RESULTS)
    assert not passed
    assert lines[-1][1].startswith("IndexError")


def test_changing_an_argument_spoils_no_later_check():
    def spoiler(x):
        x[:] = 0
        return 0

    assert not verdict(spoiler, RESULTS)[0]
    assert verdict(mean.solution, RESULTS)[0]


def test_results_stay_text(monkeypatch):
    shown = []
    monkeypatch.setattr(
        "IPython.display.display", lambda data, raw: shown.append(data["text/html"])
    )
    monkeypatch.setattr(practice, "checks", {"<lambda>": RESULTS})
    practice.check(lambda x: "<b>x</b>")
    assert "&lt;b&gt;x" in shown[0]


def test_a_renamed_function_is_told_the_names(monkeypatch):
    monkeypatch.setattr(practice, "checks", {"mean": RESULTS})
    with pytest.raises(ValueError, match="This notebook has: mean"):
        practice.check(median)


@settings(derandomize=True)
@given(st.lists(st.floats(1e-2, 1e9), min_size=1, max_size=5))
def test_same_forgives_rounding_only(values):
    array = np.array(values)
    assert same(plain(array * (1 + 1e-9)), values)
    assert not same(plain(array * 1.0001), values)
    assert not same(plain(array[:, None]), values)
    assert not same(plain(array[1:]), values)


def test_the_shown_input_can_be_pasted_and_run():
    @exercise(cases=[([[1, np.inf], [np.nan, -np.inf]], [], "inf", 1e-30)])
    def describe(*arguments):
        return repr(arguments)

    def wrong(*arguments):
        return 0

    lines = dict(verdict(wrong, describe.results())[1])
    assert repr(eval(lines["Input:"], {"np": np, "wrong": describe})) == lines["Expected:"]


def test_an_array_that_is_real_in_one_case_is_real_in_all():
    @exercise(cases=[([1, 3], [0, 1]), ([0.5, 2], [1, 1])])
    def halves(x, rows):
        return x[rows] / 2

    def answer(x, rows):
        result = np.zeros_like(x)
        result[:] = x[rows] / 2
        return result

    assert verdict(answer, halves.results())[0]


def test_a_verdict_needs_numpy_alone():
    program = f"""import sys, numpy
before = set(sys.modules)
from coursekit.practice import verdict
assert not verdict(numpy.median, {RESULTS})[0]
print(*sorted(m for m in set(sys.modules) - before
              if m.partition(".")[0] not in {{*sys.stdlib_module_names, "numpy"}}))"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert loaded.split() == ["coursekit", "coursekit.practice"]


def test_every_text_of_a_verdict_is_found_for_translation():
    """On Python 3.11 the extractor does not look inside f-strings."""
    asked = set()
    for function in (mean.solution, median, lambda x: None):
        verdict(function, mean.results(), lambda text, **values: asked.add(text) or text)
    assert asked - set(catalogue.extract(Path(practice.__file__))) == {"That is the median."}
