"""Moodle's worksheet, in four languages and as spreadsheets save it."""

import csv
import io

import pytest

from coursekit.grading import roster
from coursekit.grading.layouts import HandIn
from coursekit.grading.worksheet import Worksheet

HEADERS = {
    "en": ("Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments", "Participant "),
    "de": (
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Feedback als Kommentar",
        "Teilnehmer/in",
    ),
    "tr": ("Tanımlayıcı,Tam adı,Durum,Not,Enyüksek not,Not değiştirilebilir", "Katılımcı"),
    "he": ("מזהה,שם מלא,מצב,ציונים,ציון מירבי,הערות למשוב", "משתתף:"),
}
ANNA, BO = ("Weiß, Anna", 11), ("Bo", 12)


def table(lang="en", maximum="100.00"):
    header, prefix = HEADERS[lang]
    students = [(11, "Weiß, Anna", ""), (12, "Bo", "50"), (13, "Cem", "")]
    rows = [[f"{prefix}{i}", name, "a;b\nc", mark, maximum, ""] for i, name, mark in students]
    return [header.split(","), *rows]


def saved(path, rows, separator=",", encoding="utf-8-sig"):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def parsed(content, separator=","):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=separator))


def filled(path, shares, encoding="utf-8", column=None):
    """Fill in the shares of 100 points, each for the name and the number of a Moodle folder."""
    hand_ins = [HandIn(f"moodle/{number}", name, str(number)) for name, number in shares]
    worksheet = Worksheet(path, encoding, column, [hand_in.name for hand_in in hand_ins])
    people = roster.match(hand_ins, worksheet.participants)
    pairs = zip(hand_ins, shares.values(), strict=True)
    return worksheet.fill([(h.name, people.get(h.key, []), 100 * s) for h, s in pairs], 100)


@pytest.mark.parametrize(
    ("separator", "maximum"), [(",", "100.00"), (";", "100,00"), ("\t", "100")]
)
@pytest.mark.parametrize("lang", HEADERS)
def test_only_empty_grades_are_filled(tmp_path, lang, separator, maximum):
    rows = table(lang, maximum)
    path = saved(tmp_path / "w.csv", rows, separator)
    content, notes = filled(path, {ANNA: 5 / 7, BO: 1, ("Dana", 99): 1})
    rows[1][3] = "71,43" if lang in ("de", "tr") else "71.43"
    assert parsed(content, separator) == rows
    assert notes == [
        "Bo keeps 50 in the worksheet, not 100.",
        "Dana has no row in the worksheet that is surely theirs.",
    ]


def test_another_encoding_must_be_named(tmp_path):
    path = saved(tmp_path / "w.csv", table("de"), ";", "cp1252")
    with pytest.raises(ValueError, match="--encoding"):
        Worksheet(path, "utf-8", None)
    with pytest.raises(ValueError, match="no encoding named"):
        Worksheet(path, "ansi-ish", None)
    content, _ = filled(path, {ANNA: 1}, "cp1252")
    assert parsed(content, ";")[1][1:4] == ["Weiß, Anna", "a;b\nc", "100,00"]


def test_another_language_needs_the_columns_title(tmp_path):
    rows = [["Identifiant", "Nom", "Statut", "Note", "Note maximale", ""], *table()[1:]]
    path = saved(tmp_path / "w.csv", rows)
    with pytest.raises(ValueError, match="--grade-column"):
        Worksheet(path, "utf-8", None)
    assert parsed(filled(path, {ANNA: 0.5}, column="Note")[0])[1][3] == "50.00"


@pytest.mark.parametrize("workflow", [[], ["Non évalué"]])
def test_in_another_language_the_date_tells_who_has_submitted(tmp_path, workflow):
    date = "lundi 4 janvier 2027, 09:15"
    header = ["Identifiant", "Nom", "Statut", "Note", "Note maximale", *workflow, "a", "b", "c"]
    rows = [
        [f"Participant {number}", name, "…", "", "10,00", *workflow, "Oui", submitted, graded]
        for number, name, submitted, graded in [(1, "Anna", date, "-"), (2, "Bo", "-", date)]
    ]
    worksheet = Worksheet(saved(tmp_path / "w.csv", [header, *rows]), "utf-8", "Note")
    assert [person.submitted for person in worksheet.participants] == [True, False]


