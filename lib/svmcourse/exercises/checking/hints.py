"""Reporting of a check's result: a failure shows a short hint instead of a traceback."""

import functools
import textwrap
from collections.abc import Callable

import numpy as np

UNWRITTEN = "Put your code in place of `raise NotImplementedError()`."


class Hint(Exception):
    """A failed check, with a message that tells the learner where to look."""

    heading = "Not yet."

    def _render_traceback_(self) -> list[str]:
        """Return the lines that IPython displays instead of a traceback."""
        return textwrap.wrap(f"{self.heading} {self}", width=88)


class NotAnswered(Hint):
    """The learner has not replaced a placeholder."""

    heading = "Not answered yet."


def expect(condition: object, hint: str) -> None:
    """Raise `Hint(hint)` unless `condition` is true."""
    if not condition:
        raise Hint(hint)


def has_placeholder(answer: object) -> bool:
    """Return whether `answer` is `...` or contains it at any depth."""
    if isinstance(answer, dict):
        return has_placeholder(list(answer.values()))
    if isinstance(answer, np.ndarray) and answer.dtype == object:
        return has_placeholder(answer.tolist())
    return answer is ... or (isinstance(answer, list | tuple) and any(map(has_placeholder, answer)))


def check(judge: Callable[..., None]) -> Callable[..., None]:
    """Decorate the function `judge`, so that it prints "Passed." or raises `Hint` for any input."""

    @functools.wraps(judge)
    def run_check(*answers: object) -> None:
        if has_placeholder(answers):
            raise NotAnswered("Replace each ... in the answer cell, and run that cell.")
        try:
            judge(*answers)
        except Hint, MemoryError:
            raise
        except NotImplementedError:
            raise NotAnswered(UNWRITTEN) from None
        except Exception as error:
            raise Hint(
                f"The check could not use your answer ({type(error).__name__}: {error}). "
                "Compare its type and shape with what the task asks for."
            ) from error
        print("Passed.")

    return run_check
