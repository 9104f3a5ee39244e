"""Time `svmcourse grade` on generated classes: `python benchmarks/grading.py --sizes 30 300`.

Every submission contains different code, so no run is cached. Each answer is correct with
probability 0.8, and otherwise one of the set's plausible wrong answers.
"""

import argparse
import csv
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from joblib import cpu_count

from svmcourse.book.course import get_source_directory
from svmcourse.grading.notebooks.assignment import Assignment, load_assignment
from svmcourse.grading.notebooks.release import build_learner_copy

ENTRY_POINT = "from svmcourse.commands.cli import main; raise SystemExit(main())"


def write_submissions(assignment: Assignment, student_count: int, output_directory: Path) -> None:
    rng = random.Random(0)
    output_directory.mkdir()
    for student_index in range(student_count):
        notebook = build_learner_copy(assignment)
        for cell, solution in zip(notebook.cells, assignment.solution.cells, strict=True):
            if wrong_answers := assignment.wrong_answers.get(cell.id):
                answer = solution.source if rng.random() < 0.8 else rng.choice(wrong_answers).code
                cell.source = f"{answer}\n# student {student_index}"
        nbformat.write(notebook, output_directory / f"student-{student_index:03}.ipynb")


def time_grading(assignment: Assignment, student_count: int) -> tuple[float, float]:
    """Return the wall-clock seconds of the whole command, and the mean score."""
    with tempfile.TemporaryDirectory() as directory:
        write_submissions(assignment, student_count, Path(directory, "class"))
        command = [sys.executable, "-c", ENTRY_POINT, "grade", "class", "--seed", "1"]
        start_time = time.perf_counter()
        subprocess.run(command, cwd=directory, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start_time
        table = Path(directory, "grades.csv").read_text("utf-8-sig")
    rows = list(csv.DictReader(table.splitlines()))
    statuses = [row["status"] for row in rows]
    if statuses != ["graded"] * student_count:
        raise SystemExit(f"Invalid timing: expected {student_count} graded rows, got {statuses}.")
    return seconds, sum(float(row["score"]) for row in rows) / student_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", default="07-soft-margin")
    parser.add_argument("--sizes", type=int, nargs="+", default=[30, 300])
    arguments = parser.parse_args()
    assignment = load_assignment(get_source_directory() / f"{arguments.set}.ipynb")
    print(f"{assignment.name} on {cpu_count()} cores\n")
    print("| Submissions | Seconds | Seconds each | Mean score |\n|---|---|---|---|")
    for student_count in arguments.sizes:
        seconds, mean_score = time_grading(assignment, student_count)
        timings = f"{seconds:.0f} | {seconds / student_count:.2f}"
        percentage = f"{mean_score / assignment.max_score:.0%}"
        print(f"| {student_count} | {timings} | {percentage} |", flush=True)


if __name__ == "__main__":
    main()
