"""The vector width that this processor does not select is tested in a subprocess."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from svmcourse.solvers.simd.target import LANES

pytestmark = pytest.mark.slow


def run_python(lanes, *arguments, **variables):
    environment = os.environ | {"SVMCOURSE_SIMD_LANES": str(lanes)} | variables
    command = [sys.executable, *arguments]
    result = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    return result.returncode, result.stdout + result.stderr


def test_the_kernel_tests_pass_at_the_other_vector_width(tmp_path):
    lanes = 8 if LANES == 32 else 32
    script = "from svmcourse.solvers.simd.target import LANES; print(LANES)"
    assert run_python(lanes, "-c", script) == (0, f"{lanes}\n")
    solver_tests = Path(__file__).parents[1]
    targets = solver_tests / "kernel", solver_tests / "test_small_linear.py"
    options = "-q", "-m", "not slow", "-p", "no:cacheprovider"
    status, output = run_python(
        lanes, "-m", "pytest", *options, *targets, NUMBA_CACHE_DIR=str(tmp_path)
    )
    assert status == 0, output


def test_an_unsupported_vector_width_is_rejected():
    _, output = run_python(5, "-c", "import svmcourse.solvers.simd.target")
    assert "SVMCOURSE_SIMD_LANES must be 8 or 32, but got '5'" in output
