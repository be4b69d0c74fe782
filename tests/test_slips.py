"""The cases of each exercise and sheet catch every small slip in its solution that matters.

A slip that passes needs another case. If it changes no result that the task defines, paste the
line that the failure prints anywhere outside the functions of that file, with the reason after it:

    # harmless in hinge: Lt to LtE in `margin < 1`: at 1 the loss is 0 either way

The reason may go on in the next comment line, and one reason may follow several such lines.
"""

import ast
import contextlib
import io
import re
import runpy
import signal
import warnings
from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest
from slips import slips

from coursekit.exercises.tasks import Experiment
from coursekit.grading.judging import as_floats, close
from coursekit.practice import Exercise, call, same

ROOT = Path(__file__).parents[1]
FILES = sorted([*ROOT.glob("lessons/**/exercises.py"), *ROOT.glob("sheets/*/sheet.py")])
DECLARED = re.compile(r"^# harmless in (\w+): (.*?`.*?`(?: \(\d+\))?)", re.MULTILINE)
SEEDS = [[1], [2], [3]]


@contextlib.contextmanager
def limited(seconds):
    """Run quietly, and end an endless loop."""

    def stop(*_):
        raise TimeoutError

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
            yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def passes(function, cases, expected, agree=same, seconds=0.2):
    try:
        with limited(seconds):
            return all(agree(call(function, case), expected(i)) for i, case in enumerate(cases))
    except Exception:
        return False


def integer_arrays(exercise, definition, expected):
    """Name the arrays that arrive as integers, though neither labels nor needed as such."""
    for i, argument in enumerate(definition.args.args):
        arrays = [np.array(c[i]) for c in exercise.cases if c[i:] and isinstance(c[i], list)]
        if any(array.dtype.kind == "i" and np.abs(array).max() > 1 for array in arrays):
            cases = [[*case[:i], as_floats(case[i]), *case[i + 1 :]] for case in exercise.cases]
            results = [np.array(expected(k), dtype=object) for k in range(len(cases))]
            real = any(isinstance(x, float) for result in results for x in result.flat)
            if real and passes(exercise.solution, cases, expected):
                yield f"integers in `{argument.arg}`"


def uncaught(path):
    """The exercise and the label of each slip that passes."""
    scope = runpy.run_path(str(path))
    for definition in ast.parse(path.read_text(encoding="utf-8")).body:
        exercise = scope.get(name := getattr(definition, "name", ""))
        if not isinstance(exercise, Exercise):
            continue
        personal = isinstance(exercise, Experiment)
        cases = SEEDS if personal else exercise.cases
        expected = cache(lambda i, e=exercise, cases=cases: call(e.solution, cases[i]))
        options = (partial(close, exercise), 5) if personal else ()
        for label, code in slips(definition, cases[0]):
            with warnings.catch_warnings(action="ignore"):
                exec(code, changed := dict(scope))
            if passes(changed[name], cases, expected, *options):
                yield name, label
        if not personal:
            yield from ((name, label) for label in integer_arrays(exercise, definition, expected))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.parent.relative_to(ROOT).as_posix())
def test_the_cases_catch_every_slip_that_matters(path):
    found, declared = list(uncaught(path)), DECLARED.findall(path.read_text(encoding="utf-8"))
    lines = [f"# harmless in {n}: {label}" for n, label in found if (n, label) not in declared]
    if lines:
        lines.insert(0, "These pass. Add a case (for `integers`, write a float), or declare them:")
    lines += [f"Declared, but it does not pass: {slip}" for slip in declared if slip not in found]
    if lines:
        pytest.fail("\n".join(lines), pytrace=False)


@pytest.mark.parametrize(
    ("body", "weak", "strong", "label"),
    [
        ("np.ceil(x)", (0.7, 0), (0.2, 0), "ceil to round in `np.ceil(x)`"),
        ("abs(x - y)", (3, 1), (1, 3), "no abs in `abs(x - y)`"),
        ("x.argmax()", ([0, 1], 0), ([1, 1], 0), "last of a tie in `x.argmax()`"),
        ("x.min()", ([0, 1], 0), ([1, 0], 0), "first only in `x.min()`"),
        ("np.argmin(x)", ([0, 1], [0, 0]), ([0, 1], [5, 0]), "plus y in `np.argmin(x)`"),
        ("x / 2", ([1, 3], 0), ([1.0, 3], 0), "integers in `x`"),
    ],
)
def test_a_weak_case_is_found_out(tmp_path, body, weak, strong, label):
    for cases in ([weak], [weak, strong]):
        (path := tmp_path / "exercises.py").write_text(
            "import numpy as np\nfrom coursekit.practice import exercise\n"
            f"@exercise(cases={cases})\ndef f(x, y):\n    return {body}\n",
            encoding="utf-8",
        )
        assert (("f", label) in uncaught(path)) == (strong not in cases[1:])
