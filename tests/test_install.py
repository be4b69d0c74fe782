"""coursekit as an adopter gets it: from a wheel, outside the checkout."""

import os
import re
import subprocess
import sys
import tomllib
import zipfile

import pytest
from grading.mock_class import folder, notebook, run
from packaging.requirements import Requirement

from coursekit.book.init import init
from coursekit.book.notebooks import update
from coursekit.cli import main
from coursekit.grading.assign import assign
from coursekit.grading.totals import totals
from coursekit.sources.course import Course, builtin

COMMANDS = [
    "build",
    "serve",
    "notebooks",
    "pdf",
    "init",
    "strings",
    "translated",
    "assign",
    "grade",
]


def python(code, *arguments, **options):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def test_a_teacher_adapts_and_builds_the_course_from_a_wheel(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=builtin(), check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site-packages")

    def coursekit(*arguments, cwd=tmp_path):
        done = python(
            "import coursekit.cli as c; assert 'site-packages' in c.__file__; exit(c.main())",
            *arguments,
            cwd=cwd,
            env=os.environ | {"PYTHONPATH": str(tmp_path / "site-packages"), "PYTHONSAFEPATH": "1"},
        )
        assert done.returncode == 0, done.stderr

    mine = tmp_path / "mine"
    coursekit("init", "mine", "--lang", "de")
    coursekit("notebooks", "risk", "--check", cwd=mine)
    toc = (mine / "_toc.yml").read_text(encoding="utf-8")
    toc = toc.replace("risk/02-vc-dimension", "risk/eigene")
    toc = re.sub(r"  - caption: (?!Risk).*\n(?:    .*\n)+", "", toc)  # and drops the other parts
    (mine / "_toc.yml").write_text(toc, encoding="utf-8")
    (mine / "lessons/risk/eigene").mkdir()
    (mine / "lessons/risk/eigene/de.md").write_text("# Meine Lektion\n\n$h < l$", encoding="utf-8")
    coursekit("build", cwd=mine)
    pages = {path.stem for path in (mine / "_build/html/chapters/de/risk").glob("*.html")}
    assert pages == {"01-risk", "eigene", "03-confidence-term", "04-svm", "05-margins"}
    coursekit("assign", "risk", "--lang", "tr", "--out", "sheet")
    assert len(list((tmp_path / "sheet").glob("*.ipynb"))) == 1


def test_init_copies_a_course_that_is_up_to_date(tmp_path):
    init(tmp_path / "mine")
    copy = Course(tmp_path / "mine")
    assert copy.editions == Course(builtin()).editions
    assert update(copy, ["risk/01-risk"], check=True) == []


def test_make_test_passes_in_a_copy(tmp_path):
    mine = tmp_path / "mine"
    init(mine, ["de"])
    flags = re.search(r"/pytest (.*) \$", (mine / "Makefile").read_text(encoding="utf-8"))[1]
    for path in list((mine / "chapters").rglob("*.ipynb")):
        if path.stem != "01-risk":
            path.unlink()
    arguments = [*flags.replace("auto", "0").split(), "-k", "ipynb"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *arguments], cwd=mine, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


def test_a_malformed_table_of_contents_is_named(tmp_path, monkeypatch, capsys):
    init(tmp_path, ["de"])
    toc = "format: jb-book\nroot: chapters/de/intro\nchapters:\n  - chapters/de/risk/01-risk\n"
    (tmp_path / "_toc.yml").write_text(toc, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert main(["build"]) == 1
    assert capsys.readouterr().err.startswith("coursekit: _toc.yml, line 4: each entry")


def test_marks_stay_out_of_a_published_course(tmp_path):
    course = tmp_path / "course"
    run(folder(tmp_path / "in", {"Anna.ipynb": notebook()}), course / "marks")
    (course / "_toc.yml").touch()
    (course / ".gitignore").write_bytes(b"mine")
    term = course / "term [2027].csv"
    for out in tmp_path / "term.csv", term, term:
        totals([course / "marks"], out)
        out.write_text("Anna,edited", encoding="utf-8")
    for solved in False, True:
        assign("risk", "en", course, solved)
    subprocess.run(["git", "init", "--quiet"], cwd=course, check=True)
    added = subprocess.check_output(["git", "add", "--dry-run", "."], cwd=course, text=True)
    assert (course / "marks/grades.csv").is_file() and len(list(course.glob("term*"))) == 2
    public = [".gitignore", f".{term.name}.json", "_toc.yml", "risk-en.ipynb"]
    assert added.splitlines() == [f"add '{name}'" for name in public]
    rules = (course / ".gitignore").read_text(encoding="utf-8").split("\n")
    assert rules[0] == "mine" and len(set(rules) - {""}) == len(list(filter(None, rules)))
    assert not (tmp_path / ".gitignore").exists()


def test_init_never_overwrites(tmp_path, capsys):
    (tmp_path / "README.md").write_text("mine", encoding="utf-8")
    assert main(["init", str(tmp_path)]) == 1
    assert "never overwrites" in capsys.readouterr().err
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: coursekit {command}" in capsys.readouterr().out


def test_the_command_line_imports_nothing_heavy():
    loaded = python("import sys, coursekit.cli; print(*sys.modules)").stdout.split()
    assert "coursekit.cli" in loaded
    assert not {"numpy", "yaml", "babel", "nbformat"} & set(loaded)


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [(["build"], "book"), (["assign", "risk", "--lang=de", "--out=x"], "grade")],
)
def test_a_command_names_the_extra_that_it_needs(tmp_path, arguments, extra):
    without = (
        "import sys; sys.modules['yaml'] = None; from coursekit.cli import main; sys.exit(main())"
    )
    (line,) = python(without, *arguments, cwd=tmp_path).stderr.splitlines()
    assert f'{sys.executable} -m pip install "coursekit[{extra}]"' in line


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build"], "holds no course"),
        (["init", "new", "--lang", "xx"], "there is no edition xx"),
        (["assign", "rsik", "--lang", "de", "--out", "x"], "rsik"),
        (["grade", "risk", "nowhere", "--out", "x"], "nowhere"),
    ],
)
def test_an_ordinary_mistake_gets_one_line(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert main(arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


@pytest.mark.parametrize(
    ("file", "extras"), [("requirements.txt", ["book", "grade"]), ("requirements-dev.txt", ["dev"])]
)
def test_the_pins_lie_within_the_ranges(file, extras):
    project = tomllib.loads((builtin() / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pins = re.findall(r"^([\w.-]+)==(\S+)", (builtin() / file).read_text(encoding="utf-8"), re.M)
    wanted = project["dependencies"] + [
        r for e in extras for r in project["optional-dependencies"][e]
    ]
    for requirement in map(Requirement, wanted):
        versions = [version for name, version in pins if name == requirement.name]
        assert versions and all(version in requirement.specifier for version in versions), (
            requirement
        )
