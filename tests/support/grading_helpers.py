"""Builders of submitted notebooks, based on the small practice set, and command runners."""

import csv
import io
import json
import os
import shutil
import zipfile
from pathlib import Path

import pytest

from svmcourse.commands.cli import main
from svmcourse.grading.notebooks.answered import read_answered_notebook
from svmcourse.grading.notebooks.assignment import load_assignment
from svmcourse.grading.notebooks.release import build_learner_copy

PRACTICE_PATH = Path(__file__).parents[1] / "unit" / "grading" / "sources" / "practice.ipynb"
PRACTICE = load_assignment(PRACTICE_PATH)
SOLUTIONS = {cell.id: cell.source for cell in PRACTICE.solution.cells}

requires_sandbox = pytest.mark.skipif(
    not shutil.which("bwrap") and not os.environ.get("CI"),
    reason="The sandbox requires Linux and bubblewrap.",
)


def build_blank_notebook(assignment=PRACTICE):
    return json.loads(json.dumps(build_learner_copy(assignment)))


def build_solved_notebook(assignment=PRACTICE, **answers):
    """Return a learner's copy with the solutions, or with `answers` where these name a cell."""
    notebook = build_blank_notebook(assignment)
    for cell, solution in zip(notebook["cells"], assignment.solution.cells, strict=True):
        if solution.metadata.get("nbgrader", {}).get("solution"):
            cell["source"] = answers.get(cell["id"].replace("-", "_"), solution.source)
    return notebook


def build_notebook_with_metadata(**metadata):
    notebook = build_solved_notebook()
    notebook["metadata"]["svmcourse"].update(metadata)
    return notebook


def build_code_cell(source):
    return {"cell_type": "code", "metadata": {}, "outputs": [], "source": source}


def get_cell(notebook, cell_id):
    return next(cell for cell in notebook["cells"] if cell.get("id") == cell_id)


def insert_cell(notebook, source, before="distance"):
    """Insert a cell before the ID `before`, or at the end if it is None. Returns `notebook`."""
    cells = notebook["cells"]
    index = cells.index(get_cell(notebook, before)) if before else len(cells)
    cells.insert(index, build_code_cell(source))
    return notebook


def serialize_notebook(notebook):
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def parse_notebook(notebook):
    return read_answered_notebook(io.BytesIO(json.dumps(notebook).encode()))


def write_files(directory, contents):
    """Write `contents`, which maps relative paths to bytes or notebooks. Returns `directory`."""
    for name, content in contents.items():
        path = directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(serialize_notebook(content) if isinstance(content, dict) else content)
    return directory


def write_zip(path, contents):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def read_table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def run_command(*arguments):
    """Run ``svmcourse`` in this process and return its exit code."""
    return main(list(map(str, arguments)))


def grade_submissions(submissions_path, table_path, *options, source=PRACTICE_PATH.parent):
    """Run ``svmcourse grade``, which must succeed, and return the table's rows by student."""
    arguments = [submissions_path, "--out", table_path, "--source", source, *options]
    exit_code = run_command("grade", *arguments)
    assert exit_code == 0, f"svmcourse grade exited with {exit_code}"
    return {row["student"]: row for row in read_table(table_path)}