@pytest.mark.parametrize("maximum", ["pass\nfail", "1,000", ""])
def test_an_unclear_maximum_is_refused(tmp_path, maximum):
    with pytest.raises(ValueError, match="row 2: expected the maximum grade"):
        Worksheet(saved(tmp_path / "w.csv", table(maximum=maximum)), "utf-8", None)


def test_scaling_and_zeros_are_announced(tmp_path):
    _, notes = filled(saved(tmp_path / "w.csv", table(maximum="12.00")), {ANNA: 0})
    assert "100 points become 12" in notes[0]
    assert notes[1].endswith("grade of 0. After the upload, check: Weiß, Anna.")


TEAM_HEADERS = {
    None: "Identifier,Full name,Status,Group,Grade,Maximum grade",
    "Note": "Identifiant,Nom complet,Statut,Groupe,Note,Note maximale",
}
# The groups of Anna Li, Bo Wu and Cem Ak, who are participants 1 to 3; the folders; their grades.
TEAMS = [
    (["A", "B", "B"], {("B", 1): 1, ("Gone", 2): 0.5}, ["", "100.00", "100.00"]),
    (
        ["G 1.11", "G 11.1", "G 1.11"],
        {("G 1.11", 2): 1, ("G 11.1", 1): 0.25},
        ["100.00", "25.00", "100.00"],
    ),
    (["G 1.11", "G 11.1", "G 111"], {("G 1.11", 2): 1}, ["100.00", "", ""]),
    (["a", "A", "b_1"], {("A", 1): 1, ("b 1", 2): 0.5}, ["", "100.00", "50.00"]),
    (
        ["A &amp; B", "C & D", "E"],
        {("A amp; B", 2): 1, ("C amp; D", 3): 0.5},
        ["100.00", "50.00", ""],
    ),
    (["A/B", "AB", "C"], {("AB", 1): 1, ("C", 2): 0.5}, ["", "", "50.00"]),
    (["A", "A", "C"], {("A", 1): 1, ("A", 2): 0.5, ("C", 3): 1}, ["", "", "100.00"]),
    (["Bo Wu", "X", "X"], {("Bo Wu", 2): 1}, ["100.00", "", ""]),
    (["A", "A", "B"], {("A-Anna Li", 1): 1, ("A-Bo Wu", 2): 1}, ["100.00", "100.00", ""]),
]


@pytest.mark.parametrize("column", TEAM_HEADERS)
@pytest.mark.parametrize(("groups", "shares", "expected"), TEAMS)
def test_a_teams_mark_reaches_its_members_and_nobody_else(
    tmp_path, column, groups, shares, expected
):
    people = enumerate(zip(["Anna Li", "Bo Wu", "Cem Ak"], groups, strict=True), 1)
    rows = [[f"Participant {i}", name, "s", group, "", "100"] for i, (name, group) in people]
    path = saved(tmp_path / "w.csv", [TEAM_HEADERS[column].split(","), *rows])
    assert [row[4] for row in parsed(filled(path, shares, column=column)[0])[1:]] == expected


@pytest.mark.parametrize(
    ("name", "grade"),
    [("Anna Weiß", "100.00"), ("s17 Weiß, Anna", "100.00"), ("Participant", "100.00"), ("Bo", "")],
)
def test_a_number_counts_only_with_its_name(tmp_path, name, grade):
    assert parsed(filled(saved(tmp_path / "w.csv", table()), {(name, 11): 1})[0])[1][3] == grade


@pytest.mark.parametrize(
    ("status", "late"),
    [
        ("Submitted for grading - 2 hours 5 mins late - Graded", "2 hours 5 mins late"),
        ("Zur Bewertung abgegeben - 1 Tag zu spät -  - ", "1 Tag zu spät"),
        ("No submission - Assignment is overdue by: 2 days", ""),
    ],
)
def test_lateness_is_quoted(tmp_path, status, late):
    rows = table()
    rows[1][2] = status
    assert Worksheet(saved(tmp_path / "w.csv", rows), "utf-8", None).participants[0].late == late
