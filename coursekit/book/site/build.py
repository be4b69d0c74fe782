"""Build the original book and every edition, side by side, into one site."""

import gc
import hashlib
import io
import re
import shutil
import signal
from contextlib import ExitStack, nullcontext
from importlib import import_module
from multiprocessing.pool import Pool
from pathlib import Path

from jupyter_book.config import get_final_config
from sphinx.application import Sphinx, builtin_extensions
from sphinx.errors import SphinxError
from sphinx.util.console import strip_colors
from sphinx.util.docutils import docutils_namespace, patch_docutils
from sphinx_external_toc.parsing import MalformedError
from tqdm import tqdm

from coursekit.book import formulas, notebooks, translate
from coursekit.book.execute import PACKAGE
from coursekit.book.site.book import Book, books
from coursekit.book.site.publish import publish
from coursekit.sources.course import Course

EXTENSION = "coursekit.book.site"


def _folder(book: Book) -> Path:
    return book.course.root / "_build" / "books" / book.name


def _workspace(book: Book) -> Path:
    """The book's own folder, emptied if anything but its pages changed since the last build."""
    root, folder = book.course.root, _folder(book)
    tools = (path for name in ("book", "sources") for path in (PACKAGE / name).rglob("*.*"))
    code = [path for path in tools if path.suffix != ".pyc"]
    inputs = [root / "_config.yml", root / "_toc.yml", *root.glob("locales/*/site.po"), *code]
    content = b"".join(path.read_bytes() for path in sorted(inputs)) + repr([*book.pages]).encode()
    stamp = folder / hashlib.sha256(content).hexdigest()[:16]
    if not stamp.is_file():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        stamp.touch()
    return folder


def _settings(book: Book) -> dict[str, object]:
    root = book.course.root
    overrides = {"latex_individualpages": False}
    settings: dict[str, object]
    settings, _ = get_final_config(
        user_yaml=root / "_config.yml", cli_config=overrides, sourcedir=root
    )
    settings["extensions"] = [*settings["extensions"], EXTENSION]  # type: ignore[misc]
    settings.setdefault("templates_path", [])  # or the theme extends Sphinx's default, each build
    settings["coursekit_book"] = book.name
    if address := str(settings.get("html_baseurl") or "").rstrip("/"):
        settings["html_baseurl"] = f"{address}/{book.folder}"
    return settings


def _build(book: Book, handouts: bool) -> None:
    folder, root = _workspace(book), book.course.root
    formulas.keep_in(root / "_build" / "formulas")  # the editions have the same ones
    html, doctrees = folder / "html", folder / "doctrees"
    try:
        with patch_docutils(), docutils_namespace():
            settings = _settings(book) | {"coursekit_handouts": handouts}
            Sphinx(root, None, html, doctrees, "html", settings, None, io.StringIO()).build()
    except SphinxError as error:
        cause = getattr(error, "orig_exc", None) or error.__cause__
        if cause and not isinstance(cause, ValueError | OSError | SphinxError | MalformedError):
            raise
        place = "_toc.yml: " if isinstance(cause, MalformedError) else ""
        raise ValueError(place + re.sub(r"\s+", " ", strip_colors(str(cause or error)))) from None


class Builders(ExitStack):
    """A process for each book, kept between builds: Sphinx holds its language in global state."""

    def __init__(self) -> None:
        super().__init__()
        for name in (*builtin_extensions, "myst_nb.sphinx_ext", "sphinx_book_theme"):
            import_module(name)  # once, and not in each process
        gc.freeze()  # sphinx-external-toc walks every other object, in each build
        self.processes: dict[str, Pool] = {}

    def _process(self, book: Book) -> Pool:
        if book.name not in self.processes:
            quiet = (signal.SIGINT, signal.SIG_IGN)  # Ctrl-C ends them through this process
            self.processes[book.name] = self.enter_context(Pool(1, signal.signal, quiet))
        return self.processes[book.name]

    def publish(
        self, course: Course, changed: list[Book], out: Path | None = None, handouts: bool = True
    ) -> Path:
        """Build these books, and copy them with the last build of the others into the site."""
        jobs = [self._process(book).apply_async(_build, [book, handouts]) for book in changed]
        for job in tqdm(jobs, "Books", leave=False, unit="book", disable=None):
            job.wait()
        for job in jobs:
            job.get()
        default = course.root / "_build" / "html"
        out = (out or default).resolve()
        built = {book.folder: _folder(book) / "html" for book in books(course)}
        publish(built, out, overwrite=out == default.resolve())
        return out


def build(course: Course, out: Path | None = None, builders: Builders | None = None) -> Path:
    """Bring the notebooks up to date and build the site; return its folder."""
    if not course.pages:
        raise ValueError("_toc.yml lists no page under chapters/")
    notebooks.update(course)
    for line in translate.gaps(course):
        print(line)
    with nullcontext(builders) if builders else Builders() as processes:
        return processes.publish(course, books(course), out)
