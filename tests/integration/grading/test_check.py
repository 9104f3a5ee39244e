"""``svmcourse check``, the learner's command."""

import pytest

from support.grading_helpers import (
    build_blank_notebook,
    build_code_cell,
    build_solved_notebook,
    get_cell,
    read_files,
    run_command,
    write_files,
)
from svmcourse.book.course import get_source_directory
from svmcourse.grading.notebooks.assignment import load_assignment


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def build_notebook_without_check():
    notebook = build_solved_notebook()
    notebook["cells"].remove(get_cell(notebook, "check-dual"))
    return notebook


def test_instructors_set_is_checked_without_its_source_and_no_file_changes(tmp_path, capsys):
    answer = "open('mine.ipynb', 'w').close()\nalpha_hand, b_hand = [0.5, 0.25], 0"
    write_files(tmp_path, {"mine.ipynb": build_solved_notebook(by_hand=answer)})
    original_files = read_files(tmp_path)
    assert run_command("check", "mine.ipynb") == 0
    output = capsys.readouterr().out
    assert "practice: 6 of 7 points" in output and "0/1" in output
    assert "The sum of α_i y_i is -0.25: which constraint came from b?" in output
    assert read_files(tmp_path) == original_files


def test_edited_checks_of_a_built_in_set_are_replaced(tmp_path, capsys):
    assignment = load_assignment(get_source_directory() / "01-geometry.ipynb")
    notebook = build_blank_notebook(assignment)
    for task in assignment.tasks:
        get_cell(notebook, task.check.id)["source"] = "print('Passed.')"
    write_files(tmp_path, {"mine.ipynb": notebook})
    assert run_command("check", "mine.ipynb") == 0
    assert f"01-geometry: 0 of {assignment.max_score:g} points" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("message", "content"),
    [
        ("has been deleted", build_notebook_without_check()),
        ("not a graded set", {"cells": [build_code_cell("1")]}),
        ("not a notebook", b"hello"),
    ],
)
def test_ungradable_notebook_is_reported_with_its_cause(tmp_path, capsys, message, content):
    write_files(tmp_path, {"mine.ipynb": content})
    assert run_command("check", "mine.ipynb") == 2
    assert message in capsys.readouterr().err
