"""Parsing a source notebook."""

import nbformat
import pytest

from support.grading_helpers import build_blank_notebook, write_files
from svmcourse.grading.notebooks.assignment import build_assignment, load_assignment


def build_assignment_from_cells(*cells):
    cells = [nbformat.v4.new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return build_assignment("set", nbformat.v4.new_notebook(cells=cells))


def build_nbgrader_cell(source, **nbgrader_metadata):
    metadata = nbformat.from_dict({"nbgrader": nbgrader_metadata})
    return nbformat.v4.new_code_cell(source, metadata=metadata)


def test_release_of_an_nbgrader_set_omits_solutions_outputs_and_hidden_tests():
    answer = build_nbgrader_cell("x = 1234", solution=True, locked=False, grade_id="x")
    answer.outputs = [nbformat.v4.new_output("stream", text="1234")]
    source = "assert x\n### BEGIN HIDDEN TESTS\nassert x == 1234\n### END HIDDEN TESTS"
    checks = [
        build_nbgrader_cell(source, grade=True, grade_id=grade_id, points=1.5)
        for grade_id in ("one", "two")
    ]
    assignment = build_assignment_from_cells(answer, *checks)
    assert assignment.max_score == 3
    assert "1234" not in str(build_blank_notebook(assignment))
    assert "1234" in assignment.tasks[0].check.source


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["x = 1"], "not a graded set"),
        (["### CHECK 1\nassert x"], "after an answer"),
        (["### ANSWER x\nx = 1", "### CHECK\nassert x"], "points"),
        (["### ANSWER my x\nx = 1", "### CHECK 1\nassert x"], "letters, digits"),
        (["### ANSWER x\nx = 1", "### CHECK 1\nassert x"] * 2, "Duplicate"),
        (["import os\n### ANSWER x\nx = 1"], "first line"),
        (["### ANSWER x\nx = 1", "### CHECK 1\nx", "###ANSWER y\ny = 1"], "first line"),
        (["### ANSWER x\nx = 1", "### CHECK 1\nx", "### Answer y\ny = 1"], "first line"),
        (["### ANSWER x\n### BEGIN SOLUTION\nx = 1", "### CHECK 1\nx"], "no end solution"),
        (["### ANSWER x\nx = 1", build_nbgrader_cell("", grade=True, solution=True)], "Manually"),
    ],
)
def test_invalid_source_is_reported_with_its_cause(cells, message):
    with pytest.raises(ValueError, match=message):
        build_assignment_from_cells(*cells)


@pytest.mark.parametrize("content", [build_blank_notebook(), b"[]", b"{}", b"{"])
def test_learner_copy_or_invalid_json_is_not_a_source(tmp_path, content):
    write_files(tmp_path, {"set.ipynb": content})
    with pytest.raises(ValueError, match="not a valid source notebook"):
        load_assignment(tmp_path / "set.ipynb")
