"""A page's prose, outputs and numbers, for what is made from it: slides, votes and handouts."""

import base64
import mimetypes
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
from nbformat import NotebookNode

from coursekit.book import notebooks
from coursekit.book.blocks import Writer
from coursekit.book.formulas import DEFINITION, Formulas
from coursekit.book.links import Links
from coursekit.book.weave import Lesson, Part, quoted
from coursekit.book.webpage import Html
from coursekit.sources import markup, syntax
from coursekit.sources.course import Course, Page
from coursekit.sources.files import read_text
from coursekit.sources.prose import STATEMENTS, Block
from coursekit.sources.syntax import Node, element


def picture_bytes(text: str) -> bytes:
    """A notebook holds a picture as text: in base64, or as SVG."""
    return text.encode() if text.lstrip().startswith("<") else base64.b64decode(text)


def data_address(kind: str, picture: bytes | str) -> str:
    """An address that holds a picture, from a file or a notebook."""
    content = picture_bytes(picture) if isinstance(picture, str) else picture
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


@dataclass
class Pictures:
    """The addresses of a document that needs no other file.

    It embeds the pictures, from these folders, and keeps only the links that leave the course.
    """

    root: Path
    folders: Sequence[Path]
    cells: Sequence[NotebookNode] = ()
    used: set[Path] = field(default_factory=set)

    def __call__(self, address: str, shown: bool, where: str) -> str:
        url = urlsplit(address)
        name = unquote(url.path)
        if url.scheme == "attachment":
            found = (cell.get("attachments", {}).get(name, {}) for cell in self.cells)
            return next((data_address(*item) for each in found for item in each.items()), "")
        if url.scheme or url.netloc:
            return address
        if not shown:
            return ""
        for file in (folder / name.lstrip("/") for folder in (*self.folders, self.root)):
            if file.is_file() and file.resolve().is_relative_to(self.root.resolve()):
                self.used.add(file)
                return data_address(mimetypes.guess_type(name)[0] or "", file.read_bytes())
        raise ValueError(f"{where}: {name} is no file in the course's folder")


class Material:
    """That of a woven lesson, whose notebook must be current, or of an ordinary notebook."""

    def __init__(self, course: Course, page: Page, lang: str):
        self.course, self.page, self.lang = course, page, lang
        self.parts: list[tuple[Block | None, Part]]
        if page.plain:
            self.cells = nbformat.reads(read_text(page.notebook(lang)), 4).cells
            self.writer = Writer(Links(course, page, lang), None, {})
            self.parts = [
                (block, self.writer.write(block) if cell.cell_type == "markdown" else cell)
                for cell, block in zip(self.cells, self.links.own.blocks, strict=True)
            ]
        else:
            lesson = Lesson(course, page, lang)
            self.cells = notebooks.stored_run(lesson)[0]
            self.writer = Writer(lesson.links, quoted(self.cells), {})
            self.parts = [*lesson.parts(self.cells)]
        folders = [page.folder / "slides", page.folder, page.notebook(lang).parent]
        self.pictures = Pictures(course.root, folders, self.cells)

    @property
    def links(self) -> Links:
        return self.writer.links

    @property
    def title(self) -> list[Node]:
        headings = (node for node in self.prose() if node.kind in syntax.HEADINGS)
        return list(next(headings, element("h1", self.page.name.rpartition("/")[2])).children)

    def prose(self) -> Iterator[Node]:
        return syntax.walk(n for _, part in self.parts if isinstance(part, list) for n in part)

    def localized(self, nodes: Sequence[Node]) -> list[Node]:
        """Other blocks than the page's own, with its links, numbers and direction."""
        return markup.localize(self.links.resolve(nodes), self.lang, self.writer.values)

    def html(self, formulas: Formulas | None = None) -> Html:
        """A writer of HTML that knows the page's macros and needs no other file."""
        html = Html(self.lang, self.pictures, formulas or Formulas())
        for node in self.prose():
            if node.kind in ("formula", "display") and DEFINITION.search(node.text):
                html.formulas.html(node.text, False, node.where)
        return html

    def labelled(self, label: str) -> Node | None:
        """The page's statement or equation with this label."""
        target, nodes = self.links.own.labels.get(label), self.prose()
        if not target or target.kind not in ("equation", *STATEMENTS):
            return None
        found = next(node for node in nodes if node.attrs.get("id") == label)
        return next(n for n in nodes if n.kind == "display") if found.kind == "anchor" else found

    def inputs(self) -> set[Path]:
        """The files that all of this came from so far, or would if they existed."""
        texts = (page.folder / f"{lang}.md" for page, lang in self.links.outlines)
        shared = (self.course.root / "locales" / self.lang).glob("*.*")
        return {self.page.notebook(self.lang), *texts, *shared, *self.pictures.used}
