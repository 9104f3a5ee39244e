"""Writing the grade table and the feedback pages, without losing previous output."""

import csv
import hashlib
import io
import re
import shutil
from importlib.resources import files
from itertools import count
from pathlib import Path

import jinja2

from .escaping import escape_csv_field, strip_control_characters
from .rows import Row

# A released format: new columns go at the end.
COLUMNS = [
    "student",
    "assignment",
    "score",
    "max_score",
    "status",
    "detail",
    "student_id",
    "file",
    "feedback",
    "seed",
]
MAX_DETAIL_CHARACTERS = 2000


class OutputPaths:
    """The CSV file `table`, and the sibling directories that are named after it."""

    def __init__(self, table: Path) -> None:
        if table.suffix.lower() != ".csv" or table.is_dir():
            raise ValueError(f"--out must be a .csv file, got {table}.")
        self.table = table
        self.feedback = table.with_name(f"{table.stem}-feedback")
        self.gradebook = table.with_name(f"{table.stem}-gradebook")
        self.backups = table.with_name(f"{table.stem}-earlier")
        self.all_paths = [self.table, self.feedback, self.gradebook, self.backups]


def write_reports(rows: list[Row], seed: int, outputs: OutputPaths) -> Path | None:
    """Write the table and the pages. If existing ones differ, back them up and return where."""
    template_text = files(__package__).joinpath("feedback.html").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(template_text)
    contents = {
        _get_page_path(row, outputs): strip_control_characters(template.render(row=row)).encode()
        for row in rows
    }
    contents[outputs.table] = _render_table(rows, seed, outputs)
    existing_files = filter(Path.is_file, (outputs.table, *outputs.feedback.rglob("*")))
    has_changes = any(contents.get(path) != path.read_bytes() for path in existing_files)
    backup_directory = _back_up_reports(outputs) if has_changes else None
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.write_bytes(content)
    return backup_directory


def _back_up_reports(outputs: OutputPaths) -> Path:
    """Move the table and the pages to the next numbered backup directory, and return it."""
    candidates = (outputs.backups / str(number) for number in count(1))
    directory = next(path for path in candidates if not path.exists())
    directory.mkdir(parents=True)
    for path in filter(Path.exists, (outputs.table, outputs.feedback)):
        shutil.move(path, directory / path.name)
    return directory


def _render_table(rows: list[Row], seed: int, outputs: OutputPaths) -> bytes:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(COLUMNS)
    for row in rows:
        values = [
            row.student.name,
            row.assignment_name,
            *("" if score is None else f"{score:g}" for score in (row.grade.score, row.max_score)),
            row.grade.status,
            _format_detail(row),
            row.student.id,
            row.path,
            _get_page_path(row, outputs).relative_to(outputs.table.parent).as_posix(),
            str(seed),
        ]
        writer.writerow(map(escape_csv_field, values))
    # Excel detects UTF-8 only by the byte-order mark.
    return buffer.getvalue().encode("utf-8-sig")


def _format_detail(row: Row) -> str:
    messages = [note.message for note in row.grade.notes]
    if tasks := row.grade.tasks:
        messages.append(", ".join(f"{task.name} {task.score:g}/{task.points:g}" for task in tasks))
    return " ".join(messages)[:MAX_DETAIL_CHARACTERS]


def _get_page_path(row: Row, outputs: OutputPaths) -> Path:
    slug = re.sub(r"\W+", "-", row.student.name)[:40].strip("-")
    # The digest distinguishes names that differ only in case or punctuation.
    digest = hashlib.sha256(f"{row.student.name}/{row.student.id}".encode()).hexdigest()[:8]
    directory_name = f"{slug}-{digest}".lstrip("-")
    return outputs.feedback / directory_name / f"{row.assignment_name or 'unknown'}.html"
