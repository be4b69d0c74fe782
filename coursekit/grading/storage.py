"""Write files whole or not at all, and tell one content from another."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any


def digest(content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()[:24]


def save(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, even if another process writes it too."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def load(path: Path) -> dict[str, Any]:
    """Read a stored file of ours; it is empty if there is none."""
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except ValueError:
        raise ValueError(f"{path} is damaged; grade into another --out") from None


def store(path: Path, content: dict[str, Any]) -> None:
    save(path, json.dumps(content).encode())


def keep_private(path: Path) -> None:
    """Have git ignore a file and its edited versions, if a repository or a course holds them."""
    if any((up / name).exists() for up in path.resolve().parents for name in (".git", "_toc.yml")):
        stem, suffix = (re.sub(r"[][*?\\ ]", r"\\\g<0>", part) for part in (path.stem, path.suffix))
        rules = f"/{stem}{suffix}\n/{stem}.edited-*{suffix}\n".encode()
        with path.with_name(".gitignore").open("a+b") as file:
            file.seek(0)
            if rules not in file.read().replace(b"\r", b""):
                file.write(b"\n" + rules)


def set_aside(path: Path, found: str) -> Path:
    """Rename an edited file after the digest of what it holds; return its new name."""
    return path.rename(path.with_stem(f"{path.stem}.edited-{found[:8]}"))


def save_over(path: Path, content: bytes, last: str | None) -> Path | None:
    """Replace a file that had the digest `last`; if it was edited, return its new name."""
    found, kept = path.read_bytes() if path.exists() else None, None
    if found == content:
        return None
    if found is not None and digest(found) != last:
        kept = set_aside(path, digest(found))
    save(path, content)
    return kept
