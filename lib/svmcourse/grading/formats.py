"""Versions of the stored formats. Every release reads every version up to its own."""

from .status import RejectedFileError, Status

NOTEBOOK_FORMAT = 1
GRADEBOOK_FORMAT = 1


def validate_format_version(version: object, max_version: int, subject: str) -> None:
    """Raise unless 1 <= `version` <= `max_version`. `subject` starts the error message."""
    if not isinstance(version, int) or version < 1:
        raise RejectedFileError(Status.UNREADABLE, f"{subject} has no valid format number.")
    if version > max_version:
        raise RejectedFileError(
            Status.NEWER_FORMAT,
            f"{subject} has format {version}, but this svmcourse reads formats up to "
            f"{max_version}. Upgrade svmcourse.",
        )
