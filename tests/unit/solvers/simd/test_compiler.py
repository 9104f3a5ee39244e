"""The machine-code cache, exercised in subprocesses on a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import svmcourse

pytestmark = pytest.mark.slow

# dot_row is defined in linear/rows.py, and compiled into this function of small_linear.py.
SCRIPT = """
import numpy as np
from svmcourse.solvers.small_linear import _compute_weights_and_scores as function
X, scores = np.array([[3.0]]), np.zeros((1, 1))
function(X, X, np.zeros((1, 1), int), np.ones((1, 1)), np.zeros((1, 1)), scores)
print(scores.item(), "cached" if function.stats.cache_hits else "compiled")
"""


@pytest.fixture
def package(tmp_path):
    """A copy of the package whose cache is populated."""
    ignored = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(
        Path(svmcourse.__file__).parent, tmp_path / "svmcourse", ignore=ignored
    )
    assert run_script(package) == "9.0 compiled"
    return package


def run_script(package):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(package.parent / "cache")}
    command = [sys.executable, "-c", SCRIPT]
    return subprocess.check_output(command, cwd=package.parent, env=environment, text=True).strip()


def find_cache_files(package, pattern):
    paths = list((package.parent / "cache").rglob(pattern))
    assert paths
    return paths


def test_an_edited_callee_recompiles_its_callers(package):
    assert run_script(package) == "9.0 cached"
    old_data = {path: path.read_bytes() for path in find_cache_files(package, "*.nbc")}
    callee = package / "solvers/linear/rows.py"
    source = callee.read_text(encoding="utf-8")
    callee.write_text(source.replace("total += row[j]", "total -= row[j]"), encoding="utf-8")
    assert run_script(package) == "-9.0 compiled"

    # A process that dies after writing the new index leaves the old machine code behind it.
    for path, data in old_data.items():
        path.write_bytes(data)
    assert run_script(package) == "-9.0 compiled"


def test_a_damaged_cache_file_is_replaced(package):
    for pattern, length in ("*.nbi", 0), ("*.nbc", 100):
        for path in find_cache_files(package, pattern):
            os.truncate(path, length)
        assert run_script(package) == "9.0 compiled"
    assert run_script(package) == "9.0 cached"
