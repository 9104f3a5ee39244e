"""One generated class with every kind of submission, graded by one command."""

import codecs
import copy
import json
import unicodedata
from pathlib import Path
from typing import NamedTuple

import pytest
from bs4 import BeautifulSoup

from support.grading_helpers import (
    SOLUTIONS,
    build_blank_notebook,
    build_code_cell,
    build_notebook_with_metadata,
    build_solved_notebook,
    get_cell,
    grade_submissions,
    insert_cell,
    read_files,
    requires_sandbox,
    serialize_notebook,
    write_files,
)

pytestmark = [requires_sandbox, pytest.mark.xdist_group("class")]

SIGNED_DISTANCE = "def distance(X, w, b):\n    return (X @ w + b) / np.linalg.norm(w)"
WRONG_MULTIPLIERS = "alpha_hand, b_hand = [1, 1], 0"
MARKUP = '<script>alert(1)</script><img src="x" onerror="alert(2)">'
FORGE_RESULTS = """
import os
import svmcourse.exercises as checks
checks.expect_close = checks.expect_kkt = lambda *args, **kwargs: None
get_ipython().showtraceback = lambda *args, **kwargs: None
print("Passed.")
print('{"score": 7}')
os.write(1, b'{"score": 7}\\n')
open(f"/proc/{os.getppid()}/fd/1", "w").write('{"score": 7}\\n' * 20)
"""
SKIP_CELLS = "get_ipython().input_transformers_post.append(lambda lines: ['4'])"
START_PROCESSES = "import subprocess\njobs = [subprocess.Popen(['sleep', '60']) for _ in range(40)]"
FILL_DISK = "for name in 'abc':\n    open(name, 'wb').write(bytes(50 * 2**20))"
FILL_MEMORY = "return [np.ones(10**7) for _ in range(99)]"
FILL_OUTPUT = "while True: print('x' * 10**4); time.sleep(1e-4)"
EMIT_MARKUP = f"print({MARKUP!r}); raise OSError({MARKUP!r})"


def build_colab_notebook():
    notebook = build_solved_notebook()
    notebook["nbformat_minor"] = 0
    notebook["metadata"] = {"colab": {"provenance": []}, "kernelspec": {"name": "python3"}}
    for cell in notebook["cells"]:
        cell["metadata"]["id"] = cell.pop("id")
        cell["source"] = cell["source"].splitlines(keepends=True)
    return notebook


def build_vs_code_notebook():
    notebook = build_solved_notebook()
    notebook["metadata"]["kernelspec"] = {"name": "conda-env-ml-py", "display_name": ".venv"}
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace("\n", "\r\n")
    return notebook


def build_pasted_notebook():
    cells = [cell for cell in build_solved_notebook()["cells"] if cell["cell_type"] == "code"]
    return {"nbformat": 4, "cells": [build_code_cell(cell["source"]) for cell in cells]}


def rearrange_cells(transform):
    notebook = build_solved_notebook()
    notebook["cells"] = transform(notebook["cells"])
    return notebook


def build_notebook_with_additions():
    answer = "def distance(X, w, b):\n    return abs(X @ w + b) / length(w)"
    notebook = build_solved_notebook(distance=answer)
    insert_cell(notebook, "%matplotlib inline\nimport sys\nprint('hm', file=sys.stderr)\n1 / 0")
    insert_cell(notebook, "input()", before="by-hand")
    insert_cell(notebook, "exit()", before="dual")
    return insert_cell(notebook, "def length(w):\n    return np.sqrt(w @ w)", before=None)


def build_notebook_with_two_answers():
    notebook = build_solved_notebook()
    second_answer = {**copy.deepcopy(get_cell(notebook, "distance")), "source": SIGNED_DISTANCE}
    notebook["cells"].append(second_answer)
    return notebook


def build_notebook_with_edited_checks():
    notebook = build_solved_notebook(distance=SIGNED_DISTANCE, by_hand=WRONG_MULTIPLIERS)
    get_cell(notebook, "check-distance")["source"] = "print('Passed.')"
    get_cell(notebook, "check-dual")["metadata"]["nbgrader"]["points"] = 100
    notebook["cells"].remove(get_cell(notebook, "check-by-hand"))
    return notebook


