"""Scoring a learner's own notebook, which requires neither the solutions nor a sandbox."""

from pathlib import Path

import nbformat
from nbgrader.preprocessors import DeduplicateIds

from ..book.course import get_source_directory
from .execution.runner import Runner
from .limits import Limits
from .notebooks.answered import AnsweredNotebook, read_answered_notebook
from .notebooks.assignment import Assignment, build_assignment, load_assignment
from .notebooks.identification import identify_assignment
from .notebooks.program import build_program
from .reports.scoring import Grade, compute_grade
from .status import RejectedFileError


def check_notebook(path: Path, limits: Limits, seed: int) -> tuple[Assignment, Grade]:
    """Run the notebook at `path` in a temporary directory, and return its set and its grade."""
    try:
        with path.open("rb") as file:
            notebook = read_answered_notebook(file)
        assignment = _find_course_assignment(notebook) or _extract_assignment(notebook, path.stem)
    except ValueError as error:
        raise ValueError(f"{path} cannot be checked. {error}") from error
    program = build_program(assignment, notebook.cells)
    outcomes = Runner(seed, limits).run_steps(program.steps)
    return assignment, compute_grade(assignment, notebook, program, outcomes, limits)


def _find_course_assignment(notebook: AnsweredNotebook) -> Assignment | None:
    """Return the matching built-in set, whose checks replace edited or deleted ones."""
    candidates = {
        path.stem: load_assignment(path)
        for path in get_source_directory().glob("*.ipynb")
        if notebook.assignment_name in ("", path.stem)
    }
    try:
        assignment = identify_assignment(notebook, candidates)
    except RejectedFileError:
        return None
    return assignment if notebook.task_names in (None, assignment.task_names) else None


def _extract_assignment(notebook: AnsweredNotebook, default_name: str) -> Assignment:
    """Reconstruct an instructor's set, whose source is unavailable, from the notebook's cells."""
    cells = [
        nbformat.v4.new_code_cell(
            cell.source, metadata=nbformat.from_dict({"nbgrader": cell.nbgrader_metadata})
        )
        for cell in notebook.cells
    ]
    source, _ = DeduplicateIds().preprocess(nbformat.v4.new_notebook(cells=cells), {})
    assignment = build_assignment(notebook.assignment_name or default_name, source)
    if notebook.task_names and len(assignment.tasks) < len(notebook.task_names):
        raise ValueError("A check cell has been deleted. Put your answers in a new copy.")
    return assignment
