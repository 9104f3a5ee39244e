"""Identifying the set of a notebook that has no metadata."""

import pytest

from support.grading_helpers import PRACTICE, build_code_cell, parse_notebook
from svmcourse.grading.notebooks.identification import identify_assignment
from svmcourse.grading.status import RejectedFileError


def test_one_shared_name_does_not_identify_a_set():
    notebook = parse_notebook({"cells": [build_code_cell("dual = 3")]})
    with pytest.raises(RejectedFileError, match="do not match"):
        identify_assignment(notebook, {"practice": PRACTICE})
