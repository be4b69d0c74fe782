"""Write a sheet's notebook: built up from public parts, never cut down from the solved one."""

import json
from pathlib import Path
from typing import Any

import nbformat
from nbformat import v4

from coursekit.exercises.tasks import Implement, Written
from coursekit.grading.cells import (
    answer_cell,
    bootstrap_cell,
    check_cell,
    given_cell,
    text_cells,
    text_digest,
)
from coursekit.grading.sheet import Sheet
from coursekit.grading.storage import digest, keep_private, save

SOLVED_NUMBER = "1234567"


def notebook(sheet: Sheet, lang: str, solved: bool) -> Any:
    """Build the notebook, with the cell metadata that nbgrader reads."""
    say, cells = sheet.say(lang), []

    def text(name: str, source: str) -> None:
        marker = f"<!-- coursekit {name} {text_digest(source)} -->\n\n" if sheet.written else ""
        cells.append(v4.new_markdown_cell(marker + source))

    def named(cell: Any, name: str, points: float = 0, locked: bool = False) -> None:
        marks = {"schema_version": 3, "grade_id": name, "locked": locked, "solution": not locked}
        marks |= {"grade": True, "points": points} if points else {"grade": False}
        cell.metadata["nbgrader"] = marks
        cells.append(cell)

    first, *others = text_cells(sheet, lang)
    text(*first)
    folded = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # in JupyterLab and Colab
    cells.append(v4.new_code_cell(bootstrap_cell(sheet, lang), metadata=folded))
    cells.append(v4.new_code_cell(f'student_number = "{SOLVED_NUMBER * solved}"'))
    named(v4.new_code_cell(given_cell(sheet, say["type_number"])), "given-code", locked=True)
    for name, source in others:
        text(name, source)
        if (task := sheet.tasks.get(name)) is None:
            continue
        new = v4.new_markdown_cell if isinstance(task, Written) else v4.new_code_cell
        checked = isinstance(task, Implement)
        named(new(answer_cell(sheet, name, lang, solved)), name, 0 if checked else task.points)
        if isinstance(task, Implement):
            check = v4.new_code_cell(check_cell(name, task))
            named(check, f"{name}-example", task.points, locked=True)
    for count, cell in enumerate(cells):
        cell.id = f"cell-{count}"
    ours = {"sheet": sheet.name, "lang": lang, "written": _digest(cells)}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return v4.new_notebook(cells=cells, metadata={"coursekit": ours, "kernelspec": kernel})


def _digest(cells: list[Any]) -> str:
    return digest(["".join(cell["source"]) for cell in cells])


def _is_untouched(path: Path) -> bool:
    try:
        old = json.loads(path.read_bytes())
        return bool(old["metadata"]["coursekit"]["written"] == _digest(old["cells"]))
    except (ValueError, KeyError, TypeError):
        return False


def assign(sheet: str, lang: str, out: Path, solutions: bool = False) -> Path:
    """Write a sheet's notebook for students, or the solved one, into `out`; return its path."""
    loaded = Sheet(sheet)
    content = nbformat.writes(notebook(loaded, lang, solutions)) + "\n"
    path = out / f"{loaded.name}-{lang}{'-solutions' * solutions}.ipynb"
    if path.exists() and not _is_untouched(path):
        raise ValueError(f"{path} was edited; move it away or choose another --out")
    out.mkdir(parents=True, exist_ok=True)
    if solutions:
        keep_private(path)
    save(path, content.encode())
    return path
