"""The time of the first fit in a process, with an empty and a populated machine-code cache."""

import os
import subprocess
import sys
import tempfile

SCRIPT = """
import sys, time
from svmcourse import SVM, datasets
X, y = datasets.cancer()
for _ in range(2):
    start = time.perf_counter()
    SVM(kernel=sys.argv[1]).fit(X, y).predict(X)
    print(time.perf_counter() - start)
"""


def format_table() -> str:
    """Time a fit and a prediction on the breast-cancer data, starting from an empty cache."""
    lines = ["| Kernel | First ever (s) | First in a later process (s) | Afterwards (s) |"]
    lines.append("|---|--:|--:|--:|")
    for kernel in "linear", "rbf":
        with tempfile.TemporaryDirectory() as cache_directory:
            cold, _ = _time_fits(kernel, cache_directory)
            loaded, warm = _time_fits(kernel, cache_directory)
        lines.append(f"| {kernel} | {cold:.1f} | {loaded:.2f} | {warm:.3f} |")
    return "\n".join(lines)


def _time_fits(kernel: str, cache_directory: str) -> list[float]:
    command = [sys.executable, "-c", SCRIPT, kernel]
    environment = os.environ | {"NUMBA_CACHE_DIR": cache_directory}
    return [*map(float, subprocess.check_output(command, env=environment).split())]
