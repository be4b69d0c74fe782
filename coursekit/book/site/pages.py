"""Hand Sphinx each notebook with its prose as finished HTML, so that MyST parses none of it."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from random import Random

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook, new_raw_cell
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from coursekit.book import fingerprint, notebooks
from coursekit.book.blocks import Writer
from coursekit.book.links import Links
from coursekit.book.site.addresses import Addresses
from coursekit.book.site.book import Book, current
from coursekit.book.weave import KERNEL, Lesson, Part
from coursekit.book.webpage import Html
from coursekit.sources import markup, syntax
from coursekit.sources.syntax import HEADINGS, Node, element


def _lesson(lesson: Lesson) -> Iterator[Part]:
    return (part for _, part in lesson.parts(notebooks.stored_run(lesson)[0]))


def _ordinary(notebook: NotebookNode, addresses: Addresses) -> Iterator[Part]:
    links = addresses.links
    if not links.own.title:
        yield [element("h1", links.page.name.rpartition("/")[2], id="section-0")]
    for cell, block in zip(notebook.cells, links.own.blocks, strict=True):
        addresses.attachments = cell.get("attachments", {})
        if cell.cell_type != "markdown":
            yield cell
        elif not {"remove-cell", "remove_cell"} & set(cell.metadata.get("tags", [])):
            yield Writer(links, None, {}).write(block)


def _definitions(links: Links, keys: Sequence[str]) -> Iterator[Node]:
    """What a linked term shows without leaving the page."""
    for key in keys:
        term = links.terms[key]
        parts = [element("p", element("strong", term.name), " ", *_english(links, key))]
        parts += [element("p", *term.definition)] if term.text else []
        if page := links.glossary_page:
            title = links.outline(page, links.lang).title
            parts.append(element("p", element("a", *title, **links.to_entry(key))))
        box = element("div", *parts, cls="definition-of", id=f"definition-{key}", popover="")
        yield from markup.localize([box], links.lang, {})


def _english(links: Links, key: str) -> list[Node]:
    english = element("span", links.terms[key].english, lang="en", dir="ltr")
    return [english] if links.lang != "en" else []


class _Page:
    """Collects the cells that Sphinx reads. A heading is a stand-in until `_finish`."""

    def __init__(self, html: Html):
        self.html, self.cells = html, list[NotebookNode]()
        self.headings: list[tuple[str, str]] = []
        self.levels: list[str] = []
        self.terms: dict[str, None] = {}

    def add(self, part: Part) -> None:
        if not isinstance(part, list):
            self.cells.append(_code(part))
            return
        found = (node.attrs.get("data-term") for node in syntax.walk(part))
        self.terms |= dict.fromkeys(filter(None, found))
        for is_section, run in groupby(_sections(part), lambda pair: pair[0]):
            blocks = [node for _, node in run]
            for heading in blocks if is_section else []:
                self._heading(heading)
            if not is_section:
                text = self.html.write(blocks)
                self.cells.append(new_raw_cell(text, metadata={"format": "text/html"}))

    def _heading(self, heading: Node) -> None:
        """Sphinx wants one title, and no level skipped."""
        self.levels = [*self.levels[:1], *(h for h in self.levels[1:] if h < heading.kind)]
        self.levels.append(heading.kind)
        self.headings.append((heading.attrs["id"], self.html.write(heading.children)))
        self.cells.append(new_markdown_cell(f"{'#' * len(self.levels[:6])} {len(self.headings)}"))


def _sections(blocks: Sequence[Node]) -> Iterator[tuple[bool, Node]]:
    """Tell the headings that begin a section from those inside the author's own HTML."""
    depth = 0
    for node in blocks:
        html = "".join(part.text for part in node.children if node.kind == "markup")
        ends = re.findall(r"<(/?)(?:div|details|center|table|blockquote)\b", html)
        depth += ends.count("") - ends.count("/")
        yield node.kind in HEADINGS and depth <= 0, node


def _code(cell: NotebookNode) -> NotebookNode:
    if re.fullmatch(r"show_source\(.*\)\s*", cell.source):
        cell.metadata["tags"] = ["remove-input"]  # the listing speaks for itself
    for output in cell.get("outputs", []):
        output.get("data", {}).pop(fingerprint.MIME, None)
    return cell


def welcome(book: Book) -> list[str]:
    """The title and the first paragraph of a book's front page, as HTML without links."""
    docname, page = next(iter(book.pages.items()))
    links = Links(book.course, page, book.language(docname))
    if links.own.plain:
        parts: Iterable[Part] = map(Writer(links, None, {}).write, links.own.blocks)
    else:
        parts = _lesson(Lesson(book.course, page, links.lang))
    found: dict[bool, Node] = {}
    for node in (node for part in parts if isinstance(part, list) for node in part):
        if node.kind in ("p", *HEADINGS) and not any(n.kind == "img" for n in syntax.walk([node])):
            found.setdefault(node.kind == "p", node)
        if len(found) == 2:
            break
    lines = (found[text].children if text in found else () for text in (False, True))
    return [Html(links.lang).write(syntax.unlinked(line)) for line in lines]


def _read(app: Sphinx, docname: str, source: list[str]) -> None:
    book = current(app)
    if docname not in book.pages:
        return
    page, lang = book.pages[docname], book.language(docname)
    if page.plain or not page.exists_in(lang):
        notebook = nbformat.reads(source[0].removeprefix("\ufeff"), 4)
        addresses = Addresses(app, docname, Links(book.course, page, lang))
        parts, metadata = _ordinary(notebook, addresses), {**KERNEL, **notebook.metadata}
    else:
        lesson = Lesson(book.course, page, lang)
        addresses = Addresses(app, docname, lesson.links)
        parts, metadata = _lesson(lesson), dict(KERNEL)
    written = _Page(Html(lang, addresses))
    for part in parts:
        written.add(part)
    written.add(list(_definitions(addresses.links, list(written.terms))))
    strings = book.strings(lang)
    metadata["mystnb"] = {
        **metadata.get("mystnb", {}),
        "code_prompt_show": strings["Show the code"],
        "code_prompt_hide": strings["Hide the code"],
    }
    cells = [{**cell, "id": f"cell-{count}"} for count, cell in enumerate(written.cells)]
    app.env.temp_data["coursekit_headings"] = written.headings
    source[0] = json.dumps({**new_notebook(), "cells": cells, "metadata": metadata})


def _finish(app: Sphinx, document: nodes.document) -> None:
    headings = app.env.temp_data.get("coursekit_headings", [])
    for prose in document.findall(nodes.raw):
        if headings and isinstance(prose.parent, nodes.section | nodes.document):
            prose["classes"] = []  # or it would be boxed as a cell's output
    for section in document.findall(nodes.section) if headings else ():
        title = next(section.findall(nodes.title))
        if title.astext().isdigit():
            anchor, html = headings[int(title.astext()) - 1]
            section["ids"], document.ids[anchor] = [anchor], section
            title[:] = [nodes.raw("", html, format="html")]


def _order(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Books that are built side by side read in different orders, so each formula is set once."""
    Random(app.config.coursekit_book).shuffle(docnames)


def connect(app: Sphinx) -> None:
    app.connect("env-before-read-docs", _order)
    app.connect("source-read", _read)
    app.connect("doctree-read", _finish, priority=100)  # before Sphinx collects the titles
