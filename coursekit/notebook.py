"""What a lesson shows besides figures: tables, source code and the numbers of its prose."""

import inspect
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython
from IPython.display import Markdown, display
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from coursekit import practice
from coursekit.i18n import direction, number, page
from coursekit.plots import picture, style

QUOTED = "application/vnd.coursekit.quoted+json"


def start(lang: str, strings: Mapping[str, str], checks: str = "{}") -> None:
    """Set a notebook's language, plot style and self-checks. Its first cell calls this."""
    page.lang, page.strings, practice.checks = lang, strings, json.loads(checks)
    shell: Any = get_ipython()
    if shell:
        shell.run_line_magic("matplotlib", "inline")  # whatever MPLBACKEND says
        shell.display_formatter.ipython_display_formatter.for_type(Figure, picture.show)
    style.use_style()


def table(
    header: Sequence[str], rows: Iterable[Iterable[Any]], formats: str | Sequence[str] = ""
) -> None:
    """Show a table in the page's direction and number format.

    `formats` is the format spec of all numbers, or one spec per column. None leaves a cell empty.

    >>> table(["degree", "error"], [[3, 0.1872]], ["d", ".2f"])  # doctest: +ELLIPSIS
    {'text/html': '<table ...0.19...
    """
    specs = [formats] * len(header) if isinstance(formats, str) else formats
    cells = [list(row) for row in rows]
    if any(len(row) != len(header) for row in [specs, *cells]):
        raise ValueError(f"each row, and the formats, must have the header's {len(header)} columns")
    rtl = direction(page.lang) == "rtl"
    words = [all(isinstance(row[j], str | None) for row in cells) for j in range(len(header))]
    sides = [f'style="text-align:{"left" if text and not rtl else "right"}"' for text in words]
    picture.observe("header", list(map(str, header)))
    head = "".join(f"<th {s}>{escape(str(h))}</th>" for h, s in zip(header, sides, strict=True))
    html = f'<table class="results" dir="{direction(page.lang)}">'
    html += f"<thead><tr>{head}</tr></thead><tbody>"
    for i, row in enumerate(cells, 1):
        html += "<tr>"
        for j, (value, spec, side) in enumerate(zip(row, specs, sides, strict=True), 1):
            text = isinstance(value, str | None)
            shown = escape(value or "") if text else number(value, spec)
            picture.observe(f"row {i}, column {j}", shown if text else (value, shown))
            html += f'<td {side}><span dir="{"auto" if text else "ltr"}">{shown}</span></td>'
        html += "</tr>"
    display({"text/html": f"{html}</tbody></table>"}, raw=True)


def show_source(*functions: Callable[..., Any]) -> None:
    """Show the code of functions, exactly as it runs.

    >>> show_source(show_source)
    <IPython.core.display.Markdown object>
    """
    code = "\n\n".join(map(inspect.getsource, functions))
    display(Markdown(f"```python\n{code}```"))


def quote(**values: ArrayLike) -> None:
    """Hand numbers, or arrays of them, to the lesson's prose. Nothing is shown.

    >>> quote(third=1 / 3)
    {'application/vnd.coursekit.quoted+json': {'third': 0.333333333333}, 'text/plain': ''}
    """
    for name, value in values.items():
        if name in ("true", "false", "none"):
            raise ValueError(f"the prose would read {name} as a constant; choose another name")
        if np.asarray(value).dtype.kind not in "biuf" or not np.isfinite(value).all():
            raise ValueError(f"quote takes finite numbers, but {name} is {value!r}")
    display({QUOTED: {k: practice.plain(v) for k, v in values.items()}, "text/plain": ""}, raw=True)
