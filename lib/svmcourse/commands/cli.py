"""The entry point and the argument parser of the ``svmcourse`` command."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path

from ..grading.limits import Limits
from .handlers import run_check, run_grade, run_release, run_start

CHECK_TIMEOUT_SECONDS = 10


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv` and return its exit code."""
    arguments = _build_parser().parse_args(argv)
    try:
        arguments.handler(arguments)
        return 0
    except (ValueError, OSError) as error:
        message = str(error)
    except ModuleNotFoundError as error:
        message = f"{error.name} is missing. Install svmcourse with its [book] extra."
    except KeyboardInterrupt:
        print("svmcourse: interrupted", file=sys.stderr)
        return 130
    print(f"svmcourse: {message}", file=sys.stderr)
    return 2


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="svmcourse", description="A course on linear classifiers and support vector machines."
    )
    parser.add_argument("--version", action="version", version=version("svmcourse"))
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    parse_seed = partial(_parse_integer, minimum=0)

    start = commands.add_parser(
        "start",
        help="write a working copy of the course",
        description="Write the chapters and exercises to a directory. No file is overwritten.",
    )
    start.add_argument("output_directory", type=Path, metavar="DIR")
    start.add_argument("--instructor", action="store_true", help="include the graded solutions")
    start.set_defaults(handler=run_start)

    check = commands.add_parser(
        "check",
        help="show your points and hints for a graded set",
        description="Run a saved notebook in a new kernel and score it. The file is not modified. "
        "Its code runs with your permissions, so use `grade` for other people's notebooks.",
    )
    check.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    check.add_argument("--seed", type=parse_seed, default=0, help="try other instances")
    _add_limit_options(check, CHECK_TIMEOUT_SECONDS)
    check.set_defaults(handler=run_check)

    grade = commands.add_parser(
        "grade",
        help="grade a class",
        description="Grade every notebook in a sandbox. Run it again to resume.",
    )
    grade.add_argument("submissions", type=Path, metavar="SUBMISSIONS", help="a directory or zip")
    grade.add_argument("--out", type=Path, default="grades.csv", help="default: %(default)s")
    grade.add_argument("--source", type=Path, help="your own set, or a directory of sets")
    grade.add_argument(
        "--seed", type=parse_seed, help="selects the instances (default: drawn once, then stored)"
    )
    grade.add_argument(
        "--jobs", type=_parse_integer, help="notebooks run in parallel (default: the CPU count)"
    )
    _add_limit_options(grade, Limits.timeout_seconds)
    grade.add_argument(
        "--no-sandbox", action="store_true", help="let submissions access your files and network"
    )
    grade.set_defaults(handler=run_grade)

    release = commands.add_parser(
        "release",
        help="write the learners' copies of graded sets",
        description="Write each set without its solutions. No modified copy is overwritten.",
    )
    release.add_argument("source", type=Path, metavar="SOURCE", help="a set or a directory of sets")
    release.add_argument("--out", type=Path, required=True, metavar="DIR")
    release.set_defaults(handler=run_release)
    return parser


def _add_limit_options(parser: argparse.ArgumentParser, default_timeout: float) -> None:
    parser.add_argument(
        "--timeout",
        type=_parse_integer,
        default=default_timeout,
        metavar="SECONDS",
        help="CPU time limit per cell (default: %(default)s)",
    )
    parser.add_argument(
        "--memory",
        type=partial(_parse_integer, minimum=512),
        default=Limits.memory_mb,
        metavar="MB",
        help="memory limit per notebook (default: %(default)s)",
    )


def _parse_integer(text: str, minimum: int = 1) -> int:
    try:
        value = int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"must be an integer, got {text!r}") from None
    if value < minimum:
        raise argparse.ArgumentTypeError(f"must be at least {minimum}, got {value}")
    return value
