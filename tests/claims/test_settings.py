"""A reader may change each setting in view, and run any cell again.

`<chapter>/settings.yml` gives another value for each setting of each lesson:

    04-svm:
      seed: 7
      penalties: [0.1, 1, 100]

A setting that only says how often or how long something runs has that value throughout, to save
time, and is itself tried at twice as much. nbval runs each lesson with its own values.
"""

import ast
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import yaml
from claims.harness import Lesson, lesson

from coursekit.sources.course import builtin

NAMES = sorted(
    f"{path.parts[-3]}/{path.parts[-2]}" for path in builtin().glob("lessons/*/*/lesson.py")
)
OTHER = {
    f"{path.parent.name}/{name}": values
    for path in sorted(Path(__file__).parent.glob("*/settings.yml"))
    for name, values in yaml.safe_load(path.read_bytes()).items()
}
EFFORT = re.compile(r"\w*(splits|repeats)|trials|contests|walks|n_updates|network_steps")


@cache
def quick(name):
    return Lesson(name, **{k: v for k, v in OTHER[name].items() if EFFORT.fullmatch(k)})


@pytest.mark.parametrize("name", NAMES)
def test_each_setting_is_tried_and_no_seed_is_hidden(name):
    assert set(OTHER.get(name, ())) == set(lesson(name).settings) >= {"seed"}
    for cell in lesson(name).cells.values():
        for call in (n for n in ast.walk(ast.parse(cell.source)) if isinstance(n, ast.Call)):
            seeds = [word.value for word in call.keywords if word.arg in ("random_state", "seed")]
            seeds += call.args if ast.unparse(call.func).endswith("default_rng") else []
            assert not any(isinstance(seed, ast.Constant) for seed in seeds), ast.unparse(call)


@pytest.mark.parametrize(
    ("name", "setting"), [(name, setting) for name in OTHER for setting in OTHER[name]]
)
def test_results_follow_a_changed_setting(name, setting):
    value = OTHER[name][setting] * 2 if setting in quick(name).base else OTHER[name][setting]
    assert quick(name).run(**{setting: value}).shown != quick(name).run().shown


@pytest.mark.parametrize("name", NAMES)
def test_a_cell_run_again_gives_the_same(name):
    for cell, before in quick(name).run().shown.items():
        first = vars(quick(name).run(cell))
        shown, variables = quick(name).again(cell)
        assert shown == before, cell
        for key, value in variables.items():
            if isinstance(value, np.ndarray | float) and np.asarray(value).dtype != object:
                np.testing.assert_array_equal(value, first[key], f"{key} in the cell {cell}")
