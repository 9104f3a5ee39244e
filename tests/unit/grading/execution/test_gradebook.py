"""Storing outcomes, and the keys that they are cached under."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from support.grading_helpers import write_files
from svmcourse.book.course import PACKAGE_DIRECTORY
from svmcourse.grading.execution.gradebook import Gradebook, compute_run_key
from svmcourse.grading.execution.runner import Outcome, Runner
from svmcourse.grading.execution.sandbox import Sandbox
from svmcourse.grading.limits import Limits
from svmcourse.grading.notebooks.program import Step

ANSWER = Step("answer", "x", "x = 1")
CHECK = Step("check", "check-x", "assert x", 1)
RUNNER = Runner(0, Limits())
PRINT_RUN_KEY = """
import site, sys
from svmcourse.grading.execution.gradebook import Runner, compute_run_key
from svmcourse.grading.limits import Limits
site.ENABLE_USER_SITE, site.USER_SITE = True, sys.argv[1]
print(compute_run_key([], Runner(0, Limits())))
"""


def test_seed_and_outcomes_are_reloaded(tmp_path):
    outcomes = [Outcome(score=2, printed="élève"), Outcome(fault="timeout")]
    gradebook = Gradebook(tmp_path)
    gradebook.write_header(7)
    gradebook.save_outcomes("key", outcomes)
    reopened = Gradebook(tmp_path)
    assert reopened.seed == 7
    assert reopened.load_outcomes("key") == outcomes


def test_missing_or_corrupt_run_is_a_cache_miss(tmp_path):
    gradebook = Gradebook(write_files(tmp_path, {"runs/empty.json": b""}))
    assert gradebook.load_outcomes("empty") is None
    assert gradebook.load_outcomes("missing") is None


@pytest.mark.parametrize("content", [b"", b"[]", b"{}"])
def test_corrupt_header_is_reported(tmp_path, content):
    with pytest.raises(ValueError, match="gradebook.json is corrupt"):
        Gradebook(write_files(tmp_path, {"gradebook.json": content}))


def test_run_key_depends_on_the_steps_seed_limits_and_sandbox():
    keys = [
        compute_run_key([ANSWER, CHECK], RUNNER),
        compute_run_key([replace(ANSWER, source="x = 2"), CHECK], RUNNER),
        compute_run_key([ANSWER, replace(CHECK, source="assert not x")], RUNNER),
        compute_run_key([ANSWER, replace(CHECK, points=2)], RUNNER),
        compute_run_key([ANSWER, CHECK], replace(RUNNER, seed=1)),
        compute_run_key([ANSWER, CHECK], replace(RUNNER, limits=Limits(timeout_seconds=60))),
        compute_run_key([ANSWER, CHECK], replace(RUNNER, sandbox=Sandbox([], Limits()))),
    ]
    assert len(set(keys)) == len(keys)
    assert compute_run_key([ANSWER, CHECK], replace(RUNNER, numba_cache="cache")) == keys[0]


@pytest.mark.slow
def test_run_key_depends_on_the_installed_software(tmp_path):
    shutil.copytree(PACKAGE_DIRECTORY, tmp_path / "svmcourse")

    def compute_key_in_subprocess():
        command = [sys.executable, "-c", PRINT_RUN_KEY, tmp_path]
        return subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(tmp_path)})

    original_key = compute_key_in_subprocess()
    assert compute_key_in_subprocess() == original_key
    write_files(tmp_path, {"svmcourse/exercises/new_set.py": b"TOLERANCE = 1"})
    edited_key = compute_key_in_subprocess()
    (tmp_path / "new_package-1.0.dist-info").mkdir()
    assert len({original_key, edited_key, compute_key_in_subprocess()}) == 3
