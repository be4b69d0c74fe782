"""Formulas on the site, judged by the MathML that MathJax reads them as."""

import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from coursekit.book import formulas
from coursekit.book.formulas import Formulas, share_glyphs
from coursekit.book.webpage import Html
from coursekit.sources import syntax


def page(text):
    return BeautifulSoup(Html().write(syntax.parse(text, lesson=False)), "html.parser")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\\begin{align}\nu &= 2v \\\\\n- w &= 3v\n\\end{align}", ["u=2v−w=3v"]),
        ("so\n\\begin{equation}\na\n+ b\n\\end{equation}\nand", ["a+b"]),
        ("so $$\na\n=\nb\n$$ and", ["a=b"]),
        ("$$\na\n\n= b % why\n$$", ["a=b"]),
        (r"\begin{eqnarray} a &=& b \end{eqnarray}", ["a=b"]),
        (r"$$\begin{split} u &= v \end{split}$$", ["u=v"]),
        (r"$\begin{pmatrix} u \cr v \end{pmatrix}$", ["(uv)"]),
        (r"$\sum_{\substack{i \\ j}} \mbox{if}$", ["∑ijif"]),
        (r"$\text{if $u$ is}$ and $v$", ["ifuis", "v"]),
        (r"\\(a\\) and \\[b\\]", ["a", "b"]),
        ("$\\newcommand{\\N}[1]{n_#1}\\require{cancel}$\n\n$\\N{2}$", ["n2"]),
        ('<div title="$">\n$a<b$ <code>$c$</code>\n</div>', ["a<b"]),
        ("- costs $5\n- costs $6", []),
        (r"\$1 or \\$2 or `$3` or $4", []),
    ],
)
def test_what_jupyterlab_renders_is_a_formula(text, expected):
    html = page(text)
    assert ["".join(math.get_text().split()) for math in html.select("math")] == expected
    assert len(html.select(".formula:has(path)")) == len(expected)
    assert "\\" not in html.get_text()


def test_a_macro_holds_on_its_own_page_only():
    first, second = Formulas(), Formulas()
    first.html(r"\def\a{1}", False, "")
    second.html(r"\def\a{2}", False, "")
    assert [first.text(r"\a", ""), second.text(r"\a", ""), first.text(r"\a+0", "")] == [
        *"12",
        "1+0",
    ]
    with pytest.raises(ValueError, match="here: Undefined control sequence"):
        Formulas().html(r"\a", False, "here")


@pytest.mark.parametrize("tex", [r"\def\a{\a\a}\a", "{" * 5000 + "}" * 5000], ids=["loop", "deep"])
def test_an_endless_formula_is_refused(tex):
    with pytest.raises(ValueError, match="here: "):
        Formulas().html(tex, True, "here")


@pytest.mark.parametrize(
    ("tex", "text"),
    [(r"x_i^2 \le \frac{a+b}{2}", "x_i^2 ≤ (a+b)/2"), (r"\hat f \sqrt{2n}", "f\u0302√(2n)")],
)
def test_a_formula_as_a_line_of_text(tex, text):
    assert Formulas().text(tex, "") == text


def widths(tex):
    html = Formulas().html(tex, True, "")
    return [float(width) for width in re.findall(r'<svg[^>]* width="([\d.]+)ex"', html)]


def test_a_wide_formula_divides_outside_brackets_and_keeps_its_width():
    term = r"\alpha \bigl(x_1 + x_2 - x_3\bigr)"
    tex = f"{term} = {term} + {term} - {term}"
    (whole,) = widths(f"{{{tex}}}")
    assert len(widths(tex)) == 4
    assert sum(widths(tex)) == pytest.approx(whole, abs=0.01)


def test_shared_letters_draw_the_same():
    html = Formulas().html(r"x^x + \sqrt{x} \left(\frac{x}{2}\right)", True, "")
    whole, shared = (BeautifulSoup(text, "html.parser") for text in (html, share_glyphs(html)))
    drawn = [shared.select_one(use["href"])["d"] for use in shared.select("use")]
    assert drawn == [path["d"] for path in whole.select("path")]
    assert len(shared.select("path")) == len(set(drawn)) < len(drawn)


def test_a_kept_formula_is_set_once_and_again_when_the_script_changes(tmp_path, monkeypatch):
    def fresh(display):
        formulas._typeset.cache_clear()
        return Formulas().html("x^2", display, "here")

    monkeypatch.setattr(formulas, "_kept", None)
    formulas.keep_in(tmp_path)
    inline, displayed = fresh(False), fresh(True)
    monkeypatch.setattr(formulas, "_engine", lambda: 1 / 0)
    assert (fresh(False), fresh(True)) == (inline, displayed) and 'display="block"' not in inline
    monkeypatch.setattr(formulas, "SCRIPT", Path(__file__))
    formulas.keep_in(tmp_path)
    with pytest.raises(ZeroDivisionError):
        fresh(False)
