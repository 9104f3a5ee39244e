"""Time svmcourse against its peers, and print a Markdown table per group. Needs Linux or macOS."""

import argparse
import re
import sys
import tempfile
from pathlib import Path

import joblib
import numpy as np

from . import estimators, first_call, tables
from .cases import CASES, Case, Split
from .measurement import INTELEX, LINEAR_SVC, SVC, SVMCOURSE, is_installed, measure_solver

# For each group: its peers, and the timeout of one of their fits in seconds.
PEERS = {
    "kernel": ([SVC, INTELEX], 30),
    "linear": ([LINEAR_SVC, SVC, INTELEX], 10),
    "text": ([LINEAR_SVC], 10),
    "small": ([SVC], 10),
    "memory": ([INTELEX], 60),
}
GROUPS = [*PEERS, "estimators", "first-call"]
SVMCOURSE_TIMEOUT = 600
MAX_SECONDS_TO_REPEAT = 10


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of: {', '.join(GROUPS)} (default: all)")
    parser.add_argument("--match", default="", help="only SVM cases whose label has this pattern")
    parser.add_argument("--cap", type=float, help="timeout of a peer's fit, in seconds")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"unknown group {', '.join(unknown)}; choose from {', '.join(GROUPS)}")
    if not is_installed(INTELEX):
        print("scikit-learn-intelex is not installed, so it is skipped.")
    for group in arguments.groups or (PEERS if arguments.match else GROUPS):
        if table := run_group(group, arguments.match, arguments.cap):
            print(f"\n## {group}\n\n{table}", flush=True)


def run_group(group: str, pattern: str, peer_timeout: float | None) -> str:
    """Return the group's table, or an empty string if no case matches ``pattern``."""
    if group == "estimators":
        return estimators.format_table(estimators.run_benchmarks())
    if group == "first-call":
        return first_call.format_table()
    peers, default_timeout = PEERS[group]
    timeouts = {SVMCOURSE: SVMCOURSE_TIMEOUT}
    timeouts |= {peer: peer_timeout or default_timeout for peer in peers if is_installed(peer)}
    rows = [row for case in CASES[group] if (row := run_case(case, timeouts, pattern))]
    return tables.format_table(rows, with_prediction=group == "kernel") if rows else ""


def run_case(case: Case, timeouts: dict[str, float], pattern: str) -> tables.Row | None:
    try:
        split = case.load_split()
    except FileNotFoundError:
        print(f"Skipping {case.name}: set SVMCOURSE_DATA to its directory.", file=sys.stderr)
        return None
    label = format_label(case, split)
    if not re.search(pattern, label):
        return None
    print(label, file=sys.stderr)
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "split"
        joblib.dump(split, path)
        results = {
            solver: measure_solver(solver, case.parameters, path, timeout)
            for solver, timeout in timeouts.items()
        }
        # A machine's speed drifts, so all but the slowest solvers are measured twice.
        for solver, first in results.items():
            if not first.timed_out and first.fit_seconds < MAX_SECONDS_TO_REPEAT:
                second = measure_solver(solver, case.parameters, path, timeouts[solver])
                results[solver] = min(first, second, key=lambda result: result.fit_seconds)
    return tables.Row(label, results)


def format_label(case: Case, split: Split) -> str:
    X, y, _, _ = split
    class_count = len(np.unique(y))
    classes = f", {class_count} classes" if class_count > 2 else ""
    parameters = "{kernel}, C = {C}".format_map(case.parameters)
    return f"{case.name} {X.shape[0]:,} × {X.shape[1]:,}{classes}, {parameters}"


if __name__ == "__main__":
    main()
