"""Read Moodle's offline grading worksheet, and fill in a copy; every other cell stays as it is."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from coursekit.grading.roster import Participant, in_file_name
from coursekit.grading.spreadsheet import as_number, read_table, table_bytes

IDENTIFIER = ("Identifier", "ID", "Tanımlayıcı", "מזהה")
GRADE = ("Grade", "Bewertung", "Not", "ציונים", "ציון")
MAXIMUM = ("Maximum Grade", "Bestwertung", "Enyüksek not", "ציון מירבי")
NAME = ("Full name", "Vollständiger Name", "Tam adı", "שם מלא")
GROUP = ("Group", "Gruppe", "Grup", "קבוצה")
STATUS = ("Status", "Durum", "מצב")
NUMBER = (
    *("ID number", "ID-Nummer", "Matrikelnummer", "Kimlik numarası", "Öğrenci numarası"),
    *("ID numarası", "מספר זיהוי", "מספר מזהה", "מספר תעודת הזהות"),
)
LATE = re.compile(r"\d.* (late|zu spät|später|sonrası|geç|מאוחר|באיחור)$", re.IGNORECASE)
SUBMITTED = (
    "Submitted for grading",
    "Zur Bewertung abgegeben",
    "için gönderildi",
    "הוגש למתן ציון",
)
EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
DECIMAL_COMMA = ("Bewertung", "Not")  # Moodle reads grades in the language of the headers


def _letters(text: str) -> str:
    text = unicodedata.normalize("NFC", text).replace("ı", "i").casefold()
    return "".join(filter(str.isalnum, text))


def _column(header: list[str], titles: Iterable[str]) -> int | None:
    cells = [_letters(cell) for cell in header]
    return next((cells.index(title) for title in map(_letters, titles) if title in cells), None)


class Worksheet:
    """A teacher's worksheet. Whatever is wrong with it shows here, before any code runs.

    The hand-ins' `names` reveal the column of groups under a title that we do not know.
    """

    def __init__(
        self, path: Path, encoding: str, grade_column: str | None, names: Iterable[str] = ()
    ) -> None:
        titles = [grade_column] if grade_column else GRADE
        rows, start, self.separator = read_table(
            path,
            encoding,
            lambda row: len(row) > 2 and _column(row, titles) is not None,
            "save it as CSV UTF-8, or name its encoding, such as --encoding cp1252",
        )
        if start < 0:
            raise ValueError(
                f"{path} has no column {' or '.join(titles)}; name the column of grades with "
                "--grade-column, or the file's encoding with --encoding"
            )
        self.rows, header = rows[start:], rows[start]
        self.grade = _column(header, titles) or 0
        self.comma = _column([header[self.grade]], DECIMAL_COMMA) is not None
        first = next(index for index, cell in enumerate(header) if cell.strip())
        if (identifier := _column(header, IDENTIFIER)) is None:
            identifier = first
        if (maximum := _column(header, MAXIMUM)) is None:
            maximum = self.grade + 1
        name, group, number, status = (_column(header, t) for t in (NAME, GROUP, NUMBER, STATUS))
        foreign = _column(header, GRADE) != self.grade
        if foreign and name is None and group is None:
            name, group = self._by_position(identifier, {*map(in_file_name, names)})
        self.participants: list[Participant] = []
        self._places: dict[str, list[tuple[list[str], float]]] = {}
        for line, row in enumerate(self.rows[1:], start + 2):
            cells: dict[int | None, str] = dict(enumerate(map(str.strip, row)))
            if not (found := re.fullmatch(r"(.*?)(\d+)\W*", cells.get(identifier, "")[-200:])):
                continue
            if not (best := as_number(cells.get(maximum, ""))):
                raise ValueError(
                    f"{path}, row {line}: expected the maximum grade, found "
                    f"{cells.get(maximum, '')!r}; the assignment must be graded in points"
                )
            self.comma |= bool(grade_column) and "," in cells[maximum]
            own, team, typed, state = (cells.get(c, "") for c in (name, group, number, status))
            email = next(filter(EMAIL.fullmatch, cells.values()), "").lower()
            late = next(filter(LATE.search, map(str.strip, re.split(" [-–] ", state))), "")
            sent = any(_letters(words) in _letters(state) for words in SUBMITTED)
            if foreign:  # the first date after the maximum is the submission's, or else a dash
                dates = (c for c in row[maximum + 1 :] if re.search(r"^\W*-$|\d", c.strip()))
                sent = any(map(str.isdigit, next(dates, "")))
            self.participants.append(
                Participant(found[2], own, found[1], team, typed, email, late, sent)
            )
            self._places.setdefault(found[2], []).append((row, best))

    def _by_position(self, identifier: int, names: set[str]) -> tuple[int | None, int | None]:
        """Moodle's order is: identifier, name, other fields, status, dates, group, grade."""
        rows = [row for row in self.rows[1:] if len(row) > self.grade]
        between = range(identifier + 2, self.grade)
        groups = [c for c in between if any(in_file_name(row[c]) in names for row in rows)]
        # Under blind marking the status follows the identifier, and repeats itself.
        named = between and 2 * len({row[identifier + 1] for row in rows}) > len(rows)
        return identifier + 1 if named else None, groups[-1] if groups else None

    def fill(
        self, scores: Iterable[tuple[str, list[Participant], float | None]], total: float
    ) -> tuple[bytes, list[str]]:
        """Enter each hand-in's score, if it has one; return the file and what to know about it."""
        notes, zeros, maxima = [], [], set()
        for label, members, score in scores:
            places = [place for member in members for place in self._places.get(member.id, [])]
            if not places and score is not None:
                notes.append(f"{label} has no row in the worksheet that is surely theirs.")
            for row, best in places:
                old = row[self.grade].strip()
                maxima.add(best)
                if score is None:
                    notes += [f"{label} keeps {old} in the worksheet, with no score."] * bool(old)
                    continue
                grade = round(min(score / total, 1) * best, 2)
                if not old:
                    row[self.grade] = f"{grade:.2f}".replace(".", "," if self.comma else ".")
                    zeros += [label] * (grade == 0)
                elif as_number(old) != grade:
                    notes.append(f"{label} keeps {old} in the worksheet, not {grade:g}.")
        for best in sorted(maxima - {total}):
            notes.append(
                f"The sheet has {total:g} points and Moodle's maximum is {best:g}, so the "
                f"worksheet's grades are scaled: {total:g} points become {best:g}."
            )
        if zeros:
            notes.append(
                "Some Moodle versions skip an uploaded grade of 0. After the upload, check: "
                f"{'; '.join(dict.fromkeys(zeros))}."
            )
        return table_bytes(self.rows, self.separator), list(dict.fromkeys(notes))
