"""A slider's validation and value labels."""

import pytest

from svmcourse.figures import Slider


@pytest.mark.parametrize(
    "values, start, message", [([1], 0, "two values"), ([1, 2], 2, "start=2 is out of range")]
)
def test_slider_rejects_invalid_arguments(values, start, message):
    with pytest.raises(ValueError, match=message):
        Slider("a", values, start)


def test_default_labels_are_compact_except_for_integers_and_strings():
    slider = Slider("a", [-0.5, 1000, 1 / 3, 1e-5, -0.0, 1234, "hard-margin"])
    assert slider.value_labels == ["−0.5", "1000", "0.333", "10⁻⁵", "0", "1234", "hard-margin"]


def test_value_that_rounds_to_zero_has_no_sign():
    assert Slider("a", [-1e-17, -1], fmt=".1f").value_labels == ["0.0", "−1.0"]
