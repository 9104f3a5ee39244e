"""Finding the names that a cell defines and uses.

Regular expressions replace `ast`, which can crash on untrusted input and rejects IPython magics.
"""

import re

from .assignment import Assignment, Task

DEFINITION = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)
IMPORT = re.compile(r"^(?:from [\w.]+ )?import (.+)", re.MULTILINE)
ASSIGNMENT_TARGETS = re.compile(r"^(\w[\w, ]*)=(?!=)", re.MULTILINE)


def find_identifiers(*sources: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(sources)))


def find_helper_names(source: str) -> set[str]:
    """Return the names in the top-level ``def``, ``class`` and ``import`` statements."""
    return find_identifiers(*DEFINITION.findall(source), *IMPORT.findall(source)) - {"as"}


def find_bound_names(source: str) -> set[str]:
    """Return the names that top-level ``def``, ``class`` and assignment statements bind."""
    return find_identifiers(*DEFINITION.findall(source), *ASSIGNMENT_TARGETS.findall(source))


def find_answer_names(assignment: Assignment, task: Task) -> set[str]:
    """Return the names that the solution of `task` binds and its check uses."""
    answer = next(cell for cell in assignment.solution.cells if cell.id == task.answer_id)
    return find_bound_names(answer.source) & find_identifiers(task.check.source)
