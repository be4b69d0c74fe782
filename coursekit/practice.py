"""Exercises that check themselves: an author's solution and mistakes, and the student's check.

All but `check` needs NumPy alone, so that this file also runs in a browser.
"""

import math
import re
from collections.abc import Callable, Sequence, ValuesView
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from html import escape
from typing import Any

import numpy as np

Function = Callable[..., Any]
checks: dict[str, Any] = {}  # the results of each exercise; a notebook's first cell sets them


def plain(value: Any) -> Any:
    """Turn a result into JSON values: lists, numbers to twelve digits, strings and None."""
    value = value.to_numpy() if hasattr(value, "to_numpy") else value
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple | range | ValuesView):
        return [plain(item) for item in value]
    if isinstance(value, float | Fraction | Decimal):
        return float(f"{float(value):.12g}")
    return value if isinstance(value, int | str | None) else repr(value)


def same(got: Any, expected: Any) -> bool:
    """Compare two plain values; numbers agree to six digits."""
    if isinstance(expected, list):
        return isinstance(got, list) and len(got) == len(expected) and all(map(same, got, expected))
    if isinstance(got, int | float) and isinstance(expected, int | float):
        if isinstance(got, int) and (isinstance(expected, int) or got.bit_length() > 1000):
            return got == expected
        both_nan = math.isnan(got) and math.isnan(expected)
        return both_nan or math.isclose(got, expected, rel_tol=1e-6, abs_tol=1e-9)
    return bool(got == expected)


def call(function: Function, case: Sequence[Any]) -> Any:
    """Call a function on a case, with a fresh array for each list, and return a plain result."""
    return plain(function(*(np.array(a) if isinstance(a, list) else a for a in case)))


def as_code(value: Any) -> str:
    """Write a plain value as Python, which has no literals for infinity and NaN."""
    if isinstance(value, list):
        return f"[{', '.join(map(as_code, value))}]"
    return re.sub("inf|nan", r"np.\g<0>", repr(value)) if isinstance(value, float) else repr(value)


def call_code(name: str, case: Sequence[Any]) -> str:
    """Write the call that `call` makes, for a student to paste and run."""
    arguments = (f"np.array({as_code(a)})" if isinstance(a, list) else as_code(a) for a in case)
    return f"{name}({', '.join(arguments)})"


@dataclass
class Exercise:
    """A solution, the cases that it is checked on, and common mistakes with their hints."""

    solution: Function
    cases: list[list[Any]]
    mistakes: list[tuple[str, Function]] = field(default_factory=list)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.solution(*args, **kwargs)

    def mistake(self, hint: str) -> Callable[[Function], Function]:
        """Declare a plausible wrong answer, and the hint for a student who gives it."""

        def declare(function: Function) -> Function:
            self.mistakes.append((hint, function))
            return function

        return declare

    def results(self) -> dict[str, Any]:
        """What `check` needs to know: results only, so that a notebook carries no solution code."""
        with np.errstate(all="ignore"):
            wrong = [(hint, [call(f, case) for case in self.cases]) for hint, f in self.mistakes]
        expected = [call(self.solution, case) for case in self.cases]
        return {"cases": self.cases, "expected": expected, "mistakes": wrong}


def plain_cases(cases: Sequence[Sequence[Any]]) -> list[list[Any]]:
    """Make cases plain. An array that holds a float in one case holds floats in all."""
    found: list[list[Any]] = plain(list(cases))
    if not all(isinstance(case, list) for case in found):
        raise ValueError("each case, and an example, must be a tuple of arguments")
    arrays = [(c, i, np.array(a)) for c in found for i, a in enumerate(c) if isinstance(a, list)]
    real = {i for _, i, array in arrays if array.size and array.dtype == float}
    for case, i, array in arrays:
        case[i] = (1.0 * array).tolist() if i in real and array.dtype == int else case[i]
    return found


def exercise(cases: Sequence[Sequence[Any]]) -> Callable[[Function], Exercise]:
    """Declare a function as the solution of an exercise; each case is a tuple of its arguments.

    Examples
    --------
    >>> @exercise(cases=[([1, 2, 3],)])
    ... def total(x):
    ...     return x.sum()
    >>> total.results()["expected"]
    [6]
    """
    return lambda solution: Exercise(solution, plain_cases(cases))


def first_failure(answers: list[Any], results: dict[str, Any]) -> tuple[int, str] | None:
    """The first case with a wrong answer, and the hint of the mistake that all answers match."""
    for index, (answer, expected) in enumerate(zip(answers, results["expected"], strict=True)):
        if not same(answer, expected):
            hints = (hint for hint, wrong in results["mistakes"] if same(answers, wrong))
            return index, next(hints, "")
    return None


def verdict(
    function: Function, results: dict[str, Any], tr: Callable[..., str] | None = None
) -> tuple[bool, list[tuple[str, str]]]:
    """Whether a function passes, and what to tell its author: lines of a text and some code.

    `tr(text, **values)` translates a text and fills it in; without it, the lines are English.
    """
    tr = tr or (lambda text, **values: text.format(**values) if values else text)
    answers = []
    for case in results["cases"]:
        try:
            answers.append(call(function, case))
        except Exception as error:
            answers.append(error)
    if all(answer is None for answer in answers):
        return False, [
            (tr("The function returns nothing yet. Fill it in and end it with return."), "")
        ]
    if not (failure := first_failure(answers, results)):
        return True, [(tr("Correct: all {n} cases pass.", n=len(answers)), "")]
    index, hint = failure
    got = answers[index]
    got = f"{type(got).__name__}: {got}" if isinstance(got, Exception) else repr(got)
    return False, [
        (tr("Not right yet."), ""),
        (tr("Input:"), call_code(function.__name__, results["cases"][index])),
        (tr("Expected:"), repr(results["expected"][index])),
        (tr("Your result:"), got[:1000]),
        *([(tr("Hint:") + " " + tr(hint), "")] if hint else []),
    ]


def check(function: Function) -> None:
    """Check the answer to a practice exercise, and say in the page's language how it went."""
    from IPython.display import display

    from coursekit.i18n import direction, page, tr

    name = getattr(function, "__name__", repr(function))
    if name not in checks:
        known = ", ".join(checks) or "none; run its first cell"
        raise ValueError(f"no exercise is named {name}. This notebook has: {known}")
    passed, lines = verdict(function, checks[name], tr)
    body = "<br>".join(
        escape(text) + (f' <code dir="ltr">{escape(code)}</code>' if code else "")
        for text, code in lines
    )
    frame = f"border:2px solid {'#009e73' if passed else '#d55e00'};padding:0.5em 1em"
    html = f'<div dir="{direction(page.lang)}" style="{frame};text-align:start">{body}</div>'
    display({"text/html": html}, raw=True)
