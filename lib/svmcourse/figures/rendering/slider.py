"""The range input that selects a frame of an interactive figure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from numbers import Integral
from typing import Any

import numpy as np

from .formatting import format_compact_number, format_number


@dataclass(frozen=True)
class Slider:
    """A control over `values`, initially at index `start`.

    `fmt` is the format spec of the displayed value. `steps` adds Back, Play and Next buttons.
    """

    label: str
    values: Sequence | np.ndarray
    start: int = 0
    fmt: str = ""
    steps: bool = False

    def __post_init__(self) -> None:
        value_count = len(self.values)
        if value_count < 2:
            raise ValueError(
                f"values has length {value_count} in slider {self.label!r}. "
                "Pass at least two values."
            )
        if not -value_count <= self.start < value_count:
            raise ValueError(
                f"start={self.start} is out of range for the {value_count} values of slider "
                f"{self.label!r}. Pass the index of the initial value."
            )

    @property
    def start_index(self) -> int:
        return self.start % len(self.values)

    @property
    def value_labels(self) -> list[str]:
        return [self._format_value(value) for value in self.values]

    def _format_value(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        if not self.fmt and not isinstance(value, Integral):
            return format_compact_number(value)
        # A value that rounds to zero is shown without a sign.
        return re.sub(r"^−(?=[0.]+%?$)", "", format_number(value, self.fmt))

    def render_html(self) -> str:
        label = escape(self.label)
        value_label = escape(self.value_labels[self.start_index])
        buttons = "".join(
            f'<button type="button" name="{name.lower()}" disabled>{name}</button>'
            for name in ("Back", "Play", "Next")
            if self.steps
        )
        return (
            f'<div class="svm-slider"><label><span>{label}</span><input type="range" '
            f'max="{len(self.values) - 1}" value="{self.start_index}" aria-label="{label}" '
            f'autocomplete="off" disabled><b>{value_label}</b></label>{buttons}</div>'
        )
