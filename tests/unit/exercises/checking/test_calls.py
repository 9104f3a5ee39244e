"""`call` rejects forbidden routines and isolates the arguments from the learner's function."""

import inspect
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.svm import SVC

from svmcourse import RBF, certify, hard_margin_dual, soft_margin_dual
from svmcourse.exercises import Hint, call

X, y = np.array([[0.0, 0], [0, 2], [2, 0], [2, 2]]), np.array([-1, -1, 1, 1])
EXPECTED_W = pytest.approx([1, 0], abs=1e-6)


def solve_in_thread():
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(hard_margin_dual, X, y).result()


def solve_suppressing_errors():
    try:
        return hard_margin_dual(X, y)
    except Exception:
        return None


FORBIDDEN_CALLS = {
    "scikit-learn": lambda: SVC().fit(X, y),
    "eval": lambda: eval("hard_margin_dual(X, y)"),
    "thread": solve_in_thread,
    "unwrapped": lambda: inspect.unwrap(hard_margin_dual)(X, y),
    "class in forbid": lambda: RBF()(X, X),
    "function in forbid": lambda: certify(X, y, [1] * 4, 0),
    "suppressed error": solve_suppressing_errors,
}


@pytest.mark.parametrize("answer", FORBIDDEN_CALLS.values(), ids=FORBIDDEN_CALLS)
def test_forbidden_calls_are_detected(answer):
    with pytest.raises(Hint, match="does the task for you"):
        call(answer, forbid=[RBF, certify])


def test_allow_exempts_only_the_listed_function():
    assert call(lambda: hard_margin_dual(X, y), allow=[hard_margin_dual]).w == EXPECTED_W
    with pytest.raises(Hint, match="soft_margin_dual"):
        call(lambda: soft_margin_dual(X, y, 1), allow=[hard_margin_dual])


def test_callback_argument_may_use_other_threads():
    assert call(lambda solve: solve(), solve_in_thread).w == EXPECTED_W


def test_thread_started_during_a_call_is_unrestricted_afterwards():
    with ThreadPoolExecutor(1) as pool:
        call(lambda: pool.submit(int).result())
        assert pool.submit(hard_margin_dual, X, y).result().w == EXPECTED_W


def test_answer_cannot_mutate_its_arguments():
    array = np.ones(3)
    call(lambda argument: argument.fill(0), array)
    assert array.all()
