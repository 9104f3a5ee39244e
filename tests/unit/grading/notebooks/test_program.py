"""Merging a learner's cells into a set."""

from hypothesis import given, settings
from hypothesis import strategies as st

from support.grading_helpers import PRACTICE, build_solved_notebook, parse_notebook
from svmcourse.grading.notebooks.program import build_program, get_solution_cells


@settings(derandomize=True, deadline=None, max_examples=50, database=None)
@given(st.permutations(build_solved_notebook()["cells"] * 2))
def test_reordering_and_duplicating_cells_does_not_change_the_program(cells):
    actual = build_program(PRACTICE, parse_notebook({"cells": cells}).cells)
    assert actual == build_program(PRACTICE, parse_notebook(build_solved_notebook()).cells)
    expected_sources = [cell.source for cell in get_solution_cells(PRACTICE)]
    assert [step.source for step in actual.steps] == expected_sources
