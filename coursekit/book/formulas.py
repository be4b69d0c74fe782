"""Typeset formulas at build time with MathJax 3, which JupyterLab renders with too.

They become SVG, which every browser draws alike with no script or font, and MathML for screen
readers.
"""

import hashlib
import json
import os
import re
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

import quickjs

COMPONENTS = "startup core adaptors/liteDOM input/tex-full output/svg output/svg/fonts/tex"
DEFINITION = re.compile(
    r"\\(?:(?:re)?new(?:command|environment)|def|let|Declare\w+|definecolor)(?![A-Za-z])"
)
GLYPH = re.compile(r'<path d="([^"]*)"((?: transform="[^"]*")?)></path>')
SCRIPT = Path(__file__).with_suffix(".js")
_kept: Path | None = None


@cache
def _engine() -> quickjs.Context:
    folder = distribution("sphinx-mathjax-offline").locate_file("sphinx-mathjax-offline/static")
    engine = quickjs.Context()
    engine.set_max_stack_size(900_000)
    engine.eval("var global = globalThis, MathJax = {loader: {require() {}}}")
    for name in COMPONENTS.split():
        engine.eval(Path(str(folder), "mathjax", f"{name}.js").read_text(encoding="utf-8"))
    engine.eval(SCRIPT.read_text(encoding="utf-8"))
    return engine


def keep_in(folder: Path) -> None:
    """Share what is typeset from now on with other processes, and with later ones."""
    global _kept
    makers = SCRIPT.read_bytes() + distribution("sphinx-mathjax-offline").version.encode()
    _kept = folder / hashlib.sha256(makers).hexdigest()[:16]
    _kept.mkdir(parents=True, exist_ok=True)


@lru_cache(maxsize=8192)
def _typeset(tex: str, display: bool, definitions: tuple[str, ...]) -> dict[str, str]:
    arguments = tex, display, json.dumps(definitions), bool(DEFINITION.search(tex))
    file = _kept and _kept / hashlib.sha256(repr(arguments).encode()).hexdigest()[:32]
    if file and file.is_file():
        text = file.read_bytes()
    else:
        text = _engine().get("typeset")(*arguments).encode()
        if file:  # whole or not at all: another process may be reading it
            (draft := file.with_suffix(f".{os.getpid()}")).write_bytes(text)
            draft.replace(file)
    result: dict[str, str] = json.loads(text)
    return result


class Formulas:
    """The formulas of one page, in their order: a macro holds from its definition on."""

    def __init__(self) -> None:
        self.definitions: tuple[str, ...] = ()

    def _result(self, tex: str, display: bool, where: str) -> dict[str, str]:
        result = _typeset(tex.strip(), display, self.definitions)
        if "error" in result:
            raise ValueError(f"{where}: {result['error']} in ${' '.join(tex.split())}$")
        self.definitions += (tex,) * bool(DEFINITION.search(tex))
        return result

    def html(self, tex: str, display: bool, where: str) -> str:
        """An element that needs no other. It is empty if the formula only defines macros."""
        inner, tag = self._result(tex, display, where)["html"], "div" if display else "span"
        return inner and f'<{tag} class="formula" dir="ltr">{inner}</{tag}>'

    def text(self, tex: str, where: str) -> str:
        """The formula on one line of text, for a tooltip or a picture's description."""
        return self._result(tex, False, where)["text"].strip()


def share_glyphs(html: str) -> str:
    """The same HTML with the outline of each letter only once, at its end."""
    names: dict[str, str] = {}

    def use(glyph: re.Match[str]) -> str:
        if glyph[1] not in names:  # the same on every page, so that pages can be joined
            names[glyph[1]] = "glyph-" + hashlib.sha256(glyph[1].encode()).hexdigest()[:8]
        return f'<use href="#{names[glyph[1]]}"{glyph[2]}></use>'

    def linked(formula: re.Match[str]) -> str:
        return GLYPH.sub(use, formula[0])

    html = re.sub(r'class="formula" dir="ltr">.*?</math>', linked, html, flags=re.DOTALL)
    paths = "".join(f'<path id="{name}" d="{outline}"></path>' for outline, name in names.items())
    return html + (paths and f'<svg class="glyphs" aria-hidden="true"><defs>{paths}</defs></svg>')
