"""Judge the values that a student gave for one task."""

import math
import re
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from coursekit.exercises.tasks import Experiment, Implement
from coursekit.practice import call, call_code, first_failure, same
from coursekit.sources.prose import Option

AND = re.compile(r"\b(?:and|und|ve)\b|ו")  # as in "a und c"
Finding = dict[str, str]  # a "cause", which is "right" for full points, and what explains it


def shown(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 500 else f"{text[:500]}…"


def _numbers(value: Any, decimal_signs: str = ".") -> list[float]:
    """List a value's numbers in order, also those typed as text. Anything else becomes NaN."""
    if isinstance(value, list):
        return [number for item in value for number in _numbers(item, decimal_signs)]
    if isinstance(value, str):
        number = rf"([-+]?\d+(?:[{decimal_signs}]\d+)?(?:[eE][-+]?\d+)?)"
        parts = re.split(number, value.replace("−", "-"))
        if re.fullmatch(r"[\s,;()\[\]]*", "".join(parts[::2])):
            return [float(part.replace(",", ".")) for part in parts[1::2]]
    fits = isinstance(value, float) or isinstance(value, int) and value.bit_length() < 1000
    return [value if fits else math.nan]


def _is_rounded(answer: Any, expected: Any) -> bool:
    """Whether the numbers are the expected ones, all cut to as many decimals or digits."""
    wanted = _numbers(expected)
    for got in (_numbers(answer, signs) for signs in (".", ".,")):
        comparable = len(got) == len(wanted) and all(map(math.isfinite, got + wanted))
        if not comparable or not any(got) or same(got, wanted):
            continue
        sizes = [math.floor(math.log10(abs(number) or 1)) for number in wanted]
        for digits in range(1, 10):
            for places in ([digits] * len(got), [digits - size for size in sizes]):
                rows = zip(got, wanted, places, strict=True)
                if all(round(g, p) == g and abs(g - w) < 10.0**-p for g, w, p in rows):
                    return True
    return False


def as_floats(value: Any) -> Any:
    """Turn the integers in a plain value into floats."""
    if isinstance(value, list):
        return [as_floats(item) for item in value]
    return float(value) if type(value) is int else value


def real_cases(task: Implement) -> list[list[Any]]:
    """The cases with floats in each array in which the solution takes them for integers."""
    cases, expected = task.cases, [call(task.solution, case) for case in task.cases]
    for index in range(max(map(len, cases))):
        trial = [
            [as_floats(a) if i == index and isinstance(a, list) else a for i, a in enumerate(case)]
            for case in cases
        ]
        try:
            if same([call(task.solution, case) for case in trial], expected):
                cases = trial
        except Exception:  # it needs integers, for example as indices
            continue
    return cases if repr(cases) != repr(task.cases) else []


def judge_function(name: str, answers: list[Any], results: dict[str, Any]) -> Finding:
    """Judge what a function gave for the cases: a value, or the finding of a call that failed."""
    if all(answer is None for answer in answers):
        return {"cause": "none"}
    if not (failure := first_failure(answers, results)):
        return {"cause": "right"}
    index, hint = failure
    answer, case = answers[index], {"input": call_code(name, results["cases"][index])}
    if isinstance(answer, dict):
        return answer | case if answer["cause"] == "error" else answer
    cause = "rounded" if not hint and _is_rounded(answers, results["expected"]) else "wrong"
    expected = shown(results["expected"][index])
    return {"cause": cause, **case, "expected": expected, "got": shown(answer), "hint": hint}


def close(task: Experiment, got: Any, expected: Any) -> bool:
    """Compare the numbers in order: a row, a column or a decimal comma makes no difference."""
    wanted, near = _numbers(expected), partial(math.isclose, rel_tol=task.rtol, abs_tol=task.atol)
    readings = (_numbers(got, signs) for signs in (".", ".,"))
    return any(len(r) == len(wanted) and all(map(near, r, wanted)) for r in readings)


def judge_numbers(task: Experiment, answer: Any, seed: int) -> Finding:
    if close(task, answer, expected := call(task.solution, [seed])):
        return {"cause": "right"}
    with np.errstate(all="ignore"):
        hint = next((h for h, f in task.mistakes if close(task, answer, call(f, [seed]))), "")
    cause = "rounded" if not hint and _is_rounded(answer, expected) else "wrong"
    return {"cause": cause, "expected": shown(expected), "got": shown(answer), "hint": hint}


def right_letters(options: Mapping[str, Option]) -> str:
    return "".join(letter for letter, option in options.items() if option.right)


def judge_letters(options: Mapping[str, Option], answer: Any) -> Finding:
    chosen, key = set(re.findall(r"\w", AND.sub("", str(answer).lower()))), right_letters(options)
    if not chosen:
        return {"cause": "unanswered"}
    if not chosen <= set(options):
        return {"cause": "letters", "got": shown(answer)}
    if chosen == set(key):
        return {"cause": "right"}
    return {
        "cause": "wrong",
        "expected": shown(key),
        "got": shown("".join(sorted(chosen))),
        "picked": "".join(sorted(chosen - set(key))),
        "missed": "".join(sorted(set(key) - chosen)),
    }
