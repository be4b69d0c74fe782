"""Load a sheet's folder, and refuse a sheet that would leak an answer or grade wrongly."""

import ast
import contextlib
import re
from collections import Counter
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from coursekit.exercises.tasks import Choice, Experiment, Implement, Written
from coursekit.grading.judging import close, real_cases, right_letters
from coursekit.grading.messages import messages
from coursekit.grading.storage import digest
from coursekit.i18n import locale
from coursekit.practice import call, same
from coursekit.sources import catalogue, prose, syntax
from coursekit.sources.course import Course, builtin
from coursekit.sources.files import raised_at, read_text

Task = Implement | Experiment | Choice | Written
PARTS = re.compile(r"(.*?)^# %% given *\n(.*?)^# %% tasks *$.*", re.DOTALL | re.MULTILINE)
RESERVED = {"student", "score", "max_score", "status", "comment", "student_number", "seed"}
NOTES = ("solution", "scheme")  # blocks for the teacher, after a written task


def find(sheet: str) -> Path:
    """The folder of a sheet: this path, or this sheet of the surrounding or built-in course."""
    folders = [Path(sheet), builtin() / "sheets" / sheet]
    with contextlib.suppress(ValueError):
        folders.insert(1, Course.find().root / "sheets" / sheet)
    for folder in folders:
        if (folder / "sheet.py").is_file():
            return folder.resolve()
    names = ", ".join(sorted(path.parent.name for path in builtin().glob("sheets/*/sheet.py")))
    raise ValueError(f"{sheet} is neither a folder with a sheet.py nor one of {names}")


