"""Search: hand the text of each section, and each language's word endings, to search.js.

The script reduces the words of the text and of the query by the same rule, so there is none here.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from coursekit.book import glossary
from coursekit.book.site.book import current
from coursekit.book.site.reference import signatures
from coursekit.i18n import direction
from coursekit.sources.course import builtin
from coursekit.sources.files import read_yaml

UNREAD = (nodes.section, addnodes.desc, nodes.literal_block, nodes.doctest_block, nodes.comment)
FORMULA = re.compile(r'<(span|div) class="formula".*?<math[^>]*>(.*?)</math></\1>', re.DOTALL)
FLAT = re.compile(r"</?(?:mrow|mi|mn|mo|mspace|mtext|mstyle)\b[^>]*>")
NAMES = "p:first-child > :is(strong, span[lang])"
Place = dict[str, Any]


def _formula(found: re.Match[str]) -> str:
    """A formula that reads as one line of text, or else an ellipsis."""
    text = FLAT.sub("", found[2])
    return " … " if found[1] == "div" else "…" if "<" in text else text


def _parsed(html: str) -> BeautifulSoup:
    page = BeautifulSoup(FORMULA.sub(_formula, html), "html.parser")
    for hidden in page.select(".option, .solution, [popover], pre, script, style"):
        hidden.decompose()
    # Unicode's isolates keep signed numbers and formulas in order, as the spans do.
    for run in page.select("span[dir]"):
        run.insert(0, "\u2066" if run["dir"] == "ltr" else "\u2068")
        run.append("\u2069")
    for summary in page.select("summary"):
        summary.append(" ")
    return page


def _text(parent: nodes.Element, found: list[Tag]) -> str:
    """The prose of a section: no subsections, code cells, answers or entries of the glossary.

    Those entries and the terms that it defines are added to `found`.
    """
    text = ""
    for node in parent.children:
        if isinstance(node, nodes.raw):
            page = _parsed(node.astext())
            found += [entry.extract() for entry in page.select("div.entry[id]")]
            found += page.select("a.term[id]")
            text += page.get_text()
        elif isinstance(node, nodes.math | nodes.math_block):
            text += "…"
        elif not isinstance(node, nodes.Element):
            text += node.astext()
        elif not isinstance(node, UNREAD) and "cell" not in node["classes"]:
            inner = _text(node, found)
            text += inner if isinstance(node, nodes.Inline) else f" {inner} "
    return " ".join(text.split())


def _entry(entry: Tag) -> Place:
    """One of the glossary, which is found by its term in any language."""
    names = [name.get_text().strip("†\xa0\u2066\u2068\u2069") for name in entry.select(NAMES)]
    title = entry.select("strong")[0].extract().get_text()
    text = " ".join(entry.get_text().split()).removeprefix("· ")
    anchor = str(entry["id"])
    defines = dict.fromkeys(names, anchor)
    return {"kind": "term", "anchor": anchor, "title": title, "text": text, "defines": defines}


def _places(section: nodes.section, terms: dict[str, glossary.Term]) -> Iterator[Place]:
    """A section, then its entries of the glossary or of the API reference."""
    found: list[Tag] = []
    title = _text(next(section.findall(nodes.title)), [])
    text = _text(section, found).removeprefix(title).strip()
    defines = {
        name: str(link["id"])
        for link in found
        if (term := terms.get(str(link.get("data-term"))))
        for name in (link.get_text(), term.name, term.english)
    }
    anchor = section["ids"][0]
    yield {"kind": "section", "anchor": anchor, "title": title, "text": text, "defines": defines}
    yield from (_entry(entry) for entry in found if entry.name == "div")
    for outer in (node for node in section.children if isinstance(node, addnodes.desc)):
        for entry in outer.findall(addnodes.desc):
            for head in signatures(entry):
                name, anchor = head["fullname"], head["ids"][0]
                text = _text(next(entry.findall(addnodes.desc_content)), [])
                place = {"kind": "name", "anchor": anchor, "title": name, "text": text}
                paths = (anchor.split(".", cut)[-1] for cut in range(anchor.count(".") + 1))
                yield place | {"defines": dict.fromkeys(paths, anchor)}


def _collect(app: Sphinx, document: nodes.document) -> None:
    """Keep a page's places with its metadata, so that a rebuild need not read it again."""
    docname, found = app.env.docname, list[Place]()
    lang = current(app).text_language(docname)
    linked = any('data-term="' in prose.astext() for prose in document.findall(nodes.raw))
    terms = glossary.terms(Path(app.srcdir), lang) if linked else {}
    page = {"url": app.builder.get_target_uri(docname), "lang": lang, "dir": direction(lang)}
    for section in document.findall(nodes.section):
        for place in _places(section, terms):
            under = {"page": found[0]["title"]} if found else {"page": "", "anchor": ""}
            found.append(page | place | under)
    app.env.metadata[docname]["searched"] = found


def _sections(app: Sphinx) -> Iterator[Place]:
    pages = current(app).pages
    for docname in [*pages, *sorted(app.env.found_docs - set(pages))]:
        yield from app.env.metadata[docname]["searched"]


def _rules(app: Sphinx, lang: str) -> list[tuple[str, str]]:
    path = Path(app.srcdir, "locales", lang, "search.yml")
    path = path if path.is_file() else builtin() / "locales" / lang / path.name
    rules = read_yaml(path) if path.is_file() else {}
    if not all(isinstance(text, str) for text in (*rules, *rules.values())):
        raise ValueError(f'each line of {path} must read "pattern": "replacement"')
    for pattern in rules:
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"{path}: {pattern} is no regular expression: {error}") from None
    return list(rules.items())


def _write_index(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    sections = list(_sections(app))
    rules = {lang: _rules(app, lang) for lang in sorted({each["lang"] for each in sections})}
    index = json.dumps({"rules": rules, "sections": sections}, ensure_ascii=False)
    # A script, since a page that is opened from a folder may not fetch files.
    Path(app.outdir, "searchindex.js").write_text(f"const INDEX = {index};\n", encoding="utf-8")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))  # Sphinx's own
    app.connect("html-collect-pages", lambda app: [("search", {}, "search.html")])
    app.connect("doctree-read", _collect)
    app.connect("build-finished", _write_index)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
