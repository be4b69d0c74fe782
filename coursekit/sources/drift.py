"""Keep translations in step with their original, one `##` section at a time.

Under each heading, a translation carries a stamp: the hash of the original's section as it was when
it was translated. Sections are numbered from 0, the text under the title.
"""

import hashlib
import io
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from coursekit.sources import prose, syntax
from coursekit.sources.files import read_text

STAMP = re.compile(r"^<!-- original: (\w+) -->[ \t]*\n", re.MULTILINE)
# How many words of a block's first line are no title, and so are the same in every language.
NAMED = dict.fromkeys(["note", "notes", "proof", "details", "solution"], 1) | dict.fromkeys(
    prose.STATEMENTS, 2
)


class Section(NamedTuple):
    text: str
    nodes: Sequence[syntax.Node]


def sections(path: Path) -> list[Section]:
    text = read_text(path)
    lines, nodes = io.StringIO(text).readlines(), syntax.parse(text, str(path))
    headings = (node.line - 1 for node in nodes if node.kind == "h2")
    starts = [0, *(line for line in headings if lines[line].startswith("## ")), len(lines)]
    return [
        Section("".join(lines[start:end]), [node for node in nodes if start < node.line <= end])
        for start, end in pairwise(starts)
    ]


def _hash(section: str) -> str:
    """Translators' files store this, so it cannot change."""
    words = re.sub("<!--.*?-->", "", section, flags=re.DOTALL).split()
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:8]


def _shared(section: Section) -> dict[str, Collection[str]]:
    """What a translation must keep. Sentences may be reordered, blocks may not."""
    nodes = [node for node in syntax.walk(section.nodes) if node.kind != "comment"]
    markers = [re.sub("<!--.*?-->", "", n.text).split() for n in nodes if n.kind == "marker"]
    texts = [(node.kind, "".join(node.text.split())) for node in nodes]
    return {
        "formulas": {
            re.sub(r"\\(?:text|mbox)\{.*?\}", r"\\text{}", text).rstrip(".,;")
            for kind, text in texts
            if kind in ("formula", "display")
        },
        "computed numbers": {each for _, text in texts for each in syntax.EXPRESSION.findall(text)},
        "links": {_address(node) for node in nodes if node.kind in ("a", "img")} - {""}
        | {each for _, text in texts for each in re.findall(r"\\eqref\{.*?\}", text)},
        "labels": [node.attrs["id"] for node in nodes if "id" in node.attrs],
        "cells": [" ".join(words[: NAMED.get(words[0])]) for words in markers if words],
        "right answers": [syntax.words([n])[:3].lower() for n in nodes if prose.is_option(n)],
    }


def _address(link: syntax.Node) -> str:
    address = link.attrs.get("href") or link.attrs.get("src", "")
    if not address.startswith("term:"):
        return "" if address == syntax.words(link.children) else address
    return f"term:{prose.term_key(address[5:])}" + " in bold" * prose.is_bold(link)


def _pairs(original: Path, translation: Path) -> list[tuple[Section, Section]]:
    ours, theirs = sections(original), sections(translation)
    if len(ours) != len(theirs):
        raise ValueError(
            f"{translation} has {len(theirs) - 1} ## sections, {original.name} has {len(ours) - 1}"
        )
    return list(zip(ours, theirs, strict=True))


def problems(original: Path, translation: Path) -> Iterator[str]:
    """Say where a translation has drifted from its original."""
    for count, (source, target) in enumerate(_pairs(original, translation)):
        title = target.text.strip().partition("\n")[0].lstrip("# ")
        where = f"{translation}, section {count} ({title})"
        if STAMP.findall(target.text) != [_hash(source.text)]:
            yield (
                f"{where}: not up to date with {original.name}; revise it, then mark it with "
                f"`coursekit translated {translation} --section {count}`"
            )
        found = _shared(target)
        for kind, expected in _shared(source).items():
            if found[kind] != expected:
                lacks = sorted(set(expected) - set(found[kind]))
                adds = sorted(set(found[kind]) - set(expected))
                detail = [f"lacks {item}" for item in lacks] + [f"adds {item}" for item in adds]
                yield f"{where}: {kind} differ: {'; '.join(detail) or 'another order or number'}"


def mark(original: Path, translation: Path, numbers: Collection[int] = ()) -> None:
    """Stamp these sections of a translation as up to date; all of them for no number."""
    pairs = _pairs(original, translation)
    if beyond := [count for count in numbers if not 0 <= count < len(pairs)]:
        raise ValueError(f"{translation} has sections 0 to {len(pairs) - 1}, not {beyond[0]}")
    text = ""
    for count, ((source, _), (target, _)) in enumerate(pairs):
        if count in numbers or not numbers:
            heading, _break, rest = STAMP.sub("", target).lstrip("\n").partition("\n")
            target = f"{heading}\n<!-- original: {_hash(source)} -->\n{rest}"
        text += target
    translation.write_text(text, encoding="utf-8", newline="\n")
