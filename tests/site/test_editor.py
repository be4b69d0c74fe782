"""Exercises in the page: the editor in a small course, and every exercise of the real one."""

import ast
import json
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import lxml.html
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from coursekit import i18n, practice
from coursekit.book import code
from coursekit.book.site.editor import runtime
from coursekit.sources import catalogue
from coursekit.sources.course import Course

ROOT = Path(__file__).parents[2]
STUB = "def error_rate(y, predicted):\n    ...\n\n\ncheck(error_rate)"
RIGHT = STUB.replace("...", "return np.mean(y != predicted)")
COUNT = RIGHT.replace("mean", "sum")
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
SLOW = 60_000
# Type an answer, press the button, and return the text of each line that the page then shows.
ANSWER = """async (editor, code) => {
    const area = editor.querySelector("textarea");
    area.value = code;
    area.dispatchEvent(new Event("input"));
    editor.querySelector(".editor-run").click();
    while (editor.dataset.state !== "done") await new Promise((go) => setTimeout(go, 4));
    return [...editor.querySelectorAll(".editor-output :is(p, pre)")].map((p) => p.textContent);
}"""


@pytest.fixture(scope="module", autouse=True)
def python():
    return runtime.find() or pytest.skip("these tests need Python for the browser")


@pytest.fixture(scope="module")
def root(build, tmp_path_factory):
    root = shutil.copytree(ROOT / "tests/book/sample", tmp_path_factory.mktemp("editor") / "course")
    done = build(root)
    assert done.returncode == 0, done.stderr
    return root


@pytest.fixture(scope="module")
def address(root):
    class Ignorant(SimpleHTTPRequestHandler):
        """An old server, which knows no WebAssembly."""

        extensions_map = {".wasm": "text/plain", ".mjs": "text/plain"}

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Ignorant, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/_build/html/"
        server.shutdown()


@pytest.fixture
def visit(browser, address):
    contexts, errors = [], []

    def visit(lang="en", **device):
        contexts.append(context := browser.new_context(**device))
        context.on("weberror", lambda error: errors.append(error.error))
        tab = context.new_page()
        tab.goto(f"{address}{lang}/chapters/{lang}/demo/curves.html")
        return tab

    yield visit
    for context in contexts:
        context.close()
    assert errors == []


def answer(tab, text):
    return tab.locator(".editor").evaluate(ANSWER, text)


def in_the_notebook(monkeypatch, page, lang, name, source):
    """The lines that `check` shows for an answer, run by this machine's Python."""
    strings = catalogue.read(ROOT / "locales" / lang / "notebook.po")
    monkeypatch.setattr(i18n.page, "lang", lang)
    monkeypatch.setattr(i18n.page, "strings", strings | catalogue.read(page.folder / f"{lang}.po"))
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda data, raw: shown.append(data))
    monkeypatch.setattr(practice, "checks", json.loads(code.checks(page.folder / "exercises.py")))
    exec(f"import numpy as np\n{source}", space := {"check": lambda function: None})
    with practice.np.errstate(all="ignore"):
        practice.check(space[name])
    return lxml.html.fromstring(shown[0]["text/html"].replace("<br>", "\n")).text_content()


def test_a_reader_solves_an_exercise_and_keeps_it_in_every_language(visit, address):
    tab, asked = visit(), []
    tab.context.on("request", lambda request: asked.append((request.method, request.url)))
    tab.reload()
    area = tab.locator(".editor textarea")
    expect(area).to_have_value(STUB)
    area.focus()
    tab.keyboard.type("return np.sum(y != predicted)")
    assert [url for _, url in asked if "_python/" in url] == [f"{address}_python/runtime.js"]

    tab.keyboard.press("Shift+Enter")
    expect(tab.locator(".editor progress")).to_be_visible()
    expect(tab.locator(".editor-verdict")).to_contain_text("Hint: Divide by n.", timeout=SLOW)
    expect(area).to_have_value(COUNT)
    expect(tab.locator("#menu .solved")).to_have_count(0)
    assert answer(tab, RIGHT) == ["Correct: all 2 cases pass."]
    assert Axe().run(tab, context=".editor, #menu").response["violations"] == []

    other = tab.context.new_page()
    other.goto(f"{address}chapters/en/intro.html")
    expect(other.locator("#menu .solved")).to_have_attribute("title", "1 of 1 exercises solved")
    assert other.locator("script[src*=editor], link[href*=editor]").count() == 0
    other.goto(f"{address}de/chapters/de/demo/curves.html")
    expect(other.locator(".editor textarea")).to_have_value(RIGHT)
    expect(other.locator(".editor-solved")).to_have_text("✓ Gelöst")

    other.get_by_role("button", name="Neu beginnen").click()
    expect(area).to_have_value(STUB)
    expect(tab.locator("#menu .solved")).to_have_count(0)
    tab.reload()
    tab.get_by_role("button", name="Bring my code back").click()
    expect(area).to_have_value(RIGHT)
    expect(tab.locator("#menu .solved")).to_have_text("✓")
    assert all(how == "GET" and url.startswith(address) for how, url in asked)


