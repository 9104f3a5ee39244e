"""Parsing an exercise set from its source notebook."""

import copy
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode
from nbgrader.nbgraderformat import MetadataValidator, ValidationError
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions, LockCells
from nbgrader.utils import is_grade, is_solution

from ..formats import NOTEBOOK_FORMAT, validate_format_version

MARKER = re.compile(r"### (ANSWER|CHECK|STARTER|WRONG)\b:?(.*)\n?")
# Ignoring a mistyped marker would release the solution as an ordinary cell.
MALFORMED_MARKER = re.compile(
    r"^ *#{2,} *(ANSWER|CHECK|STARTER|WRONG)\b", re.MULTILINE | re.IGNORECASE
)
HEADING = re.compile(r"^## +(.+)", re.MULTILINE)
PORTABLE_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


@dataclass(frozen=True)
class WrongAnswer:
    """A plausible mistake. `hint` is a substring of the hint that it must produce."""

    code: str
    hint: str


@dataclass
class Task:
    """A check cell. `answer_id` identifies the last answer cell before it."""

    title: str
    check: NotebookNode
    answer_id: str

    @property
    def name(self) -> str:
        return self.check.id.removeprefix("check-")

    @property
    def points(self) -> float:
        return float(self.check.metadata.nbgrader.points)


@dataclass
class Assignment:
    """An exercise set. `wrong_answers` is keyed by answer ID.

    `solution` and `release` have the same cell IDs in the same order, with nbgrader metadata.
    """

    name: str
    solution: NotebookNode
    release: NotebookNode
    tasks: list[Task]
    wrong_answers: dict[str, list[WrongAnswer]]

    @property
    def max_score(self) -> float:
        return sum(task.points for task in self.tasks)

    @property
    def task_names(self) -> list[str]:
        return [task.name for task in self.tasks]


class _MarkedSource(NamedTuple):
    """A cell's source, split into its ``### MARKER argument`` line, if any, and the rest."""

    marker: str
    argument: str
    body: str


def load_assignments(source_path: Path) -> dict[str, Assignment]:
    """Load the notebook `source_path`, or every notebook in that directory, keyed by name."""
    paths = [source_path] if source_path.is_file() else sorted(source_path.glob("*.ipynb"))
    if not paths:
        raise ValueError(f"{source_path} is neither a notebook nor a directory that contains one.")
    return {path.stem: load_assignment(path) for path in paths}


def load_assignment(path: Path) -> Assignment:
    try:
        notebook = read_notebook(path)
        metadata = notebook.metadata.get("svmcourse", {"format": 1})
        validate_format_version(metadata.get("format"), NOTEBOOK_FORMAT, "It")
        if "assignment" in metadata:
            raise ValueError("It is a learner's copy, with no solutions.")
        return build_assignment(path.stem, notebook)
    except ValueError as error:
        first_line = str(error).partition("\n")[0]
        raise ValueError(f"{path} is not a valid source notebook. {first_line}") from error


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path.name} cannot be parsed as a notebook.") from error


def build_assignment(name: str, source: NotebookNode) -> Assignment:
    """Convert the markers of `source` to nbgrader metadata, and derive the release version."""
    solution = nbformat.v4.new_notebook(metadata=nbformat.from_dict(PORTABLE_METADATA))
    tasks: list[Task] = []
    starters: dict[str, str] = {}
    wrong_answers: dict[str, list[WrongAnswer]] = {}
    title = ""
    answer_id = ""
    for number, original in enumerate(source.cells, start=1):
        parsed = _parse_marker(original)
        if (parsed.marker in ("CHECK", "STARTER", "WRONG") or is_grade(original)) and not answer_id:
            raise ValueError(f"Cell {number} must come after an answer cell.")
        if parsed.marker == "STARTER":
            starters[answer_id] = parsed.body
        elif parsed.marker == "WRONG":
            wrong_answer = WrongAnswer(parsed.body, parsed.argument)
            wrong_answers.setdefault(answer_id, []).append(wrong_answer)
        else:
            cell = _build_cell(original, parsed, answer_id, len(solution.cells))
            solution.cells.append(cell)
            if cell.cell_type == "markdown":
                title = [title, *HEADING.findall(cell.source)][-1]
            elif is_solution(cell):
                answer_id = cell.id
            elif is_grade(cell):
                tasks.append(Task(title or answer_id, cell, answer_id))
    if not tasks:
        raise ValueError("It has no check cells, so it is not a graded set.")
    try:
        MetadataValidator().validate_nb(solution)
        return Assignment(name, solution, _build_release(solution, starters), tasks, wrong_answers)
    except (RuntimeError, ValidationError) as error:
        raise ValueError(f"nbgrader rejected it: {error}") from error


def _parse_marker(cell: NotebookNode) -> _MarkedSource:
    source = cell.source.strip()
    if cell.cell_type != "markdown":
        if match := MARKER.match(source):
            return _MarkedSource(match[1], match[2].strip(), source[match.end() :].strip())
        if match := MALFORMED_MARKER.search(source):
            raise ValueError(
                f"Write '{match[0]}' like '### ANSWER', on the first line of its cell."
            )
    return _MarkedSource("", "", source)


def _build_cell(
    original: NotebookNode, parsed: _MarkedSource, answer_id: str, index: int
) -> NotebookNode:
    """Copy `original` with a deterministic ID and no outputs, which could reveal a solution."""
    marker, argument, body = parsed
    has_nbgrader_role = is_grade(original) or is_solution(original)
    if original.cell_type != "code":
        if marker or has_nbgrader_role:
            raise ValueError("Every answer and check must be a code cell.")
        return nbformat.from_dict(
            {**original, "id": f"text-{index}", "source": body, "metadata": {}}
        )
    if marker == "ANSWER":
        role = {"grade_id": argument, "solution": True, "locked": False}
    elif marker == "CHECK":
        if not re.fullmatch(r"\d+(\.\d+)?", argument):
            raise ValueError(f"'### CHECK' must be followed by its points, got '{argument}'.")
        role = {"grade_id": f"check-{answer_id}", "grade": True, "points": float(argument)}
        body = f"# Check: {argument} {'point' if argument == '1' else 'points'}\n{body}"
    elif is_grade(original) and is_solution(original):
        raise ValueError("Manually graded cells are not supported.")
    elif has_nbgrader_role:
        role = original.metadata.nbgrader
    else:
        role = {"grade_id": f"given-{index}"}
    cell = nbformat.v4.new_code_cell(body)
    cell.id = role.get("grade_id", "")
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", cell.id):
        raise ValueError(f"A cell name must be 1 to 64 letters, digits, - or _, got '{cell.id}'.")
    defaults = {"grade": False, "solution": False, "locked": True}
    cell.metadata = nbformat.from_dict({"nbgrader": {**defaults, **role, "schema_version": 3}})
    return cell


def _build_release(solution: NotebookNode, starters: dict[str, str]) -> NotebookNode:
    release = copy.deepcopy(solution)
    for preprocessor in (ClearSolutions(), ClearHiddenTests(), LockCells()):
        release, _ = preprocessor.preprocess(release, {})
    for cell in release.cells:
        cell.source = starters.get(cell.id, cell.source).rstrip()
    return release
