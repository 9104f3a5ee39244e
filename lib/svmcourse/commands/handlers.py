"""One handler per command. The grader is imported lazily, since it requires the [book] extra."""

import sys
import textwrap
from argparse import Namespace
from collections import Counter

from ..book.course import copy_course, get_source_directory
from ..grading.limits import Limits
from ..grading.reports.escaping import strip_control_characters


def run_start(arguments: Namespace) -> None:
    directory = arguments.output_directory
    written_paths, modified_paths = copy_course(directory, include_solutions=arguments.instructor)
    print(f"Wrote {len(written_paths)} files to {directory}.")
    if modified_paths:
        print("Kept your version of these. To get the course's, rename yours and run this again:")
        print(*(f"  {path}" for path in modified_paths), sep="\n")
    print("There, `jupyter lab` opens the notebooks and `jupyter-book build .` builds the book.")


def run_check(arguments: Namespace) -> None:
    from ..grading.self_check import check_notebook

    limits = Limits(arguments.timeout, arguments.memory)
    assignment, grade = check_notebook(arguments.notebook, limits, arguments.seed)
    for task in grade.tasks:
        _print_sanitized(f"{task.score:g}/{task.points:g}".rjust(5) + f"  {task.title}")
        for hint in task.hints:
            _print_sanitized(textwrap.indent(textwrap.fill(hint, 80), " " * 7))
    for note in grade.notes:
        _print_sanitized(f"Note: {note.message}")
    _print_sanitized(f"{assignment.name}: {grade.score:g} of {assignment.max_score:g} points")


def run_grade(arguments: Namespace) -> None:
    from ..grading.class_grading import grade_class
    from ..grading.reports.outputs import OutputPaths

    outputs = OutputPaths(arguments.out)
    source_path = arguments.source or get_source_directory()
    _print_sanitized(f"Grading with the sets in {source_path}")
    result = grade_class(
        arguments.submissions,
        source_path,
        outputs,
        Limits(arguments.timeout, arguments.memory),
        seed=arguments.seed,
        job_count=arguments.jobs,
        use_sandbox=not arguments.no_sandbox,
    )
    status_counts = Counter(row.grade.status for row in result.rows).most_common()
    summary = ", ".join(f"{count} {status}" for status, count in status_counts)
    _print_sanitized(f"Seed {result.seed}: {summary}.")
    _print_sanitized(f"Wrote {outputs.table}, and feedback in {outputs.feedback}.")
    if result.backup_directory:
        _print_sanitized(f"Moved the previous output to {result.backup_directory}.")


def run_release(arguments: Namespace) -> None:
    from ..grading.notebooks.assignment import load_assignments
    from ..grading.notebooks.release import write_learner_copy

    for assignment in load_assignments(arguments.source).values():
        _print_sanitized(f"Wrote {write_learner_copy(assignment, arguments.out)}")


def _print_sanitized(text: str) -> None:
    """Print `text` without control characters, replacing those that stdout cannot encode."""
    encoding = sys.stdout.encoding or "utf-8"
    print(strip_control_characters(text).encode(encoding, "replace").decode(encoding))