class Sheet:
    """A sheet's tasks, the code that students are given, and its prose and hints by language."""

    def __init__(self, sheet: str) -> None:
        self.folder = find(sheet)
        self.name, self.path = self.folder.name, self.folder / "sheet.py"
        self.code = read_text(self.path)
        if not (parts := PARTS.fullmatch(self.code)):
            raise ValueError(f"{self.path} needs a line `# %% given` and, below it, `# %% tasks`")
        self.given = parts[2].strip()
        self.tasks: dict[str, Task] = {}
        self.functions: dict[str, ast.FunctionDef] = {}
        self.results: dict[str, dict[str, Any]] = {}  # of each function, as `first_failure` takes
        self.real_cases: dict[str, list[list[Any]]] = {}
        # By language:
        self.options: dict[str, dict[str, dict[str, prose.Option]]] = {}  # by task and letter
        self.notes: dict[str, dict[tuple[str, str], str]] = {}  # by kind and task
        self.headings: dict[str, dict[str, str]] = {}
        tree = catalogue.parse_python(self.path)
        try:
            self._read_tasks(tree, "\n" * (parts[1].count("\n") + 1) + parts[2])
        except Exception as error:
            kind = "" if type(error) is ValueError else f"{type(error).__name__}: "
            raise ValueError(f"{raised_at(self.path, error)}: {kind}{error}") from None
        total = sum(task.points for task in self.tasks.values())
        self.total = int(total) if total == int(total) else total
        self.written = [name for name, task in self.tasks.items() if isinstance(task, Written)]

        files = [path for path in sorted(self.folder.glob("*.md")) if len(path.stem) in (2, 3)]
        if not files:
            raise ValueError(f"{self.folder} has no prose, such as en.md")
        self.prose = {path.stem: self._read_prose(path) for path in files}
        hints = [h for t in self.tasks.values() for h, _ in getattr(t, "mistakes", [])]
        self.hints = {  # a sheet in one language has its hints in that language
            path.stem: catalogue.translations(path.with_suffix(".po"), path.stem, hints)
            for path in files
            if len(files) > 1 or path.with_suffix(".po").is_file()
        }
        self.digest = digest([self.code, self.hints, [read_text(path) for path in files]])

    def say(self, lang: str) -> dict[str, str]:
        """The fixed text in one of the sheet's languages."""
        if lang not in self.prose:
            raise ValueError(f"{self.folder} has no {lang}.md; it has {', '.join(self.prose)}")
        return messages(lang, self.folder)

    def usual(self, languages: Counter[str]) -> str:
        """That of the sheet's languages in which most hand-ins are; English in a tie."""
        return max(self.prose, key=lambda code: (languages[code], code == "en"))

    def title(self, lang: str) -> str:
        return self.prose[lang][0].body.partition("\n")[0].lstrip("# ")

    def task_title(self, name: str, lang: str) -> str:
        """The heading above a task, with a number. Without one, its name stands in."""
        heading = self.headings[lang][name] or f"`{name}`"
        if re.match(r"(\w+ )?\d", heading):
            return heading
        return f"{self.say(lang)['task']} {list(self.tasks).index(name) + 1}: {heading}"

    def imports(self) -> list[str]:
        nodes = ast.parse(self.given).body
        return [ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)]

    def solution(self, name: str) -> str:
        node = self.functions[name]
        return "\n".join(self.code.split("\n")[node.lineno - 1 : node.end_lineno])

    def _read_tasks(self, tree: ast.Module, given_code: str) -> None:
        given: dict[str, Any] = {"__name__": "sheet"}
        whole = dict(given)
        exec(compile(tree, self.path, "exec"), whole)
        self.tasks = {name: task for name, task in whole.items() if isinstance(task, Task)}
        if re.search(
            r"exercises\.tasks|^@(implement|experiment|\w+\.mistake)|= (choice|written)\(",
            given_code,
            re.M,
        ):
            raise ValueError("students get all of `# %% given`; declare tasks below `# %% tasks`")
        exec(compile(given_code, self.path, "exec"), given)
        if not self.tasks:
            raise ValueError("it declares no task")
        self.functions = {n.name: n for n in tree.body if isinstance(n, ast.FunctionDef)}
        for name, task in self.tasks.items():
            if name in RESERVED or name in given or not re.fullmatch(r"[a-zA-Z]\w*", name, re.A):
                raise ValueError(f"a task cannot be named {name}")
            if isinstance(task, Written):
                if type(task.points) not in (int, float) or task.points <= 0 or task.points % 0.5:
                    raise ValueError(f"{name}: points must be a multiple of 0.5, from 0.5")
                if f"{name}_comment" in self.tasks:
                    raise ValueError(f"{name}_comment is the column of comments on {name}")
                task.points = task.points if task.points % 1 else int(task.points)
            elif type(task.points) is not int or task.points < 1:
                raise ValueError(f"{name}: points must be a whole number from 1")
            if isinstance(task, Implement | Experiment):
                # The solution must work with what a student has, so it runs in the given code.
                scope = dict(given) | {
                    other: t.solution for other, t in self.tasks.items() if isinstance(t, Implement)
                }
                padding = "\n" * (self.functions[name].lineno - 1)
                exec(compile(padding + self.solution(name), self.path, "exec"), scope)
                task.solution = scope[name]
                _check(name, task)
            if isinstance(task, Implement):
                self.results[name], self.real_cases[name] = task.results(), real_cases(task)

    def _read_prose(self, path: Path) -> list[prose.Block]:
        locale(path.stem)
        blocks = prose.read(path, {"task", *NOTES})
        if not blocks or blocks[0].kind != "text" or not blocks[0].body.startswith("# "):
            raise ValueError(f"{path} must start with a title, `# ...`")
        if (placed := [b.argument for b in blocks if b.kind == "task"]) != list(self.tasks):
            raise ValueError(
                f"{path} must hold a `::: task` for each of {', '.join(self.tasks)}, in this "
                f"order, but has {', '.join(placed) or 'none'}"
            )
        lang = path.stem
        self.options[lang], self.notes[lang], self.headings[lang] = {}, {}, {}
        name = heading = ""
        for block in blocks[1:]:
            if block.kind == "text" and (titles := re.findall("^#{2,3} +(.+)", block.body)):
                heading = re.sub(r"\s*\{#[\w-]+\}", "", titles[0]).strip()
            elif block.kind == "task":
                self.headings[lang][name := block.argument], heading = heading, ""
                if isinstance(self.tasks[name], Choice):
                    self._read_options(block, lang)
            elif block.kind in NOTES:
                if (task := block.argument or name) not in self.written:
                    raise ValueError(f"{block.where}: a {block.kind} must follow a written task")
                if (block.kind, task) in self.notes[lang]:
                    raise ValueError(f"{block.where}: {task} has a {block.kind} already")
                self.notes[lang][block.kind, task] = block.body
        if len({frozenset(notes) for notes in self.notes.values()}) > 1:
            raise ValueError(f"{path}: another language has other solutions or schemes")
        public = [block for block in blocks if block.kind not in NOTES]
        for block in public:
            if any(map(prose.is_option, syntax.walk(syntax.parse(block.body)))):
                raise ValueError(f"{block.where}: options belong in the block of a choice task")
        return public

    def _read_options(self, block: prose.Block, lang: str) -> None:
        block.body, options = prose.question(block)
        self.options[lang][block.argument] = dict(zip(ascii_lowercase, options, strict=False))
        editions = [tasks[block.argument] for tasks in self.options.values()]
        if len({(right_letters(options), len(options)) for options in editions}) > 1:
            raise ValueError(f"{block.where}: another language has other right options")


def _check(name: str, task: Implement | Experiment) -> None:
    if isinstance(task, Implement):
        cases = [task.example, *task.cases]
        if not task.cases:
            raise ValueError(f"{name}: it needs a case")
        if task.example in task.cases:
            raise ValueError(f"{name}: the example is public, so it cannot be one of the cases")
        expected = [call(task.solution, case) for case in cases][1:]
        if not same(task.results()["expected"], expected):
            raise ValueError(f"{name}: the solution gives another result each time")
        passing = [hint for hint, wrong in task.results()["mistakes"] if same(wrong, expected)]
    else:
        seeds = (1, 2, 3)
        values = [call(task.solution, [seed]) for seed in seeds]
        again = call(task.solution, [1])
        if not all(close(task, v, v) for v in values) or not same(again, values[0]):
            raise ValueError(f"{name}: the solution must give numbers that the seed determines")
        if all(close(task, value, values[0]) for value in values):
            raise ValueError(f"{name}: every seed gives the same result, so a copy would pass")
        passing = [
            hint
            for hint, f in task.mistakes
            if all(close(task, call(f, [seed]), v) for seed, v in zip(seeds, values, strict=True))
        ]
    if passing:
        raise ValueError(f"{name}: the mistake {passing[0]!r} would earn the points")
