"""Building the rows of the grade table: one per student and set."""

from collections.abc import Callable
from dataclasses import dataclass

from ..notebooks.assignment import Assignment
from ..status import Note, Status
from ..submissions.attempts import UNKNOWN_ASSIGNMENT, Attempt, Submission
from ..submissions.students import Student
from .scoring import Grade


@dataclass(frozen=True)
class Row:
    """`path` is that of the graded notebook, if there is one."""

    student: Student
    assignment_name: str
    max_score: float | None
    grade: Grade
    path: str = ""


def build_rows(
    submissions: dict[Student, Submission],
    assignments: dict[str, Assignment],
    grade_attempt: Callable[[Attempt], Grade],
) -> list[Row]:
    """Return a row for each student and each set that any student submitted."""
    submitted_names = {
        name
        for submission in submissions.values()
        for name in (*submission.attempts, *submission.rejections)
    }
    default_names = list(assignments) if len(assignments) == 1 else [UNKNOWN_ASSIGNMENT]
    names = sorted(submitted_names - {UNKNOWN_ASSIGNMENT}) or default_names
    rows = []
    for student, submission in submissions.items():
        unassigned_rejections = submission.rejections.get(UNKNOWN_ASSIGNMENT, [])
        has_every_set = all(name in submission.attempts for name in names)
        for name in names:
            max_score = None if name == UNKNOWN_ASSIGNMENT else assignments[name].max_score
            rejections = submission.rejections.get(name, [])
            if name not in submission.attempts:
                missing_note = Note(Status.MISSING, "Nothing was submitted for this set.")
                notes = rejections or unassigned_rejections or [missing_note]
                rows.append(Row(student, name, max_score, Grade(notes=notes)))
                continue
            path, grade = _select_best_attempt(submission.attempts[name], grade_attempt)
            # Unassigned files are reported in the rows of missing sets, if there are any.
            for status, message in rejections + (unassigned_rejections if has_every_set else []):
                # An unreadable file may be a later version of the graded one.
                status = Status.GRADED if status == Status.UNKNOWN_SET else Status.MULTIPLE_FILES
                grade.notes.append(Note(status, message))
            rows.append(Row(student, name, max_score, grade, path))
    return rows


def _select_best_attempt(
    attempts: list[Attempt], grade_attempt: Callable[[Attempt], Grade]
) -> tuple[str, Grade]:
    """Return the path and the grade of the attempt with the highest score."""
    grades = [grade_attempt(attempt) for attempt in attempts]
    best_grade = max(grades, key=lambda grade: grade.score or 0)
    best_path = attempts[grades.index(best_grade)].path
    if len(attempts) > 1:
        scores = ", ".join(
            f"{attempt.path} scored {grade.score:g}"
            for attempt, grade in zip(attempts, grades, strict=True)
        )
        best_grade.notes.insert(0, Note(Status.MULTIPLE_FILES, f"{scores}. The highest is shown."))
    return best_path, best_grade
