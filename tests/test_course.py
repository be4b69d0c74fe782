"""The course as it is committed."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import coursekit
from coursekit.book import code
from coursekit.book.notebooks import update
from coursekit.book.translate import gaps
from coursekit.book.weave import Lesson
from coursekit.practice import verdict
from coursekit.sources import prose, syntax
from coursekit.sources.course import Course, builtin

COURSE = Course(builtin())
LESSONS = [page for page in COURSE.pages if (page.folder / "lesson.py").is_file()]
lessons = pytest.mark.parametrize("page", LESSONS, ids=lambda page: page.name)
editions = pytest.mark.parametrize("lang", COURSE.editions)


def test_no_notebook_is_stale_and_no_translation_has_drifted():
    assert update(COURSE, check=True) == []


def test_what_notebooks_and_sheets_import_can_be_read_in_an_evening():
    package = Path(coursekit.__file__).parent
    tools = [package / name for name in ("book", "grading", "sources", "cli.py")]
    files = [p for p in package.rglob("*.py") if not any(map(p.is_relative_to, tools))]
    assert 0 < sum(path.read_bytes().count(b"\n") for path in files) <= 3600


def test_every_edition_is_complete():
    assert list(gaps(COURSE)) == []
    for page in LESSONS:
        assert {path.stem for path in page.folder.glob("slides/*.md")} == set(COURSE.editions)


@lessons
def test_a_lesson_has_its_parts(page):
    kinds = Counter(block.kind for block in Lesson(COURSE, page, page.original).blocks)
    assert (kinds["question"], kinds["solution"], kinds["references"]) == (3, 2, 1)
    assert 3 <= kinds["exercise"] <= 4 and 3 <= kinds["figure"] <= 6
    solutions = code.solutions(page.folder / "exercises.py").values()
    assert max(len(solution.splitlines()) for _, solution in solutions) >= 10


@lessons
@editions
def test_the_main_path_is_short_and_bold_is_for_defined_terms(page, lang):
    blocks, words = Lesson(COURSE, page, lang).blocks, 0
    for block in blocks[: [block.kind for block in blocks].index("question")]:
        if block.kind not in ("proof", "details"):
            nodes = list(syntax.walk(block.nodes))
            words += sum(len(node.text.split()) for node in nodes if node.kind == "text")
    assert 800 < words <= 2500
    nodes = [node for block in blocks for node in syntax.walk(block.nodes)]
    terms = [node for node in nodes if node.attrs.get("href", "").startswith("term:")]
    linked = {id(inner) for term in terms for inner in syntax.walk([term])}
    assert [n.where for n in nodes if n.kind == "strong" and id(n) not in linked] == []


@editions
def test_neither_position_nor_length_gives_the_answers_away(lang):
    positions, longest = [], []
    for page in LESSONS:
        blocks = Lesson(COURSE, page, lang).blocks
        questions = [prose.question(block)[1] for block in blocks if block.kind == "question"]
        positions.append([[option.right for option in each].index(True) for each in questions])
        longest += [max(each, key=lambda option: len(option.text)).right for each in questions]
    assert np.bincount(np.ravel(positions)).max() <= np.size(positions) / 2
    assert sum(len(set(each)) == 3 for each in positions) <= len(positions) / 2
    assert np.mean(longest) <= 1 / 2


@pytest.mark.parametrize("chapter", sorted({page.folder.parent.name for page in LESSONS}))
def test_a_chapter_has_two_figures_that_move(chapter):
    texts = [p.notebook("en").read_text(encoding="utf-8") for p in COURSE.select([chapter])]
    assert sum(text.count("data-frames=") for text in texts) >= 2


@lessons
def test_solutions_pass_with_numpy_alone_while_stubs_and_mistakes_fail(page):
    path = page.folder / "exercises.py"
    for name, exercise in code.exercises(path).items():
        results = exercise.results()
        for source, passes in zip(code.solutions(path)[name], (False, True), strict=True):
            typed = {"np": np}
            exec(source.removesuffix(f"check({name})"), typed)
            assert verdict(typed[name], results)[0] == passes, name
        assert len(exercise.mistakes) >= 2, name
        for hint, mistake in exercise.mistakes:
            passed, lines = verdict(mistake, results)
            assert not passed and hint in lines[-1][0], mistake.__name__