def test_output_errors_and_an_endless_loop(visit):
    tab = visit()
    printed, *verdict, trace = answer(tab, STUB.replace("...", "print('<b>ü')\n    return y[9]"))
    assert printed == "<b>ü\n" * 2
    assert verdict[-1].startswith("Your result: IndexError")
    assert 'File "error_rate", line 3' in trace and "return y[9]" in trace
    missing, note = answer(tab, "import scipy")
    assert "No module named 'scipy'" in missing and "micropip" not in missing
    assert "use the notebook" in note
    assert "RecursionError" in answer(tab, STUB.replace("...", "return error_rate(y, y)"))[-1]
    assert "input()" in answer(tab, "input()")[-1]

    tab.locator(".editor textarea").fill("while True:\n    print('again')")
    tab.get_by_role("button", name="Run and check").click()
    expect(tab.locator(".editor-output")).to_contain_text("The rest of the output is left out.")
    tab.get_by_role("button", name="Stop").click()
    expect(tab.locator(".editor-output")).to_contain_text("Stopped.")
    assert answer(tab, RIGHT) == ["Correct: all 2 cases pass."]


def test_keys_indent_and_tab_is_never_trapped(visit):
    tab = visit()
    area, press = tab.locator(".editor textarea"), tab.keyboard.press
    tab.locator(".editor-run").focus()
    press("Shift+Tab")
    press("Tab")
    expect(tab.locator(".editor-run")).to_be_focused()
    area.focus()
    tab.keyboard.type("if y:  # some\nx = 1\n")
    for key in ["Backspace", "Backspace", "Tab", "Tab", "Shift+Tab", "y", "Tab"]:
        press(key)
    expect(area).to_have_value(STUB.replace("...", "if y:  # some\n        x = 1\n    y"))
    expect(tab.locator(".editor-run")).to_be_focused()
    area.focus()
    for key in ["Enter", "Escape", "Tab"]:
        press(key)
    expect(tab.locator(".editor-run")).to_be_focused()


def test_the_caret_stays_in_view_and_undo_works(visit):
    tab = visit(viewport=PHONE["viewport"])
    area, frame = tab.locator(".editor textarea"), tab.locator(".editor-text")
    area.focus()
    tab.keyboard.type("return np.mean(y != predicted) + np.zeros(1)[0]")
    hidden = frame.evaluate("f => f.scrollWidth - f.clientWidth - f.scrollLeft")
    assert frame.evaluate("f => f.scrollLeft") > 50 and hidden < 60  # the padding
    tab.keyboard.press("Enter")
    assert frame.evaluate("f => f.scrollLeft") < 50
    typed = area.input_value()
    tab.get_by_role("button", name="Start over").click()
    expect(area).to_have_value(STUB)
    tab.keyboard.press("Control+z")
    expect(area).to_have_value(typed)


def test_a_phone_in_hebrew(visit, root, monkeypatch):
    tab = visit("he", **PHONE)
    page = Course(root).select(["demo"])[0]
    for text in (RIGHT, f"{COUNT}  # {'long ' * 30}"):
        lines = "\n".join(answer(tab, text))
        assert lines == in_the_notebook(monkeypatch, page, "he", "error_rate", text)
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    area, colours = tab.locator(".editor textarea"), tab.locator(".editor-colours")
    assert area.bounding_box() == colours.bounding_box()
    assert area.evaluate("a => [a.scrollWidth - a.clientWidth, a.scrollHeight]") == [
        0,
        pytest.approx(tab.locator(".editor-numbers").evaluate("n => n.clientHeight"), abs=1),
    ]
    assert area.bounding_box()["height"] < 6 * 24 + 10  # five lines and the padding
    area.fill("x")
    tab.locator(".editor-indent").last.tap()
    expect(area).to_have_value("    x")


