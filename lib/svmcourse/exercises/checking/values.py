"""Conversion and comparison of a learner's values, with a hint for each kind of invalid input."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .hints import Hint, NotAnswered, expect, has_placeholder


def parts(answer: object, *names: str) -> tuple[Any, ...]:
    """Return `answer` as a tuple, which must have one entry for each of `names`."""
    if not isinstance(answer, tuple | list) or len(answer) != len(names):
        raise Hint(f"Return {len(names)} values, in this order: {', '.join(names)}.")
    return tuple(answer)


def numbers(answer: object, name: str, shape: tuple[int | None, ...] = ()) -> Any:
    """Return `answer` as a finite float array of `shape`, or as a float if `shape` is ().

    `None` in `shape` accepts any length. An array of one entry counts as a number.
    """
    if has_placeholder(answer):
        raise NotAnswered(f"Replace the ... in {name}, and run the answer cell.")
    expect(
        answer is not None,
        f"{name} is None. Is a return missing, or did the solver end without an optimum?",
    )
    expect(
        not type(answer).__module__.startswith("cvxpy"),
        f"{name} is a cvxpy expression. After solving, its numbers are in its .value.",
    )
    try:
        array = np.array(answer, dtype=complex)
    except TypeError, ValueError:
        raise Hint(f"{name} should hold numbers only, in rows of equal length.") from None
    expect(np.isfinite(array).all(), f"{name} holds NaN or infinity. Is there a division by 0?")
    # Eigenvalue routines may return a complex type whose imaginary parts are round-off.
    is_real = np.abs(array.imag) <= 1e-12 * np.abs(array).max(initial=0)
    expect(is_real.all(), f"{name} should hold real numbers. Is there a root of a negative one?")
    array = array.real.copy()
    if shape == ():
        expect(array.size == 1, f"{name} should be one number, but has shape {array.shape}.")
        return array.item()
    shape_matches = array.ndim == len(shape) and all(
        expected in (None, actual) for expected, actual in zip(shape, array.shape, strict=True)
    )
    shape_text = str(shape).replace("None", "any")
    expect(shape_matches, f"{name} should have shape {shape_text}, but has shape {array.shape}.")
    return array


def validate_hyperplane(answer: object, d: int) -> tuple[np.ndarray, float]:
    """Return the pair (w, b) in `answer`, where w must have length `d`."""
    w, b = parts(answer, "w", "b")
    return numbers(w, "w", (d,)), numbers(b, "b")


def validate_dataset(X: Any, y: object, d: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Return a learner's `X` and `y` as arrays, with `d` features and both labels present.

    If `d` is None or 1, a one-dimensional `X` is a single feature.
    """
    if d in (None, 1) and np.asarray(X, dtype=object).ndim == 1:
        X = [[x] for x in X]
    points = numbers(X, "X", (None, d))
    labels = numbers(y, "y", (len(points),))
    expect(set(labels) == {-1, 1}, "y should hold the labels -1 and +1, both of them and no other.")
    return points, labels


def expect_close(
    answer: object,
    right: ArrayLike,
    name: str,
    hint: str,
    *,
    mistakes: dict[str, ArrayLike] | None = None,
    tol: float = 1e-6,
) -> None:
    """Raise `Hint` unless `answer` equals `right` within `tol * max(1, abs(right).max())`.

    `mistakes` maps a hint to the value that a known mistake produces; `hint` is the default.
    The value of `right` is never shown.
    """
    actual = numbers(answer, name, np.shape(right))

    def matches_answer(value: ArrayLike) -> bool:
        expected = np.asarray(value, dtype=float)
        atol = tol * max(1.0, np.abs(expected).max(initial=0.0))
        return expected.shape == np.shape(actual) and bool(np.all(abs(actual - expected) <= atol))

    if not matches_answer(right):
        matching_hints = (text for text, value in (mistakes or {}).items() if matches_answer(value))
        raise Hint(next(matching_hints, hint))
