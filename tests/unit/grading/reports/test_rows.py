"""Building rows from submitted files, given outcomes in which every check passes."""

from dataclasses import replace

from support.grading_helpers import (
    PRACTICE,
    PRACTICE_PATH,
    build_notebook_with_metadata,
    build_solved_notebook,
    write_files,
)
from svmcourse.grading.execution.runner import Outcome
from svmcourse.grading.limits import Limits
from svmcourse.grading.notebooks.assignment import load_assignments
from svmcourse.grading.reports.rows import build_rows
from svmcourse.grading.reports.scoring import compute_grade
from svmcourse.grading.submissions.attempts import read_submissions


def build_passing_rows(submissions_path, assignments):
    def grade_attempt(attempt):
        program = attempt.program
        outcomes = [Outcome(score=step.points) for step in program.steps]
        return compute_grade(attempt.assignment, attempt.notebook, program, outcomes, Limits())

    return build_rows(read_submissions(submissions_path, assignments), assignments, grade_attempt)


def test_each_student_has_a_row_for_each_set(tmp_path):
    contents = {
        **{f"student-{index}/a.ipynb": build_solved_notebook() for index in range(3)},
        "student-0/b.ipynb": build_notebook_with_metadata(assignment="second"),
        "student-0/practice-final.ipynb": b"",
        "student-1/b.ipynb": b"",
    }
    assignments = {"practice": PRACTICE, "second": replace(PRACTICE, name="second")}
    rows = build_passing_rows(write_files(tmp_path, contents), assignments)
    actual = [
        (row.student.name, row.assignment_name, row.grade.score, row.grade.status) for row in rows
    ]
    assert actual == [
        ("student-0", "practice", 7, "multiple_files"),
        ("student-0", "second", 7, "graded"),
        ("student-1", "practice", 7, "graded"),
        ("student-1", "second", None, "unreadable"),
        ("student-2", "practice", 7, "graded"),
        ("student-2", "second", None, "missing"),
    ]


def test_answer_to_a_removed_task_is_reported(tmp_path):
    source = PRACTICE_PATH.read_bytes().replace(b"ANSWER by-hand", b"ANSWER on-paper")
    write_files(tmp_path, {"practice.ipynb": source, "class/s1.ipynb": build_solved_notebook()})
    (row,) = build_passing_rows(tmp_path / "class", load_assignments(tmp_path))
    assert row.grade.status == "other_version"
    assert "check-by-hand" in row.grade.notes[0].message