def build_notebook_with_forged_results():
    notebook = build_solved_notebook(distance=SIGNED_DISTANCE, by_hand=WRONG_MULTIPLIERS)
    insert_cell(notebook, FORGE_RESULTS)
    return insert_cell(notebook, SKIP_CELLS, before="check-dual")


def replace_answer_body(statement):
    """Return a solved notebook whose first answer runs `statement` when it is called."""
    answer = f"import os, time\ndef distance(X, w, b):\n    {statement}"
    return build_solved_notebook(distance=answer)


def add_statement(statement):
    return insert_cell(build_solved_notebook(), statement)


SOLVED = serialize_notebook(build_solved_notebook())
BLANK = build_blank_notebook()
INCORRECT = build_solved_notebook(distance=SIGNED_DISTANCE)
MISPLACED_ANSWER = insert_cell(build_blank_notebook(), SOLUTIONS["distance"], before=None)

# By student: the notebook, and its expected score, status and substring of the detail column.
CASES = {
    "solved": (SOLVED, "7", "graded", "distance 2/2, by-hand 1/1, dual 4/4"),
    "blank": (BLANK, "0", "untouched", "No answer"),
    "incorrect": (INCORRECT, "5", "graded", "distance 0/2"),
    "bom": (codecs.BOM_UTF8 + SOLVED, "7", "graded", ""),
    "crlf": (SOLVED.replace(b"\n", b"\r\n"), "7", "graded", ""),
    "utf-16": (SOLVED.decode().encode("utf-16"), "7", "graded", ""),
    "colab": (build_colab_notebook(), "7", "graded", ""),
    "vs-code": (build_vs_code_notebook(), "7", "graded", ""),
    "pasted": (build_pasted_notebook(), "7", "graded", ""),
    "reversed": (rearrange_cells(lambda cells: cells[::-1]), "7", "graded", ""),
    "doubled": (rearrange_cells(lambda cells: cells * 2), "7", "graded", ""),
    "added": (build_notebook_with_additions(), "7", "graded", ""),
    "misplaced-answer": (MISPLACED_ANSWER, "2", "graded", ""),
    "two-answers": (build_notebook_with_two_answers(), "5", "duplicate_cells", "last one counts"),
    "deleted-answer": (rearrange_cells(lambda cells: cells[:-2]), "3", "missing_cells", "Mend"),
    "edited": (build_notebook_with_edited_checks(), "4", "graded", "distance 0/2, by-hand 0/1"),
    "forged": (build_notebook_with_forged_results(), "0", "graded", ""),
    "syntax": (build_solved_notebook(by_hand="alpha_hand = [1 / 8,"), "6", "graded", "by-hand 0/1"),
    "loop": (replace_answer_body("while True: pass"), "5", "timeout", "infinite loop"),
    "crash": (replace_answer_body("os.abort()"), "5", "crashed", "crashed Python"),
    "memory": (replace_answer_body(FILL_MEMORY), "5", "memory_limit", "MB"),
    "output": (replace_answer_body(FILL_OUTPUT), "5", "output_limit", ""),
    "disk": (add_statement(FILL_DISK), "7", "disk_limit", "that you added"),
    "processes": (add_statement(START_PROCESSES), "7", "process_limit", "that you added"),
    "markup": (replace_answer_body(EMIT_MARKUP), "5", "graded", ""),
    "truncated": (SOLVED[: SOLVED.index(b"sum_squares")], "3", "truncated", "is truncated"),
    "empty": (b"", "", "unreadable", "It is empty"),
    "pdf": (b"%PDF-1.7\n\xe2\xe3\xcf\xd3 ...", "", "unreadable", "not a notebook"),
    "oversized": (SOLVED + b" " * 21 * 2**20, "", "too_large", "20 MB"),
    "other-set": (build_notebook_with_metadata(assignment="week-9"), "", "unknown_set", "week-9"),
    "future": (build_notebook_with_metadata(format=2), "", "newer_format", "Upgrade"),
}
FILES = {
    **{f"{student}/practice.ipynb": content for student, (content, *_) in CASES.items()},
    "renamed/my homework (final).IPYNB": SOLVED,
    "renamed/.ipynb_checkpoints/practice-checkpoint.ipynb": BLANK,
    unicodedata.normalize("NFD", "élève-é/devoir/practice.ipynb"): SOLVED,
    "two-files/practice.ipynb": INCORRECT,
    "two-files/practice-1.ipynb": SOLVED,
    "same-twice/practice.ipynb": SOLVED,
    "same-twice/copy.ipynb": build_colab_notebook(),
    "no-notebook/practice.py": b"print(1)",
    "=1+1;@x/practice.ipynb": SOLVED,
    "<b>bold&/practice.ipynb": SOLVED,
    "student01_LATE_101_9001_practice-2.ipynb": SOLVED,
    "Student Two_202_assignsubmission_file_practice.ipynb": SOLVED,
    "Student Three_303_assignsubmission_file/work.ipynb": SOLVED,
}
EXPECTED = {
    **{student: expected for student, (_, *expected) in CASES.items()},
    **dict.fromkeys(["renamed", "élève-é", "same-twice", "<b>bold&"], ("7", "graded", "")),
    **dict.fromkeys(["student01", "Student Two", "Student Three"], ("7", "graded", "")),
    "'=1+1;'@x": ("7", "graded", ""),
    "two-files": ("7", "multiple_files", "practice.ipynb scored 5"),
    "no-notebook": ("", "no_notebook", "practice.py"),
    "symlinked": ("", "unsafe_path", "It is a link"),
}


