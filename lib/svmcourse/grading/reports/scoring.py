"""Converting the outcomes of a run to scores, hints and a status."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ...exercises.checking.hints import UNWRITTEN, Hint, NotAnswered
from ..execution.runner import Outcome
from ..limits import Limits
from ..notebooks.answered import AnsweredNotebook
from ..notebooks.assignment import Assignment, Task
from ..notebooks.program import Program, Step
from ..status import Note, Status

SUBJECT_BY_ROLE = {
    "answer": "The answer cell",
    "check": "While it was being checked, your answer",
    "added": "A cell that you added",
    "given": "A cell that the set provides",
}


@dataclass(frozen=True)
class TaskGrade:
    """`hints` is empty if and only if `score` reaches `points`."""

    name: str
    title: str
    score: float
    points: float
    hints: list[str]
    code: str
    output: str


@dataclass
class Grade:
    """The result for one notebook. `tasks` is empty if nothing could be run."""

    tasks: list[TaskGrade] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    @property
    def score(self) -> float | None:
        return sum(task.score for task in self.tasks) if self.tasks else None

    @property
    def status(self) -> Status:
        """The first status in `notes` other than `GRADED`, if there is one."""
        statuses = (note.status for note in self.notes if note.status != Status.GRADED)
        return next(statuses, Status.GRADED)


def compute_grade(
    assignment: Assignment,
    notebook: AnsweredNotebook,
    program: Program,
    outcomes: list[Outcome],
    limits: Limits,
) -> Grade:
    """Grade `notebook` from `outcomes`, which has one item per step of `program`."""
    grade = Grade()
    if notebook.is_truncated:
        message = "The file is truncated or corrupt. The cells before the error were graded."
        grade.notes.append(Note(Status.TRUNCATED, message))
    results = list(zip(program.steps, outcomes, strict=True))
    # A task's steps end with its check.
    end_indices = [index + 1 for index, step in enumerate(program.steps) if step.role == "check"]
    start = 0
    for task, end in zip(assignment.tasks, end_indices, strict=True):
        task_results = results[start:end]
        start = end
        grade.tasks.append(_grade_task(task, task_results, limits))
        grade.notes += dict.fromkeys(
            Note(Status(outcome.fault), f"{task.title}: {_describe_failure(step, outcome, limits)}")
            for step, outcome in task_results
            if outcome.fault
        )
    grade.notes += _diagnose_cells(assignment, notebook, program, grade.tasks)
    return grade


def _diagnose_cells(
    assignment: Assignment,
    notebook: AnsweredNotebook,
    program: Program,
    task_grades: list[TaskGrade],
) -> Iterator[Note]:
    """Yield notes on unknown checks, and on missing, duplicated or unedited answers."""
    check_ids = {task.check.id for task in assignment.tasks}
    for cell in notebook.cells:
        if cell.nbgrader_metadata.get("grade") and cell.id not in check_ids:
            message = f"It is from another version of the set, which has no '{cell.id[:80]}'."
            yield Note(Status.OTHER_VERSION, message)
            break
    for task, task_grade in zip(assignment.tasks, task_grades, strict=True):
        if task.answer_id in program.missing_answer_ids:
            yield Note(Status.MISSING_CELLS, f"{task.title}: The answer cell is missing.")
        if task.answer_id in program.duplicated_answer_ids and task_grade.score < task.points:
            message = "There are different copies of the answer. The last one counts."
            yield Note(Status.DUPLICATE_CELLS, f"{task.title}: {message}")
    if program.is_untouched:
        yield Note(Status.UNTOUCHED, "No answer has been written. Was the file saved?")


def _grade_task(task: Task, results: list[tuple[Step, Outcome]], limits: Limits) -> TaskGrade:
    _, check_outcome = results[-1]
    answer_results = [(step, outcome) for step, outcome in results if step.role == "answer"]
    hints = []
    if check_outcome.score < task.points:
        failures = [_describe_failure(step, outcome, limits) for step, outcome in results]
        has_failed_answer = any(outcome.error or outcome.fault for _, outcome in answer_results)
        # The check's NameError is only a consequence of the answer cell's failure.
        if check_outcome.error == "NameError" and has_failed_answer:
            failures.pop()
        hints = list(dict.fromkeys(filter(None, failures))) or ["The check did not pass in full."]
    code = "\n\n".join(step.source for step, _ in answer_results)
    output = "".join(outcome.printed for _, outcome in results).removesuffix("Passed.\n")
    return TaskGrade(task.name, task.title, check_outcome.score, task.points, hints, code, output)


def _describe_failure(step: Step, outcome: Outcome, limits: Limits) -> str:
    """Return the hint for `outcome`, or "" if the step succeeded."""
    if outcome.fault:
        description = limits.describe_fault(outcome.fault)
        return outcome.message or f"{SUBJECT_BY_ROLE[step.role]} {description}"
    if outcome.error == Hint.__name__:
        return outcome.message
    if outcome.error in (NotAnswered.__name__, NotImplementedError.__name__):
        return f"{NotAnswered.heading} {outcome.message or UNWRITTEN}"
    subject = "The check" if step.role == "check" else SUBJECT_BY_ROLE[step.role]
    return outcome.error and f"{subject} raised {outcome.error}: {outcome.message}".rstrip(": ")
