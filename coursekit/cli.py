"""The `coursekit` command: parses arguments, and prints an error as one message."""

import argparse
import gc
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from coursekit.book import commands as book
from coursekit.grading import commands as grading

Arguments = argparse.Namespace


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="coursekit",
        description="Build, translate and teach the course on generalization.",
        epilog="Start with `coursekit init DIR`, then run `coursekit build` in that folder.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(
        name: str, run: Callable[[Arguments], None], extra: str, summary: str
    ) -> Callable[..., argparse.Action]:
        sub = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        sub.set_defaults(run=run, extra=extra)
        return sub.add_argument

    book.register(command)
    grading.register(command)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    gc.set_threshold(100_000)  # the commands build large trees and drop few
    # Beside JupyterLab, jsonschema would spend a second on grammars that no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        arguments.run(arguments)
    except ModuleNotFoundError as error:
        message = (
            f"{error.name} is missing. This command needs the extra `{arguments.extra}`: "
            f'run {sys.executable} -m pip install "coursekit[{arguments.extra}]", '
            "which adds it and leaves coursekit as you installed it"
        )
    except (ValueError, OSError) as error:
        message = str(error).replace(f"{Path.cwd()}{os.sep}", "")
    except KeyboardInterrupt:
        message = "interrupted"
    else:
        return 0
    print(f"coursekit: {message}", file=sys.stderr)
    return 1
