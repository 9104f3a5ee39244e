"""Identifying the set that an answered notebook belongs to."""

from ..status import RejectedFileError, Status
from .answered import AnsweredNotebook
from .assignment import Assignment
from .names import find_answer_names, find_bound_names

MIN_TRUNCATED_MATCHES = 2


def identify_assignment(
    notebook: AnsweredNotebook, assignments: dict[str, Assignment]
) -> Assignment:
    """Return the set named in the notebook's metadata, or else the best match for its cells."""
    if notebook.assignment_name in assignments:
        return assignments[notebook.assignment_name]
    if notebook.assignment_name:
        name = notebook.assignment_name[:80]
        message = f"It is a copy of '{name}', which is not among the sources."
        raise RejectedFileError(Status.UNKNOWN_SET, message)

    ids_and_sources = {text for cell in notebook.cells for text in (cell.id, cell.source)}
    bound_names = {name for cell in notebook.cells for name in find_bound_names(cell.source)}
    # A task matches once by its cells and once by the names that its answer binds.
    match_counts = {
        name: sum(
            bool({task.answer_id, task.check.id, task.check.source} & ids_and_sources)
            + bool(find_answer_names(assignment, task) & bound_names)
            for task in assignment.tasks
        )
        for name, assignment in assignments.items()
    }
    max_count = max(match_counts.values(), default=0)
    best = [assignments[name] for name, count in match_counts.items() if count == max_count]
    if len(best) == 1:
        min_count = MIN_TRUNCATED_MATCHES if notebook.is_truncated else len(best[0].tasks)
        if max_count >= min_count:
            return best[0]
    if notebook.is_truncated:
        message = "It is truncated, and the remaining cells do not identify its set."
        raise RejectedFileError(Status.UNREADABLE, message)
    raise RejectedFileError(Status.UNKNOWN_SET, "Its cells do not match any of the graded sets.")
