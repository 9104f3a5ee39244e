"""Parsing truncated, oversized and malformed notebooks."""

import io
import json
from functools import reduce
from operator import getitem

import pytest

from support.grading_helpers import (
    PRACTICE,
    SOLUTIONS,
    build_code_cell,
    build_solved_notebook,
    parse_notebook,
    serialize_notebook,
)
from svmcourse.grading.notebooks.answered import read_answered_notebook
from svmcourse.grading.notebooks.identification import identify_assignment
from svmcourse.grading.notebooks.program import build_program
from svmcourse.grading.status import RejectedFileError

JSON_VALUES = [None, True, -1, 99, "\ud800", [], [None, {}], {"format": [], "grade_id": 1}]
# The fields whose value can make a notebook ungradable, and the statuses that may result.
REJECTION_STATUSES = {
    ("cells",): {"unreadable"},
    ("nbformat",): {"unreadable", "newer_format"},
    ("metadata", "svmcourse"): {"unreadable", "newer_format"},
    ("metadata", "svmcourse", "format"): {"unreadable", "newer_format"},
    ("metadata", "svmcourse", "assignment"): {"unknown_set"},
}


@pytest.mark.parametrize(
    "cells", [[build_code_cell("1")] * 501, [build_code_cell("#" * 1_000_001)]]
)
def test_too_much_code_is_rejected(cells):
    with pytest.raises(RejectedFileError, match="Its code exceeds"):
        parse_notebook({"cells": cells})


def test_truncation_at_any_offset_preserves_the_preceding_cells():
    notebook = build_solved_notebook()
    content = serialize_notebook(notebook)
    all_cells = parse_notebook(notebook).cells
    cell_end_offsets = [
        content.index(b"\n  }", content.index(f'"id": "{cell.id}"'.encode())) + len(b"\n  }")
        for cell in all_cells
    ]
    for offset in {*range(0, len(content), 37), *cell_end_offsets}:
        file = io.BytesIO(content[:offset])
        expected_count = sum(end <= offset for end in cell_end_offsets)
        if expected_count == 0:
            with pytest.raises(RejectedFileError, match="truncated"):
                read_answered_notebook(file)
        else:
            recovered = read_answered_notebook(file)
            assert recovered.is_truncated
            assert recovered.cells == all_cells[:expected_count]


def list_field_paths(value, path=()):
    """Return the key path of every field nested in the JSON `value`."""
    if not isinstance(value, dict | list):
        return []
    children = value.items() if isinstance(value, dict) else enumerate(value)
    return [
        field_path
        for key, child in children
        for field_path in [(*path, key), *list_field_paths(child, (*path, key))]
    ]


@pytest.mark.parametrize("value", JSON_VALUES, ids=ascii)
def test_unexpected_value_in_any_field_is_graded_or_rejected_with_a_status(value):
    content = serialize_notebook(build_solved_notebook())
    for path in list_field_paths(json.loads(content)):
        notebook = json.loads(content)
        expected_answers = {SOLUTIONS[task.answer_id] for task in PRACTICE.tasks}
        if path[0] == "cells" and path[1:] and path[2:] in [(), ("source",), ("cell_type",)]:
            expected_answers.discard(notebook["cells"][path[1]]["source"])
        reduce(getitem, path[:-1], notebook)[path[-1]] = value
        try:
            parsed = parse_notebook(notebook)
            assignment = identify_assignment(parsed, {"practice": PRACTICE})
        except RejectedFileError as error:
            assert error.status in REJECTION_STATUSES.get(path, ()), path
            continue
        steps = build_program(assignment, parsed.cells).steps
        check_sources = [step.source for step in steps if step.role == "check"]
        assert check_sources == [task.check.source for task in PRACTICE.tasks], path
        assert {step.source for step in steps if step.role == "answer"} >= expected_answers, path
