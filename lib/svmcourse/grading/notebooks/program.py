"""Merging a learner's cells into the source's cell order, given cells and checks."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from .answered import CodeCell
from .assignment import Assignment
from .names import find_answer_names, find_bound_names, find_helper_names, find_identifiers


@dataclass(frozen=True)
class Step:
    """A cell to run. `cell_id` identifies the source cell that it equals, replaces or precedes."""

    role: Literal["given", "added", "answer", "check"]
    cell_id: str
    source: str
    points: float = 0


@dataclass
class Program:
    """The steps to run for a notebook, and diagnostics about its answer cells."""

    steps: list[Step] = field(default_factory=list)
    is_untouched: bool = True
    missing_answer_ids: list[str] = field(default_factory=list)
    duplicated_answer_ids: list[str] = field(default_factory=list)


def build_program(assignment: Assignment, cells: list[CodeCell]) -> Program:
    """Return the cells of `assignment` in order, with the answers and additions in `cells`."""
    starters = {cell.id: cell.source for cell in _get_code_cells(assignment.release)}
    answers, additions = _partition_cells(assignment, cells, starters)
    learner_sources = [
        source
        for sources in (*answers.values(), *additions.values())
        for source in sources
        if source not in starters.values()
    ]
    bound_names = {source: find_bound_names(source) for source in learner_sources}
    helper_names = {source: find_helper_names(source) for source in learner_sources}
    program = Program()

    def add_answer_steps(answer_id: str) -> None:
        tasks = [task for task in assignment.tasks if task.answer_id == answer_id]
        names = {name for task in tasks for name in find_answer_names(assignment, task)}
        starter = starters[answer_id]
        edits = [source for source in dict.fromkeys(answers[answer_id]) if source != starter]
        # If the answer cell is unedited or missing, another cell may bind its names.
        sources = edits or [source for source in learner_sources if bound_names[source] & names]
        if sources:
            program.is_untouched = False
        elif not answers[answer_id]:
            program.missing_answer_ids.append(answer_id)
        if any(sum(name in bound_names.get(edit, ()) for edit in edits) > 1 for name in names):
            program.duplicated_answer_ids.append(answer_id)
        helpers = _find_helper_cells(sources, helper_names, program.steps)
        program.steps += [Step("added", answer_id, source) for source in helpers]
        program.steps += [Step("answer", answer_id, source) for source in sources or [starter]]

    for cell in _get_code_cells(assignment.solution):
        program.steps += [Step("added", cell.id, source) for source in additions[cell.id]]
        if is_grade(cell):
            program.steps.append(Step("check", cell.id, cell.source, cell.metadata.nbgrader.points))
        elif is_solution(cell):
            add_answer_steps(cell.id)
        else:
            program.steps.append(Step("given", cell.id, cell.source))
    return program


def get_solution_cells(assignment: Assignment) -> list[CodeCell]:
    return [CodeCell(cell.source, cell.id, {}) for cell in _get_code_cells(assignment.solution)]


def _partition_cells(
    assignment: Assignment, cells: list[CodeCell], starters: dict[str, str]
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Return the versions of each answer cell and the additions before each cell, by cell ID."""
    answer_ids = {cell.id for cell in assignment.solution.cells if is_solution(cell)}
    task_cell_ids = answer_ids | {task.check.id for task in assignment.tasks}
    id_by_starter = {source: cell_id for cell_id, source in starters.items()}
    answers: dict[str, list[str]] = defaultdict(list)
    additions: dict[str, list[str]] = defaultdict(list)
    pending_additions: list[str] = []
    for cell in cells:
        cell_id = cell.id if cell.id in task_cell_ids else id_by_starter.get(cell.source)
        if cell_id is not None:
            additions[cell_id] += pending_additions
            pending_additions = []
            if cell_id in answer_ids:
                answers[cell_id].append(cell.source)
        elif cell.source:
            pending_additions.append(cell.source)
    # Trailing cells precede no source cell, so they run only as an answer or a helper.
    additions[""] = pending_additions
    return answers, additions


def _find_helper_cells(
    answer_sources: list[str], helper_names: dict[str, set[str]], previous_steps: list[Step]
) -> list[str]:
    """Return the later cells that define or import a name that `answer_sources` use."""
    undefined_names = find_identifiers(*answer_sources)
    for source in {*answer_sources, *(step.source for step in previous_steps)}:
        is_cached = source in helper_names
        undefined_names -= helper_names[source] if is_cached else find_helper_names(source)
    return [source for source, names in helper_names.items() if names & undefined_names]


def _get_code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]
