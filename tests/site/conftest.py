"""The built site and a small one, a server for each, and a browser.

The real course is built once per session, in a copy. COURSEKIT_SITE names a site to use instead.
"""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import nbformat
import pytest
import yaml

ROOT = Path(__file__).parents[2]
SUB_PATH = "/some/course/"
CI_VARIABLES = ("GITHUB_", "CI_")


def run_build(folder, *arguments, **variables):
    """Run `coursekit build` in a folder, as if outside CI."""
    env = {k: v for k, v in os.environ.items() if not k.startswith(CI_VARIABLES)} | variables
    command = [shutil.which("coursekit", path=Path(sys.executable).parent), "build", *arguments]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="session")
def build():
    return run_build


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder of the built site."""
    if given := os.environ.get("COURSEKIT_SITE"):
        return Path(given).resolve()
    course = tmp_path_factory.mktemp("course")
    for name in ("lessons", "chapters", "locales", "docs"):
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, course / name)
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(ROOT / name, course)
    done = run_build(course, GITHUB_REPOSITORY="example/course")
    assert done.returncode == 0, done.stderr
    return course / "_build" / "html"


@contextmanager
def served(site):
    """The address of a site, which ends in a slash. Nothing is served outside its sub-path."""

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=site)

        def translate_path(self, path):
            inside = path.startswith(SUB_PATH)
            return super().translate_path(path.removeprefix(SUB_PATH)) if inside else ""

        def log_message(self, *arguments):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        server.shutdown()


@pytest.fixture(scope="session")
def site_url(site):
    with served(site) as address:
        yield address


@pytest.fixture(scope="session")
def small_url(tmp_path_factory):
    """The sample course, with a reference and with awkward.md as a notebook in Hebrew."""
    root = shutil.copytree(ROOT / "tests/book/sample", tmp_path_factory.mktemp("small") / "course")
    text = Path(__file__).with_name("awkward.md").read_text(encoding="utf-8")
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)])
    (root / "chapters/he").mkdir(parents=True)
    nbformat.write(notebook, root / "chapters/he/awkward.ipynb")
    reference = "API\n===\n\nWords\n-----\n\n.. automodule:: coursekit.i18n\n   :members:\n"
    (root / "api.rst").write_text(reference, encoding="utf-8")
    toc = yaml.safe_load((root / "_toc.yml").read_bytes())
    toc["parts"][0]["chapters"] += [{"file": "chapters/he/awkward"}, {"file": "api"}]
    config = yaml.safe_load((root / "_config.yml").read_bytes())
    config["coursekit"]["editions"] = ["en", "he"]
    for name, content in {"_toc.yml": toc, "_config.yml": config}.items():
        (root / name).write_text(yaml.safe_dump(content), encoding="utf-8")
    done = run_build(root)
    assert done.returncode == 0, done.stderr
    with served(root / "_build/html") as address:
        yield address


@pytest.fixture(scope="session")
def chromium():
    """The path of the browser."""
    return shutil.which("chromium") or pytest.skip("these tests need `chromium` on PATH")


@pytest.fixture(scope="module")
def browser(chromium):
    """Headless Chromium. It closes with the module, since its event loop would block kernels."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # The shell is the same engine and a fifth faster, but has no back/forward cache.
        program = shutil.which("chromium-headless-shell") or chromium
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()
