"""Conversion and comparison of a learner's values."""

import cvxpy as cp
import numpy as np
import pytest

from svmcourse.exercises import Hint, expect_close, numbers
from svmcourse.exercises.checking.values import validate_dataset


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, "return missing"),
        (cp.Variable(2), r"\.value"),
        ([1, np.nan], "NaN"),
        (np.array([1, 1j]), "real numbers"),
        ([[1], [2]], r"shape \(2,\)"),
        ("ab", "numbers only"),
    ],
)
def test_invalid_value_gets_a_specific_hint(answer, message):
    with pytest.raises(Hint, match=message):
        numbers(answer, "w", (2,))


def test_known_mistake_gets_its_own_hint():
    expect_close(2 + 1e-7, 2, "x", "general")
    for answer, message in ((-2, "sign"), (2.001, "general")):
        with pytest.raises(Hint, match=message):
            expect_close(answer, 2, "x", "general", mistakes={"sign": -2})


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[0, 0], [1, 1]], [0, 1], "labels -1 and"),
        ([[0, 0], [1, 1]], [1, 1], "both of them"),
        ([[0, 0], [1, 1]], [-1, 1, 1], r"y should have shape \(2,\)"),
        ([[0], [1]], [-1, 1], r"X should have shape \(any, 2\)"),
    ],
)
def test_invalid_dataset_gets_a_specific_hint(X, y, message):
    with pytest.raises(Hint, match=message):
        validate_dataset(X, y, d=2)


def test_flat_list_is_a_single_feature():
    X, _ = validate_dataset([0, 2], [-1, 1])
    assert X.tolist() == [[0], [2]]
