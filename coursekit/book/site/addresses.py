"""Where the links and pictures of a notebook lead on the site."""

import hashlib
import mimetypes
import posixpath
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from sphinx.application import Sphinx

from coursekit.book.links import Links
from coursekit.book.material import picture_bytes
from coursekit.book.site.book import books, current
from coursekit.sources.course import toc_entries


def save(app: Sphinx, content: bytes, suffix: str, name: str = "") -> str:
    """Put a picture into the book, or a download with its name, and return its path there."""
    digest = hashlib.sha256(content).hexdigest()[:20]
    path = f"_downloads/{digest}/{name}{suffix}" if name else f"_images/{digest}{suffix}"
    (app.outdir / path).parent.mkdir(parents=True, exist_ok=True)
    (app.outdir / path).write_bytes(content)
    return path


@dataclass
class Addresses:
    """Those of one page. `attachments` are the pictures that were pasted into the current cell."""

    app: Sphinx
    docname: str
    links: Links
    attachments: dict[str, Any] = field(default_factory=dict)

    def __call__(self, address: str, shown: bool, where: str) -> str:
        url, here = urlsplit(address), posixpath.dirname(self.docname)
        if url.scheme == "attachment":
            return posixpath.relpath(self._attachment(unquote(url.path), where), here)
        if url.scheme or url.netloc or not url.path:
            return address
        path = posixpath.normpath(posixpath.join(here, unquote(url.path))).lstrip("/")
        if not shown and (page := self._page(posixpath.splitext(path)[0], url.fragment)):
            return page
        root = self.links.course.root
        for file in (self.links.page.folder / unquote(url.path), root / path):
            if file.is_file() and file.resolve().is_relative_to(root.resolve()):
                self.app.env.note_dependency(str(file))
                saved = save(self.app, file.read_bytes(), file.suffix, "" if shown else file.stem)
                return quote(posixpath.relpath(saved, here)) + f"#{url.fragment}".rstrip("#")
        if shown or not self.links.own.plain:
            raise ValueError(f"{where}: {unquote(url.path)} is no file in the course's folder")
        return ""

    def _attachment(self, name: str, where: str) -> str:
        for kind, text in self.attachments.get(name, {}).items():
            return save(self.app, picture_bytes(text), mimetypes.guess_extension(kind) or "")
        raise ValueError(f"{where}: this cell has no attachment {name}")

    def _page(self, target: str, fragment: str) -> str:
        """A page of the site, in the book that has it in the language that the link names."""
        book = current(self.app)
        others = books(book.course) if self.app.config.coursekit_book else []
        top, lang, name = [*target.split("/", 2), "", ""][:3]
        for page in book.course.pages if top == "chapters" else []:
            if page.name == name:
                candidates = [book, *reversed(others)]
                home = next((each for each in candidates if target in each.pages), book)
                if fragment and page.plain and page.exists_in(lang):
                    found = self.links.outline(page, lang).find(fragment)
                    fragment = quote(found.anchor) if found else ""
                address = book.link(self.docname, home, home.docname(page))
                return address + (fragment and f"#{fragment}")
        listed = {posixpath.splitext(entry[key])[0] for entry, key in toc_entries(book.toc())}
        if target in listed:
            return book.link(self.docname, book, target) + (fragment and f"#{fragment}")
        return ""
