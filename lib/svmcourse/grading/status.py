"""The status of a submission. The values are stored in the grade table, so they never change."""

from enum import StrEnum
from typing import NamedTuple


class Status(StrEnum):
    GRADED = "graded"
    UNTOUCHED = "untouched"
    # A cell was terminated. The other tasks keep their points.
    TIMEOUT = "timeout"
    CRASHED = "crashed"
    MEMORY_LIMIT = "memory_limit"
    OUTPUT_LIMIT = "output_limit"
    DISK_LIMIT = "disk_limit"
    PROCESS_LIMIT = "process_limit"
    # The submission has a score, but needs manual review.
    TRUNCATED = "truncated"
    MULTIPLE_FILES = "multiple_files"
    MISSING_CELLS = "missing_cells"
    DUPLICATE_CELLS = "duplicate_cells"
    OTHER_VERSION = "other_version"
    # The submission has no score.
    MISSING = "missing"
    NO_NOTEBOOK = "no_notebook"
    UNREADABLE = "unreadable"
    UNKNOWN_SET = "unknown_set"
    NEWER_FORMAT = "newer_format"
    TOO_LARGE = "too_large"
    UNSAFE_PATH = "unsafe_path"


class Note(NamedTuple):
    """A diagnostic about a whole submission, and the status that it implies."""

    status: Status
    message: str


class RejectedFileError(ValueError):
    """A file cannot be used for grading; `status` classifies the cause."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status
