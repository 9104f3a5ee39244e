"""A set answered under any release passes the current checks and its own saved check cells."""

from pathlib import Path

import pytest

from support.exercise_sets import COURSE_SETS, load_set
from svmcourse.grading.notebooks.answered import read_answered_notebook
from svmcourse.grading.notebooks.program import build_program

FROZEN_PATHS = sorted(Path(__file__).parent.glob("frozen/answered_sets/*/*.ipynb.json"))


def test_every_set_is_frozen():
    assert {path.name.removesuffix(".ipynb.json") for path in FROZEN_PATHS} == set(COURSE_SETS)


@pytest.mark.parametrize("path", FROZEN_PATHS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_frozen_notebook_passes_every_check(path, capsys):
    with path.open("rb") as file:
        answered = read_answered_notebook(file)
    assignment = load_set(answered.assignment_name)
    assert answered.task_names == [task.name for task in assignment.tasks]
    program = build_program(assignment, answered.cells)
    assert not (program.missing_answer_ids or program.duplicated_answer_ids or program.is_untouched)
    saved_sources = tuple(cell.source for cell in answered.cells)
    graded_sources = tuple(step.source for step in program.steps)
    for sources in {saved_sources, graded_sources}:
        namespace = {"__name__": "__main__"}
        for source in sources:
            exec(source, namespace)
        assert capsys.readouterr().out.splitlines().count("Passed.") == len(assignment.tasks)
