"""Run a real lesson.py with other settings, and render nothing.

    from claims.harness import lesson

    svm = lesson("risk/04-svm")
    svm.run().risk                           # any variable after the lesson's own run
    svm.run("fit", seed=3).risk              # the cell `fit`, with `seed = 3` in place of its own
    svm.over_seeds("fit", "risk", 50, n=20)  # an array, with a row for each of the seeds 0 to 49
    svm.solution("margin_width")             # a function of exercises.py

`run` also runs each earlier cell that the named ones need and that a setting affects.
A setting is a top-level assignment of a literal in a cell that is not folded.
"""

import ast
import io
import symtable
from contextlib import ExitStack, redirect_stdout, suppress
from functools import cache, cached_property
from itertools import product
from types import SimpleNamespace
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np

from coursekit import notebook, plots
from coursekit.book import code
from coursekit.sources.course import builtin


def _setting(statement):
    """The names and values that a statement sets to literals; else nothing."""
    if isinstance(statement, ast.Assign) and len(statement.targets) == 1:
        (target,) = statement.targets
        with suppress(ValueError, TypeError, AttributeError):
            value = ast.literal_eval(statement.value)
            if isinstance(target, ast.Tuple):
                found = dict(zip([name.id for name in target.elts], value, strict=True))
            else:
                found = {target.id: value}
            return {} if any(v in ([], {}, ()) for v in found.values()) else found
    return {}


def _reads(table):
    own = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return own.union(*map(_reads, table.get_children()))


class Cell:
    def __init__(self, name, source, folded):
        self.name, self.source = name, source
        self.settings, self.reads, self.writes = {}, set(), set()
        for statement in ast.parse(source).body:
            self.settings |= {} if folded else _setting(statement)
            table = symtable.symtable(ast.unparse(statement), name, "exec")
            self.reads |= _reads(table) - self.writes
            self.writes |= {s.get_name() for s in table.get_symbols() if s.is_local()}

    def compiled(self, settings):
        tree = ast.parse(self.source)
        for statement in tree.body:
            own = _setting(statement)
            if own.keys() & settings.keys() & self.settings.keys():
                values = ", ".join(
                    f"_settings[{name!r}]" if name in settings else repr(own[name]) for name in own
                )
                statement.value = ast.parse(values, mode="eval").body
        return compile(tree, f"cell {self.name}", "exec")


def _plotted(figure):
    for ax in figure.axes:
        yield [line.get_xydata().tolist() for line in ax.lines]
        yield [text.get_text() for text in [ax.title, *ax.texts]]
        yield [patch.get_patch_transform().get_matrix().tolist() for patch in ax.patches]
        yield [np.asarray(each.get_array()).tolist() for each in [*ax.images, *ax.collections]]
        for marks in ax.collections:
            yield marks.get_offsets().tolist(), [p.vertices.tolist() for p in marks.get_paths()]


class Lesson:
    def __init__(self, name, **base):
        """`base` are settings that hold in every run."""
        self.folder, self.base = builtin() / "lessons" / name, base
        found = code.cells(self.folder / "lesson.py")
        self.cells = {key: Cell(key, cell.source, cell.folded) for key, cell in found.items()}
        self.settings = {k: v for cell in self.cells.values() for k, v in cell.settings.items()}
        self._variables, self._shown = {}, []

    def _execute(self, cell, settings):
        """Run one cell, and return what it shows: tables, quoted numbers and plotted data."""
        real_table, real_quote = notebook.table, notebook.quote

        def table(header, rows, *formats, **options):
            rows = [list(row) for row in rows]
            real_table(header, rows, *formats, **options)
            self._shown.append([header, rows])

        def quote(**values):
            real_quote(**values)
            self._shown.append({key: np.asarray(value).tolist() for key, value in values.items()})

        def show():
            self._shown += [list(_plotted(plt.figure(number))) for number in plt.get_fignums()]
            plt.close("all")

        def explore(draw, **sliders):
            for values in product(*(slider.values for slider in sliders.values())):
                draw(**dict(zip(sliders, values, strict=True)))
                show()

        settings = self.base | settings
        self._shown, self._variables["_settings"] = [], settings
        with ExitStack() as stack:
            stack.enter_context(redirect_stdout(io.StringIO()))
            stack.enter_context(mock.patch.multiple(notebook, table=table, quote=quote))
            stack.enter_context(mock.patch.object(plots, "explore", explore))
            stack.enter_context(mock.patch.object(plt, "show", show))
            stack.callback(plt.close, "all")
            exec(cell.compiled(settings), self._variables)
        return repr(self._shown)

    @cached_property
    def _own_run(self):
        """For each cell, what it shows and the variables that it sets."""
        run = {}
        for name, cell in self.cells.items():
            shown = self._execute(cell, {})
            run[name] = shown, {k: self._variables[k] for k in cell.writes & self._variables.keys()}
        return run

    def run(self, *cells, **settings):
        """The variables after these cells, or after all. `.shown` has what each cell showed."""
        if unknown := (set(cells) - set(self.cells)) | (set(settings) - set(self.settings)):
            raise KeyError(f"{self.folder.name} has no cell or setting {sorted(unknown)}")
        needed, wanted = [], set()
        for cell in reversed(self.cells.values()):
            if not cells or cell.name in cells or cell.writes & wanted:
                needed.insert(0, cell)
                wanted = (wanted - cell.writes) | cell.reads
        own, changed, shown = self._own_run, set(), {}
        self._variables.clear()
        for cell in needed:
            if cell.reads & changed or cell.settings.keys() & settings.keys():
                shown[cell.name] = self._execute(cell, settings)
                changed |= cell.writes - (cell.settings.keys() - settings.keys())
            else:
                shown[cell.name], variables = own[cell.name]
                self._variables.update(variables)
                changed -= cell.writes
        if unused := settings.keys() - {name for cell in needed for name in cell.settings}:
            raise KeyError(f"the cells {cells} do not depend on {sorted(unused)}")
        return SimpleNamespace(**self._variables | {"shown": shown})

    def again(self, cell):
        """What a cell shows, and its variables, if the reader goes back to it at the end."""
        self.run()
        shown = self._execute(self.cells[cell], {})
        return shown, {name: self._variables.get(name) for name in self.cells[cell].writes}

    def over_seeds(self, cell, variable, seeds, **settings):
        runs = (self.run(cell, seed=seed, **settings) for seed in range(seeds))
        return np.array([getattr(run, variable) for run in runs])

    def solution(self, name):
        return code.exercises(self.folder / "exercises.py")[name]


lesson = cache(Lesson)
