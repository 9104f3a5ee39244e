"""Properties of every graded set. The answers run in this process, without a kernel.

`SVMCOURSE_TEST_SEEDS=50 pytest tests/unit/exercises -k solutions` tests the solutions on 50 seeds.
"""

import functools
import inspect
import os
import pickle

import nbformat
import numpy as np
import pytest
from nbgrader.utils import is_grade

from support.exercise_sets import ALL_SETS, COURSE_SETS, ROOT, load_set, parametrize_sets
from svmcourse.exercises import Hint, NotAnswered
from svmcourse.exercises.checking.seeding import SEED_VARIABLE
from svmcourse.grading.notebooks.release import build_learner_copy

SEED_COUNT = int(os.environ.get("SVMCOURSE_TEST_SEEDS", 2))
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, SEED_COUNT))]
GENERIC_HINTS = ("Your code raised", "The check could not use")
FORBIDDEN_CALL_HINT = "does the task for you"


@pytest.fixture(autouse=True)
def default_seed(monkeypatch):
    monkeypatch.delenv(SEED_VARIABLE, raising=False)


@functools.cache
def build_namespaces(name, version):
    """Run the cells of `version` in order, and return the namespace at each check cell's ID."""
    namespace = {"__name__": "__main__"}
    namespaces = {}
    for cell in getattr(load_set(name), version).cells:
        if is_grade(cell):
            namespaces[cell.id] = dict(namespace)
        elif cell.cell_type == "code":
            exec(cell.source, namespace)
    return namespaces


def run_check(name, task, version="solution", code="", overrides=None):
    """Run `code` and then the check of `task`. Return its `Hint`, or None if it passes."""
    namespace = build_namespaces(name, version)[task.check.id] | (overrides or {})
    exec(code, namespace)
    try:
        exec(task.check.source, namespace)
    except Hint as hint:
        return hint
    return None


def find_answer_functions(name):
    """Return (task, function name, function) for each solution function that a check receives."""
    answers = []
    for task in load_set(name).tasks:
        namespace = build_namespaces(name, "solution")[task.check.id]
        for function_name in compile(task.check.source, "check", "exec").co_names:
            value = namespace.get(function_name)
            if inspect.isfunction(value) and value.__module__ == "__main__":
                answers.append((task, function_name, value))
    assert answers
    return answers


@parametrize_sets(COURSE_SETS)
def test_learner_copy_is_current(name):
    actual = nbformat.read(ROOT / "exercises" / f"{name}.ipynb", as_version=4)
    expected = build_learner_copy(load_set(name))
    assert actual == expected, "Run `svmcourse release exercises/source --out exercises`."


@parametrize_sets(COURSE_SETS)
def test_source_has_five_distinct_tasks_and_no_outputs(name):
    tasks = load_set(name).tasks
    assert len({task.title for task in tasks}) == len(tasks) >= 5
    for task in tasks:
        assert "from svmcourse.exercises" in task.check.source, f"{task.name} imports no check"
    source = nbformat.read(COURSE_SETS[name], as_version=4)
    assert not any(cell.get("outputs") for cell in source.cells)


@parametrize_sets(ALL_SETS)
@pytest.mark.parametrize("seed", SEEDS)
def test_solutions_pass(name, seed, monkeypatch):
    monkeypatch.setenv(SEED_VARIABLE, str(seed))
    hints = {task.name: run_check(name, task) for task in load_set(name).tasks}
    assert {task: hint for task, hint in hints.items() if hint} == {}


@parametrize_sets(ALL_SETS)
def test_unanswered_copy_fails_every_check(name):
    passed = [task.name for task in load_set(name).tasks if not run_check(name, task, "release")]
    assert passed == []


@pytest.mark.slow
@parametrize_sets(ALL_SETS)
def test_wrong_answers_get_their_expected_hints(name):
    assignment = load_set(name)
    for task in assignment.tasks:
        wrong_answers = assignment.wrong_answers.get(task.answer_id, [])
        assert any("does the task" not in answer.hint for answer in wrong_answers), task.name
        for answer in wrong_answers:
            hint = run_check(name, task, code=answer.code)
            assert hint, f"{task.name} accepts\n{answer.code}"
            assert answer.hint and answer.hint in str(hint), f"{task.name}:\n{answer.code}"
            assert not isinstance(hint, NotAnswered) and not str(hint).startswith(GENERIC_HINTS)


def freeze_first_result(function):
    """Wrap `function` so that every call returns the result of the first call."""
    results = []

    def return_first_result(*args, **kwargs):
        if not results:
            results.append(function(*args, **kwargs))
        return results[0]

    return return_first_result


@pytest.mark.slow
@parametrize_sets(ALL_SETS)
def test_hard_coded_answers_fail(name):
    for task, function_name, function in find_answer_functions(name):
        hint = run_check(name, task, overrides={function_name: freeze_first_result(function)})
        assert hint, f"{function_name} may return a constant"


@parametrize_sets(ALL_SETS)
def test_forbidden_calls_are_rejected(name):
    wrong_answers = [
        answer for answers in load_set(name).wrong_answers.values() for answer in answers
    ]
    assert any(FORBIDDEN_CALL_HINT in answer.hint for answer in wrong_answers)
    forbidden_stub = eval("lambda: None", {"__name__": "sklearn.svm.stub"})

    def call_forbidden_stub(*args, **kwargs):
        return forbidden_stub()

    for task, function_name, _ in find_answer_functions(name):
        hint = run_check(name, task, overrides={function_name: call_forbidden_stub})
        assert FORBIDDEN_CALL_HINT in str(hint), f"{function_name} is not run through call()"


class ArgumentsCaptured(BaseException):
    """Aborts a check at its first call of the answer, and carries the pickled data arguments."""


def capture_arguments(*args, **kwargs):
    data = [
        repr(value) if isinstance(value, list) else value
        for value in (*args, *kwargs.values())
        if np.isscalar(value) or isinstance(value, list) or hasattr(value, "shape")
    ]
    raise ArgumentsCaptured(pickle.dumps(data))


@pytest.mark.slow
@parametrize_sets(ALL_SETS)
def test_seed_changes_the_instances(name, monkeypatch):
    def capture_first_instances(seed):
        monkeypatch.setenv(SEED_VARIABLE, str(seed))
        for task, function_name, _ in find_answer_functions(name):
            with pytest.raises(ArgumentsCaptured) as captured:
                run_check(name, task, overrides={function_name: capture_arguments})
            yield captured.value.args

    first, repeated, other = (list(capture_first_instances(seed)) for seed in (1, 1, 2))
    assert first == repeated
    assert first != other
