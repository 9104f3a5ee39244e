"""Inferring the student from the path of each uploaded file."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

from .uploads import Upload

MOODLE_NAME = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_")
CANVAS_NAME = re.compile(r"(?P<name>.+?)(?:_LATE|_late)?_(?P<id>\d+)_\d+_.")


@dataclass(frozen=True, order=True)
class Student:
    """`id` is the Canvas or Moodle ID, if the path contains one."""

    name: str
    id: str = ""


def group_by_student(
    uploads: list[Upload], root_name: str, assignment_names: Collection[str]
) -> dict[Student, list[Upload]]:
    """Group `uploads` by student. `root_name` is the stem of their directory or archive."""
    files = [upload for upload in uploads if upload.is_safe and upload.filename]
    prefix = _find_class_prefix(files, root_name, assignment_names)
    groups = defaultdict(list)
    for upload in uploads:
        has_prefix = upload.parts[: len(prefix)] == prefix
        parts = upload.parts[len(prefix) :] if has_prefix else upload.parts
        if parts and parts[0] and not _is_prefix_directory(upload, prefix):
            groups[_infer_student(parts, assignment_names)].append(upload)
    name_counts = Counter(student.name for student in groups)

    def disambiguate_name(student: Student) -> Student:
        is_ambiguous = student.id and name_counts[student.name] > 1
        return replace(student, name=f"{student.name} ({student.id})") if is_ambiguous else student

    return {disambiguate_name(student): groups[student] for student in sorted(groups)}


def _is_prefix_directory(upload: Upload, prefix: tuple[str, ...]) -> bool:
    return not upload.filename and upload.parts[:-1] == prefix[: len(upload.parts) - 1]


def _find_class_prefix(
    files: list[Upload], root_name: str, assignment_names: Collection[str]
) -> tuple[str, ...]:
    """Return the directories, such as those added by zipping, that enclose the whole class."""
    top_names = {file.parts[0] for file in files}
    if len(top_names) != 1 or len(files[0].parts) == 1 or _match_lms_name(files[0].parts):
        return ()
    children = [replace(file, parts=file.parts[1:]) for file in files if file.parts[1:]]
    # A file named only after its set, like "set (1).ipynb", does not identify a student.
    set_pattern = "|".join(map(re.escape, assignment_names))
    anonymous_name = re.compile(rf"({set_pattern})[\W\d]*\.ipynb.*", re.IGNORECASE)
    named_paths = [
        file.parts
        for file in children
        if file.is_notebook and not anonymous_name.fullmatch(file.parts[0])
    ]
    students = {_infer_student(parts, assignment_names) for parts in named_paths}
    is_class = len(students) > 1 or any(map(_match_lms_name, named_paths))
    nested_prefix = _find_class_prefix(children, root_name, assignment_names)
    if is_class or nested_prefix or root_name in top_names:
        return (*top_names, *nested_prefix)
    return ()


def _match_lms_name(parts: tuple[str, ...]) -> re.Match[str] | None:
    """Match the naming scheme of a learning management system: Moodle or Canvas."""
    return MOODLE_NAME.match(parts[0]) or (CANVAS_NAME.match(parts[0]) if len(parts) == 1 else None)


def _infer_student(parts: tuple[str, ...], assignment_names: Collection[str]) -> Student:
    if match := _match_lms_name(parts):
        return Student(match["name"], match["id"])
    if len(parts) > 1:
        return Student(parts[0])
    name = stem = re.sub(r"(\.ipynb)?\.\w+$", "", parts[0], flags=re.IGNORECASE)
    for pattern in map(re.escape, sorted(assignment_names, key=len, reverse=True)):
        name = re.sub(rf"^{pattern}[ _-]+|[ _-]+{pattern}$", "", name)
    return Student(name or stem)