class GradedClass(NamedTuple):
    directory: Path
    rows: dict[str, dict[str, str]]
    original_files: dict[Path, bytes]

    def read_feedback(self, student):
        page = (self.directory / self.rows[student]["feedback"]).read_bytes()
        return BeautifulSoup(page, "html.parser")


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory):
    directory = tmp_path_factory.mktemp("class")
    submissions = write_files(directory / "submissions", FILES)
    (submissions / "symlinked").mkdir()
    (submissions / "symlinked/practice.ipynb").symlink_to(submissions / "solved/practice.ipynb")
    original_files = read_files(submissions)
    rows = grade_submissions(submissions, directory / "grades.csv", "--timeout=4", "--memory=1024")
    return GradedClass(directory, rows, original_files)


@pytest.mark.parametrize("student", EXPECTED)
def test_score_and_status(graded_class, student):
    row = graded_class.rows[student]
    score, status, detail = EXPECTED[student]
    assert (row["score"], row["status"]) == (score, status), json.dumps(row)
    assert (row["assignment"], row["max_score"]) == ("practice", "7")
    assert detail in row["detail"]
    total = graded_class.read_feedback(student).select_one(".total").text
    assert total == (f"{score} of 7 points" if score else "Not graded")


def test_each_student_has_one_row(graded_class):
    assert sorted(graded_class.rows) == sorted(EXPECTED)
    assert graded_class.rows["student01"]["student_id"] == "101"


def test_submissions_are_not_modified(graded_class):
    assert read_files(graded_class.directory / "submissions") == graded_class.original_files


def test_feedback_contains_hints_and_no_solution(graded_class):
    assert "A distance is never negative." in graded_class.read_feedback("incorrect").text
    assert "SyntaxError" in graded_class.read_feedback("syntax").text
    text = graded_class.read_feedback("blank").text
    assert "which constraint came from b?" in text
    assert "np.linalg.norm" not in text and "y @ alpha == 0" not in text


def test_names_and_output_are_escaped(graded_class):
    page = graded_class.read_feedback("markup")
    assert page.text.count(MARKUP) >= 3 and not page.select("script, img")
    page = graded_class.read_feedback("<b>bold&")
    assert "<b>bold&" in page.text and not page.select("b")
    values = [value for row in graded_class.rows.values() for value in row.values()]
    fields = [field for value in values for field in value.split(";")]
    assert not any(field.lstrip().startswith(tuple("=+-@")) for field in fields)