def test_the_page_says_why_it_cannot_run_or_save(visit, root):
    tab = visit()
    tab.context.route("**/numpy.zip", lambda route: route.fulfill(status=503))
    tab.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    assert answer(tab, RIGHT)[0].startswith("Python could not be loaded.")
    expect(tab.get_by_text("This browser does not save your code.")).to_be_visible()
    tab.context.unroute("**/numpy.zip")
    assert answer(tab, RIGHT) == ["Correct: all 2 cases pass."]

    tab.goto((root / "_build/html/en/chapters/en/demo/curves.html").as_uri())
    expect(tab.locator(".exercise-stub")).to_contain_text("opened from disk")
    expect(tab.locator(".exercise-stub pre")).to_have_text(STUB)


def test_the_runtime_is_published_once_and_the_site_is_whole_without_it(
    visit, root, build, tmp_path
):
    assert len(list((root / "_build/html").rglob("*.wasm"))) == 1
    bare = {"PATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "COURSEKIT_RUNTIME": ""}
    done = build(root, "--out", "bare", **bare)
    assert done.returncode == 0, done.stderr
    assert [line for line in done.stdout.splitlines() if "npm" in line] == [
        "Exercises will run in the notebooks only, not in the pages: "
        "npm is not installed; it comes with Node.js."
    ]
    assert [path.name for path in (root / "bare/_python").iterdir()] == ["runtime.js"]
    tab, statuses = visit(), set()
    tab.on("response", lambda response: statuses.add(response.status))
    tab.goto(tab.url.replace("_build/html", "bare"))
    expect(tab.locator(".exercise-stub pre")).to_have_text(STUB)
    assert statuses == {200} and tab.locator(".editor, .editor-note").count() == 0


def answers(path):
    """The solution and the first mistake of each exercise, as a reader would type them."""
    solutions = {name: source for name, (_, source) in code.solutions(path).items()}
    decorated = [n for n in catalogue.parse_python(path).body if getattr(n, "decorator_list", [])]
    functions = {node.decorator_list[0].lineno: node for node in decorated}
    for name, exercise in code.exercises(path).items():
        yield name, solutions[name], True
        node = functions[exercise.mistakes[0][1].__code__.co_firstlineno]
        wrong = ast.unparse(ast.FunctionDef(**vars(node) | {"name": "WRONG", "decorator_list": []}))
        # A mistake may call the solutions, which therefore come along under other names.
        source = "\n".join([*solutions.values(), wrong])
        source = re.sub(rf"(?<![.\w])({'|'.join(solutions)})(?=\()", r"right_\1", source)
        yield name, source.replace("WRONG", name), False


def test_every_solution_and_a_mistake_of_each_get_the_notebooks_verdict(
    browser, site_url, monkeypatch
):
    """The lessons open in one frame and share a worker, which saves starting Python for each."""
    pages = {page.folder: page for page in Course(ROOT).pages}
    paths = sorted(ROOT.glob("lessons/**/exercises.py"))
    assert paths
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto(f"{site_url}_python/runtime.js")
        tab.set_content("<iframe name=lesson></iframe>")
        tab.add_init_script("Worker = function (...a) { return top.one ??= new top.Worker(...a); }")
        frame = tab.frame("lesson")
        for path in paths:
            page = pages[path.parent]
            frame.goto(f"{site_url}chapters/{page.original}/{page.name}.html")
            for name, source, right in answers(path):
                editor = frame.locator(f".editor[data-exercise={name}]")
                lines = editor.evaluate(ANSWER, f"{source}\n\ncheck({name})")
                expected = in_the_notebook(monkeypatch, page, page.original, name, source)
                assert expected in "\n".join(lines), f"{path}: {name}"
                assert editor.locator(".passed" if right else ".failed").count() == 1
                assert right or expected.count("\n") == 4, f"{path}: no hint for {name}"
