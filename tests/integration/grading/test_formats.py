"""Files saved by any release open in this one. Nothing under ``frozen`` may be edited."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from support.grading_helpers import (
    PRACTICE_PATH,
    build_solved_notebook,
    grade_submissions,
    read_files,
    read_table,
    run_command,
    write_files,
)
from svmcourse.grading.execution.gradebook import Gradebook
from svmcourse.grading.formats import GRADEBOOK_FORMAT, NOTEBOOK_FORMAT

RELEASE_DIRECTORIES = sorted((Path(__file__).parents[1] / "frozen" / "gradebooks").iterdir())


@pytest.fixture(params=RELEASE_DIRECTORIES, ids=lambda path: path.name)
def release_directory(request):
    return request.param


def read_json(path):
    return json.loads(path.read_bytes())


def test_every_format_has_a_frozen_example():
    notebook_formats = set()
    gradebook_formats = set()
    for directory in RELEASE_DIRECTORIES:
        notebook = read_json(directory / "class/student-01/practice.ipynb.json")
        notebook_formats.add(notebook["metadata"]["svmcourse"]["format"])
        gradebook_formats.add(read_json(directory / "grades-gradebook/gradebook.json")["format"])
    assert notebook_formats == set(range(1, NOTEBOOK_FORMAT + 1))
    assert gradebook_formats == set(range(1, GRADEBOOK_FORMAT + 1))


def test_every_stored_outcome_is_loaded(release_directory):
    gradebook = Gradebook(release_directory / "grades-gradebook")
    run_paths = list(release_directory.glob("*/runs/*.json"))
    assert run_paths
    for path in run_paths:
        outcomes = gradebook.load_outcomes(path.stem)
        for outcome, record in zip(outcomes, read_json(path), strict=True):
            assert asdict(outcome).items() >= record.items()


def test_frozen_class_gets_the_same_table(release_directory, tmp_path):
    directory = shutil.copytree(release_directory, tmp_path / "copy")
    source = (directory / "source.ipynb.json").rename(directory / "practice.ipynb")
    table_path = directory / "grades.csv"
    old_rows = read_table(table_path)
    old_runs = read_files(directory / "grades-gradebook/runs")
    new_rows = grade_submissions(directory / "class", table_path, "--no-sandbox", source=source)
    for old_row, new_row in zip(old_rows, new_rows.values(), strict=True):
        assert list(new_row)[: len(old_row)] == list(old_row)
        del old_row["detail"]
        assert new_row.items() >= old_row.items()
    assert read_files(directory / "grades-gradebook/runs").items() >= old_runs.items()


@pytest.mark.parametrize(
    ("source_format", "gradebook_format"),
    [(NOTEBOOK_FORMAT + 1, GRADEBOOK_FORMAT), (NOTEBOOK_FORMAT, GRADEBOOK_FORMAT + 1)],
    ids=["source", "gradebook"],
)
def test_newer_format_is_rejected_and_preserved(tmp_path, capsys, source_format, gradebook_format):
    source = read_json(PRACTICE_PATH)
    source["metadata"]["svmcourse"]["format"] = source_format
    contents = {
        "practice.ipynb": source,
        "grades-gradebook/gradebook.json": {"format": gradebook_format, "seed": 1},
        "class/s1.ipynb": build_solved_notebook(),
    }
    original_files = read_files(write_files(tmp_path, contents))
    options = ["--out", tmp_path / "grades.csv", "--source", tmp_path, "--no-sandbox"]
    assert run_command("grade", tmp_path / "class", *options) == 2
    assert "Upgrade svmcourse" in capsys.readouterr().err
    assert read_files(tmp_path) == original_files
