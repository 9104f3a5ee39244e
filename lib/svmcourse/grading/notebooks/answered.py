"""Parsing an answered notebook. Only code is read, so editor metadata cannot affect a grade."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

from ..formats import NOTEBOOK_FORMAT, validate_format_version
from ..limits import MB
from ..status import RejectedFileError, Status

MAX_NOTEBOOK_MB = 20
MAX_CODE_CELLS = 500
MAX_CODE_CHARACTERS = 1_000_000
NBFORMAT_VERSION = 4
CELLS_START = re.compile(r'"cells"\s*:\s*\[\s*')
CELL_SEPARATOR = re.compile(r"\s*,\s*")


@dataclass(frozen=True)
class CodeCell:
    """`id` is nbgrader's `grade_id` if the cell has one, and otherwise its notebook cell ID."""

    source: str
    id: str
    nbgrader_metadata: dict[str, Any]


@dataclass(frozen=True)
class AnsweredNotebook:
    """The code cells of a notebook, and the names that `release` stored in its metadata."""

    cells: list[CodeCell]
    assignment_name: str = ""
    task_names: list[str] | None = None
    is_truncated: bool = False


def read_answered_notebook(file: IO[bytes]) -> AnsweredNotebook:
    """Parse untrusted `file`, raising `RejectedFileError` if it contains no gradable code."""
    content = file.read(MAX_NOTEBOOK_MB * MB + 1)
    validate_notebook_size(len(content))
    is_truncated = False
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError) as error:
        if isinstance(error, UnicodeDecodeError) and error.end < len(error.object):
            message = "It is not a notebook saved as UTF-8."
            raise RejectedFileError(Status.UNREADABLE, message) from None
        notebook = {"cells": _recover_cells(content.decode(errors="ignore"))}
        is_truncated = True
    metadata = _get_field(_get_field(notebook, "metadata", dict), "svmcourse", dict)
    validate_format_version(metadata.get("format", 1), NOTEBOOK_FORMAT, "The notebook")
    nbformat_version = _get_field(notebook, "nbformat", int) or NBFORMAT_VERSION
    validate_format_version(nbformat_version, NBFORMAT_VERSION, "The nbformat field")
    cells = _parse_code_cells(_get_field(notebook, "cells", list))
    assignment_name = _get_field(metadata, "assignment", str)
    return AnsweredNotebook(cells, assignment_name, metadata.get("tasks"), is_truncated)


def validate_notebook_size(byte_count: int) -> None:
    if byte_count > MAX_NOTEBOOK_MB * MB:
        message = f"It exceeds {MAX_NOTEBOOK_MB} MB. Clear its outputs and save again."
        raise RejectedFileError(Status.TOO_LARGE, message)


def _recover_cells(text: str) -> list[Any]:
    """Return the complete cells that precede the first JSON syntax error in `text`."""
    cells = []
    decoder = json.JSONDecoder()
    delimiter = CELLS_START.search(text)
    with suppress(ValueError, RecursionError):
        while delimiter:
            cell, end = decoder.raw_decode(text, delimiter.end())
            cells.append(cell)
            delimiter = CELL_SEPARATOR.match(text, end)
    return cells


def _parse_code_cells(json_cells: list[Any]) -> list[CodeCell]:
    json_cells = [cell for cell in json_cells if _get_field(cell, "cell_type", str) == "code"]
    if not json_cells:
        message = "It is empty, truncated, or not a notebook with code cells."
        raise RejectedFileError(Status.UNREADABLE, message)
    cells = [_parse_code_cell(cell) for cell in json_cells[: MAX_CODE_CELLS + 1]]
    if len(cells) > MAX_CODE_CELLS or sum(len(cell.source) for cell in cells) > MAX_CODE_CHARACTERS:
        message = f"Its code exceeds {MAX_CODE_CELLS} cells or {MAX_CODE_CHARACTERS:,} characters."
        raise RejectedFileError(Status.TOO_LARGE, message)
    return cells


def _parse_code_cell(cell: dict[str, Any]) -> CodeCell:
    lines = _get_field(cell, "source", list) or [_get_field(cell, "source", str)]
    source = "".join(map(str, lines)).replace("\r\n", "\n").strip()
    metadata = _get_field(cell, "metadata", dict)
    nbgrader_metadata = _get_field(metadata, "nbgrader", dict)
    cell_id = (
        _get_field(nbgrader_metadata, "grade_id", str)
        or _get_field(cell, "id", str)
        or _get_field(metadata, "id", str)  # where Colab stores it
    )
    return CodeCell(source.encode(errors="replace").decode(), cell_id, nbgrader_metadata)


def _get_field(container: object, key: str, expected_type: type) -> Any:
    """Return `container[key]` if it exists and has `expected_type`, or else `expected_type()`."""
    value = container.get(key) if isinstance(container, dict) else None
    return value if isinstance(value, expected_type) else expected_type()
