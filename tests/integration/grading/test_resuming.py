"""What a repeated ``svmcourse grade`` reuses and reruns. Each answer logs its own execution."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest

from support.grading_helpers import (
    PRACTICE_PATH,
    build_solved_notebook,
    grade_submissions,
    read_files,
    run_command,
    write_files,
)
from svmcourse.grading.notebooks.assignment import load_assignment

SOURCE_CELLS = ["### ANSWER one\ndef one():\n    return 1", "### CHECK 1\nassert one() == 1"]
LOGGING_ANSWER = """
import os, pathlib, time
def one():
    with open({log_path!r}, "a") as log:
        print({student!r}, os.environ["SVMCOURSE_SEED"], file=log)
    while pathlib.Path({pause_path!r}).exists():
        time.sleep(0.05)
    return {result}
"""
# A process started in the background inherits an ignored SIGINT.
ENTRY_POINT = """
import signal
from svmcourse.commands.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
raise SystemExit(main())
"""
LOG_PATH = Path("executions.log")


@pytest.fixture(autouse=True)
def two_submissions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = [nbformat.v4.new_code_cell(source) for source in SOURCE_CELLS]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), "set.ipynb")
    LOG_PATH.touch()
    write_submission("s1")
    write_submission("s2")


def write_submission(student, result=1):
    """Write an answer that returns `result`, and blocks while ``<student>.pause`` exists."""
    answer = LOGGING_ANSWER.format(
        log_path=str(LOG_PATH.resolve()),
        pause_path=str(Path(f"{student}.pause").resolve()),
        student=student,
        result=result,
    )
    notebook = build_solved_notebook(load_assignment(Path("set.ipynb")), one=answer)
    write_files(Path("class"), {f"{student}/set.ipynb": notebook})


def grade_and_read_log(*options, table_path=Path("grades.csv")):
    """Return the rows by student, and a sorted "<student> <seed>" for each answer executed."""
    LOG_PATH.write_text("")
    rows = grade_submissions("class", table_path, "--no-sandbox", *options, source="set.ipynb")
    return rows, sorted(LOG_PATH.read_text().splitlines())


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot send SIGINT to one process.")
def test_interrupted_run_resumes_with_the_same_seed():
    Path("s2.pause").touch()
    options = ["--source", "set.ipynb", "--no-sandbox", "--jobs", "1"]
    with subprocess.Popen(
        [sys.executable, "-c", ENTRY_POINT, "grade", "class", *options]
    ) as process:
        # The cell timeout ends the process if s2 never starts or the signal is lost.
        while process.poll() is None and "s2" not in LOG_PATH.read_text():
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert not Path("grades.csv").exists()
    seed = LOG_PATH.read_text().split()[1]
    assert seed != "0"

    Path("s2.pause").unlink()
    rows, executions = grade_and_read_log()
    assert executions == [f"s2 {seed}"]
    assert [(row["score"], row["seed"]) for row in rows.values()] == [("1", seed)] * 2


def test_repeated_run_executes_nothing_and_ignores_its_own_output():
    table_path = Path("class/grades.csv")
    grade_and_read_log(table_path=table_path)
    original_files = read_files(Path("class"))
    rows, executions = grade_and_read_log(table_path=table_path)
    assert list(rows) == ["s1", "s2"]
    assert executions == []
    assert read_files(Path("class")) == original_files


def test_only_invalidated_runs_are_repeated():
    _, executions = grade_and_read_log("--seed", 5)
    assert executions == ["s1 5", "s2 5"]

    write_submission("s2", result=0)
    rows, executions = grade_and_read_log()
    assert executions == ["s2 5"]
    assert [row["score"] for row in rows.values()] == ["1", "0"]

    for path in Path("grades-gradebook/runs").iterdir():
        path.write_bytes(b"")
    assert grade_and_read_log() == (rows, ["s1 5", "s2 5"])

    _, executions = grade_and_read_log("--seed", 6)
    assert executions == ["s1 6", "s2 6"]


def test_failing_reference_solution_aborts_grading(tmp_path, capsys):
    source = PRACTICE_PATH.read_bytes().replace(b"b_hand = -1.5", b"b_hand = 0")
    write_files(tmp_path, {"practice.ipynb": source, "class/s3.ipynb": build_solved_notebook()})
    assert run_command("grade", "class", "--source", "practice.ipynb", "--no-sandbox") == 2
    assert "the solution to '2. Two points by hand'" in capsys.readouterr().err
    assert not list(tmp_path.glob("grades*"))
