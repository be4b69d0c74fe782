"""Add up a term: a row per student, from the marks folders of its sheets."""

import re
from collections import defaultdict
from pathlib import Path

from coursekit.exercises.student import canonical
from coursekit.grading import identity
from coursekit.grading.gradebook import CHANGED, Gradebook, labels
from coursekit.grading.identity import Student
from coursekit.grading.revisions import Row
from coursekit.grading.spreadsheet import as_number, as_text, table_bytes
from coursekit.grading.storage import digest, keep_private, load, save_over, store

OWN_COLUMNS = ("student", "score", "max_score", "student_number", "passed", "dropped", "note")


def totals(
    marks: list[Path], out: Path, pass_share: str | None = None, drop_worst: bool = False
) -> list[str]:
    """Write the term's table to `out`, and return the lines that the teacher should read.

    The arguments are the options of ``coursekit totals``.
    """
    share = None if pass_share is None else _share(pass_share)
    folders = [path.parent if path.name == "grades.csv" else path for path in marks]
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise ValueError("a marks folder is named twice")
    if drop_worst and len(folders) < 2:
        raise ValueError("--drop-worst needs two sheets or more")
    if out.is_dir() or any(out.resolve().is_relative_to(folder.resolve()) for folder in folders):
        raise ValueError(f"--out must be a file outside the marks folders, such as term.csv: {out}")
    books = [Gradebook(folder) for folder in folders]
    if empty := [book.path for book in books if not book.keys]:
        raise ValueError(f"{empty[0]} has no rows")
    titles = _titles(books)
    maxima = [max(float(book.computed[key]["max_score"]) for key in book.keys) for book in books]
    found = [result for sheet, book in enumerate(books) for result in identity.results(book, sheet)]
    students = identity.students(found)
    _doubt_the_unmatched(students, len(books))
    named = labels({f"{i:06}": _name(student) for i, student in enumerate(students)})
    rows = [
        {"student": label}
        | _row(student, dict(zip(titles, maxima, strict=True)), share, drop_worst)
        for student, label in zip(students, named.values(), strict=True)
    ]
    rows.sort(key=lambda row: row["student"].casefold())
    columns = ["student", "score", "max_score", *titles, "student_number"]
    columns += [*["passed"] * (share is not None), *["dropped"] * drop_worst, "note"]
    table = [columns, *([row.get(column, "") for column in columns] for row in rows)]
    content = table_bytes([as_text(cell) for cell in row] for row in table)

    notes = [f"{book.out}: {note}" for book in books for note in book.notes]
    notes += [f"{row['student']}: {row['note']}." for row in rows if row["note"]]
    out.parent.mkdir(parents=True, exist_ok=True)
    keep_private(out)
    stamp = out.with_name(f".{out.name}.json")  # tells our last table from an edited one
    if kept := save_over(out, content, load(stamp).get("digest")):
        notes.append(f"{out} was edited; that version is now {kept.name}.")
    store(stamp, {"digest": digest(content)})
    done = f"{sum(bool(row['score']) for row in rows)} of {len(rows)} students have a total"
    if share is not None:
        done += f", and {sum(row['passed'] == 'yes' for row in rows)} pass"
    return [*notes, f"{done}: see {out}"]


def _share(text: str) -> float:
    value = as_number(re.sub(r"^\s*%|%\s*$", "", text))
    if value is not None and ("%" in text or value > 1):
        value /= 100
    if not value or value > 1:
        raise ValueError(f"--pass-share must be a share such as 50% or 0.5, not {text!r}")
    return value


def _titles(books: list[Gradebook]) -> list[str]:
    """Name the columns after the sheets, or after the folders if that does not tell them apart."""
    choices = [book.state["sheet"] for book in books], [book.out.resolve().name for book in books]
    for titles in choices:
        if len({*titles} - {*OWN_COLUMNS}) == len(books):
            return titles
    return [f"{book.out}/" for book in books]


def _name(student: Student) -> str:
    """The best name that a student has: a platform's, if possible."""
    ranked = sorted(student.results, key=lambda r: ("member" in r.ids, not r.seat, not r.ids))
    return ranked[0].name


def _doubt_the_unmatched(students: list[Student], sheets: int) -> None:
    """Name the rows that lack a sheet which another row, perhaps the same person's, has."""
    alike = defaultdict(list)
    for student in students:
        if len(student.results) < sheets:
            for key in _traits(student):
                alike[key].append(student)
    for student in students:
        others = {other: None for key in _traits(student) for other in alike.get(key, [])}
        if names := [_name(other) for other in others if identity.compatible([student, other])]:
            student.doubts.append(f"not matched, but may be the same as {'; '.join(names[:3])}")
        elif len(student.results) < sheets and not any(r.number or r.ids for r in student.results):
            student.doubts.append("not matched, for want of a student number")


def _traits(student: Student) -> list[object]:
    traits = ((r.words, canonical(r.number), *r.ids.items()) for r in student.results)
    return [trait for group in traits for trait in group if trait]


def _row(student: Student, maxima: dict[str, float], share: float | None, drop_worst: bool) -> Row:
    by_sheet = {result.sheet: result for result in student.results}
    unmatched = any(doubt.startswith("not matched") for doubt in student.doubts)
    numbers = sorted(student.results, key=lambda r: ("number" not in r.ids, not r.number))
    row, notes = {"student_number": numbers[0].number}, [*student.doubts]
    scores: dict[str, float] = {}
    for sheet, title in enumerate(maxima):
        result = by_sheet.get(sheet)
        if result and result.score is not None:
            scores[title], row[title] = result.score, f"{result.score:g}"
            notes += [f"{title} has a {CHANGED}"] * (CHANGED in result.status)
        elif result and not result.absent:
            notes.append(f"{title} has no score ({result.status})")
        elif result or not unmatched:
            scores[title] = 0
            notes.append(f"{title} was not handed in and counts as 0")
    counted = dict(maxima)
    row |= {"score": "", "passed": "", "note": "; ".join(notes)}
    if len(scores) == len(maxima):
        if drop_worst:  # the lowest share; of equal ones, that which costs the most
            worst = min(maxima, key=lambda title: (scores[title] / maxima[title], -maxima[title]))
            row["dropped"] = worst
            del counted[worst]
        total = round(sum(scores[title] for title in counted), 2)
        row["score"] = f"{total:g}"
        if share is not None:
            row["passed"] = "yes" if total >= round(share * sum(counted.values()), 6) else "no"
    return row | {"max_score": f"{sum(counted.values()):g}"}
