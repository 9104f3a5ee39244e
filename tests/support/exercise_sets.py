"""Loading of the exercise sets from their source notebooks."""

import functools
from pathlib import Path

import pytest

from svmcourse.grading.notebooks.assignment import load_assignment

ROOT = Path(__file__).resolve().parents[2]
COURSE_SETS = {path.stem: path for path in sorted(ROOT.glob("exercises/source/*.ipynb"))}
ALL_SETS = {**COURSE_SETS, "practice": ROOT / "tests/unit/grading/sources/practice.ipynb"}


@functools.cache
def load_set(name):
    return load_assignment(ALL_SETS[name])


def parametrize_sets(names):
    """Parametrize a test by `name`. Tests of one set run in one process, to share its caches."""
    cases = [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in names]
    return pytest.mark.parametrize("name", cases)
