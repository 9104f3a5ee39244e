"""Save an answered copy of every set: run `python tests/support/freeze_answered_sets.py`."""

import json
from importlib.metadata import version
from pathlib import Path

from svmcourse.grading.notebooks.assignment import load_assignments
from svmcourse.grading.notebooks.release import build_learner_copy

ROOT = Path(__file__).resolve().parents[2]


def freeze_answered_sets(output_directory: Path) -> None:
    output_directory.mkdir(parents=True, exist_ok=True)
    for name, assignment in load_assignments(ROOT / "exercises/source").items():
        notebook = build_learner_copy(assignment)
        for cell, solution_cell in zip(notebook.cells, assignment.solution.cells, strict=True):
            cell.source = solution_cell.source
        notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        # Formatters, linters and nbval ignore a file with the suffix .json.
        path = output_directory / f"{name}.ipynb.json"
        path.write_text(json.dumps(notebook) + "\n", encoding="utf-8")


if __name__ == "__main__":
    freeze_answered_sets(ROOT / "tests/integration/frozen/answered_sets" / version("svmcourse"))
