"""The `check` decorator."""

import numpy as np
import pytest

from svmcourse.exercises import NotAnswered, check


@pytest.mark.parametrize("answer", [..., [[1, ...]], np.array([...]), {"a": ...}])
def test_placeholder_raises_not_answered(answer):
    with pytest.raises(NotAnswered):
        check(lambda answer: None)(answer)
