"""Pages of the Turkish LibreOffice help, and the anchor texts of the links to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
from scipy import sparse

from coursekit.checks import Array


@dataclass(frozen=True)
class HelpPages:
    """What :func:`load_libreoffice` returns."""

    X: sparse.csr_array
    """Word counts, a row for each page. Its own words come before those of the links to it."""
    y: Array
    """The position of each page's class among the arguments, from 0."""
    views: list[slice]
    """The columns of the page view and of the link view."""
    words: Array
    """The stem that each column counts."""
    titles: Array
    """The title of each page."""


def load_libreoffice(
    *classes: str | Sequence[str], binary: bool = True, min_pages: int = 2
) -> HelpPages:
    """Load the task of telling which program a help page is about.

    A word is its first five letters, in Turkish lower case. The counts derive from the work of
    the LibreOffice contributors and translators, under the Mozilla Public License 2.0; see
    ``NOTICE.md`` beside this module.

    Parameters
    ----------
    *classes : str or sequence of str
        Two or more classes, each a module or a list of modules out of "base", "basic", "calc",
        "chart", "draw", "impress", "math", "shared" and "writer". Other pages are left out.
    binary : bool, default=True
        Record whether a word occurs, not how often.
    min_pages : int, default=2
        Keep a column if at least this many of the chosen pages use it. No label is consulted.

    Examples
    --------
    >>> pages = load_libreoffice("writer", ["impress", "draw"])
    >>> np.bincount(pages.y).tolist()
    [336, 191]
    >>> "slayt" in pages.words[pages.views[1]]
    True
    """
    if len(classes) < 2:
        raise ValueError('name at least two classes, as in load_libreoffice("writer", "calc")')
    with (files(__package__) / "libreoffice_tr.npz").open("rb") as file:
        stored = dict(np.load(file))
    label = {name: c for c, names in enumerate(classes) for name in np.ravel(names).tolist()}
    known = np.unique(stored["modules"]).tolist()
    if unknown := [name for name in label if name not in known]:
        raise ValueError(f"no module {unknown[0]!r}; choose from {', '.join(known)}")
    if len(label) < sum(map(np.size, classes)) or len(set(label.values())) < len(classes):
        raise ValueError(f"a module is named twice, or a class names no module: {classes}")
    y = np.array([label.get(module, -1) for module in stored["modules"]])
    rows = y >= 0
    words = np.concatenate([stored["page_words"], stored["link_words"]])
    X = sparse.csr_array(
        (stored["counts"], stored["indices"], stored["indptr"]), (len(y), len(words)), dtype=float
    )[rows]
    columns = X.count_nonzero(axis=0) >= min_pages
    border, end = int(columns[: len(stored["page_words"])].sum()), int(columns.sum())
    if not 0 < border < end:
        raise ValueError(f"min_pages={min_pages} leaves a view with no words")
    X = X[:, columns].sign() if binary else X[:, columns]
    views = [slice(0, border), slice(border, end)]
    return HelpPages(X, y[rows], views, words[columns], stored["titles"][rows])
