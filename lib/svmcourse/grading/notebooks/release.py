"""Writing the learner's copy of a set."""

import copy
import hashlib
import json
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..formats import NOTEBOOK_FORMAT
from .assignment import Assignment, read_notebook


def build_learner_copy(assignment: Assignment) -> NotebookNode:
    notebook = copy.deepcopy(assignment.release)
    notebook.metadata.svmcourse = {
        "format": NOTEBOOK_FORMAT,
        "assignment": assignment.name,
        "tasks": assignment.task_names,
        "untouched": _hash_cell_sources(notebook),
    }
    return notebook


def write_learner_copy(assignment: Assignment, output_directory: Path) -> Path:
    """Write the copy and return its path. An existing file must be an unmodified copy."""
    path = output_directory / f"{assignment.name}.ipynb"
    if path.exists():
        existing = read_notebook(path)
        if existing.metadata.get("svmcourse", {}).get("untouched") != _hash_cell_sources(existing):
            raise ValueError(
                f"{path} is not an unmodified learner's copy; refusing to overwrite it. "
                "Move it, or choose another --out."
            )
    output_directory.mkdir(parents=True, exist_ok=True)
    path.write_bytes(f"{nbformat.writes(build_learner_copy(assignment))}\n".encode())
    return path


def _hash_cell_sources(notebook: NotebookNode) -> str:
    sources = json.dumps([cell.source for cell in notebook.cells])
    return hashlib.sha256(sources.encode()).hexdigest()[:16]
