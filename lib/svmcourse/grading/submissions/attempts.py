"""Reading each student's notebooks and grouping them by set."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from ..notebooks.answered import AnsweredNotebook
from ..notebooks.assignment import Assignment
from ..notebooks.identification import identify_assignment
from ..notebooks.program import Program, build_program
from ..status import Note, RejectedFileError, Status
from .students import Student, group_by_student
from .uploads import Upload, open_uploads

MAX_ATTEMPTS_PER_SET = 5
UNKNOWN_ASSIGNMENT = ""


@dataclass(frozen=True)
class Attempt:
    """One gradable notebook. `path` is relative to the submissions directory or archive."""

    path: str
    assignment: Assignment
    notebook: AnsweredNotebook
    program: Program


@dataclass
class Submission:
    """One student's files, keyed by the name of their set or by `UNKNOWN_ASSIGNMENT`."""

    attempts: dict[str, list[Attempt]] = field(default_factory=lambda: defaultdict(list))
    rejections: dict[str, list[Note]] = field(default_factory=lambda: defaultdict(list))


def read_submissions(
    path: Path, assignments: dict[str, Assignment], excluded_paths: Collection[Path] = ()
) -> dict[Student, Submission]:
    """Read every student's files from the directory or zip archive `path`."""
    with open_uploads(path, excluded_paths) as uploads:
        groups = group_by_student(uploads, path.resolve().stem, assignments)
        if not groups:
            raise ValueError(f"{path} contains no submissions.")
        return {student: _read_submission(group, assignments) for student, group in groups.items()}


def _read_submission(uploads: list[Upload], assignments: dict[str, Assignment]) -> Submission:
    submission = Submission()
    notebook_uploads = [upload for upload in uploads if upload.is_notebook]
    unsafe_uploads = [upload for upload in uploads if not upload.is_safe]
    for upload in notebook_uploads or unsafe_uploads[:1]:
        try:
            _add_attempt(submission, upload, assignments)
        except RejectedFileError as error:
            name = UNKNOWN_ASSIGNMENT
            if error.status != Status.UNKNOWN_SET:
                names_in_filename = [name for name in assignments if name in upload.filename]
                name = max(names_in_filename, key=len, default=UNKNOWN_ASSIGNMENT)
            note = Note(error.status, f"{upload.path} was not graded. {error}")
            submission.rejections[name].append(note)
    if not submission.attempts and not submission.rejections:
        names = ", ".join([upload.filename for upload in uploads if upload.filename][:5])
        message = f"There is no .ipynb file, only {names}." if names else "The directory is empty."
        submission.rejections[UNKNOWN_ASSIGNMENT].append(Note(Status.NO_NOTEBOOK, message))
    return submission


def _add_attempt(
    submission: Submission, upload: Upload, assignments: dict[str, Assignment]
) -> None:
    """Add `upload` to `submission`, unless an earlier file has the same program."""
    notebook = upload.read_notebook()
    assignment = identify_assignment(notebook, assignments)
    program = build_program(assignment, notebook.cells)
    attempts = submission.attempts[assignment.name]
    if any(attempt.program == program for attempt in attempts):
        return
    if len(attempts) == MAX_ATTEMPTS_PER_SET:
        message = f"Only {MAX_ATTEMPTS_PER_SET} files are graded for one set."
        raise RejectedFileError(Status.MULTIPLE_FILES, message)
    attempts.append(Attempt(upload.path, assignment, notebook, program))
