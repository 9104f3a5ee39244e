"""Grading a class: reading the submissions, running each distinct program and writing reports."""

import secrets
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from pathlib import Path

import psutil
from joblib import cpu_count
from tqdm import tqdm

from .execution.gradebook import Gradebook, compute_run_key
from .execution.runner import Runner
from .execution.sandbox import Sandbox
from .limits import MB, Limits
from .notebooks.answered import AnsweredNotebook
from .notebooks.assignment import Assignment, load_assignments
from .notebooks.program import Step, build_program, get_solution_cells
from .reports.outputs import OutputPaths, write_reports
from .reports.rows import Row, build_rows
from .reports.scoring import Grade, compute_grade
from .submissions.attempts import Attempt, read_submissions

# The reference run also fills Numba's cache.
REFERENCE_TIMEOUT_SECONDS = 300


@dataclass(frozen=True)
class ClassResult:
    """`backup_directory` contains the previous reports, if this run replaced any."""

    rows: list[Row]
    seed: int
    backup_directory: Path | None


def grade_class(
    submissions_path: Path,
    source_path: Path,
    outputs: OutputPaths,
    limits: Limits,
    *,
    seed: int | None,
    job_count: int | None,
    use_sandbox: bool,
) -> ClassResult:
    """Grade every submission, reusing the runs that the gradebook in `outputs` already has."""
    gradebook = Gradebook(outputs.gradebook)
    sandbox = None
    if use_sandbox:
        sandbox = Sandbox([submissions_path, source_path, *outputs.all_paths], limits)
        sandbox.check_availability()
    assignments = load_assignments(source_path)
    submissions = read_submissions(submissions_path, assignments, outputs.all_paths)
    if seed is None:
        # Learners check with seed 0; a random seed gives instances that none of them has seen.
        seed = 1 + secrets.randbelow(10**9) if gradebook.seed is None else gradebook.seed

    with tempfile.TemporaryDirectory() as numba_cache:
        runner = Runner(seed, limits, sandbox, numba_cache)
        runs = {
            compute_run_key(attempt.program.steps, runner): attempt
            for submission in submissions.values()
            for attempts in submission.attempts.values()
            for attempt in attempts
        }
        pending = {key: runs[key] for key in runs if gradebook.load_outcomes(key) is None}
        for name in sorted({attempt.assignment.name for attempt in pending.values()}):
            _validate_reference_solution(assignments[name], runner)
        gradebook.write_header(seed)
        pending_steps = {key: attempt.program.steps for key, attempt in pending.items()}
        job_count = job_count or _compute_default_job_count(limits)
        _run_programs(pending_steps, len(runs), runner, gradebook, job_count)

    def grade_attempt(attempt: Attempt) -> Grade:
        outcomes = gradebook.load_outcomes(compute_run_key(attempt.program.steps, runner)) or []
        return compute_grade(
            attempt.assignment, attempt.notebook, attempt.program, outcomes, limits
        )

    rows = build_rows(submissions, assignments, grade_attempt)
    return ClassResult(rows, seed, write_reports(rows, seed, outputs))


def _validate_reference_solution(assignment: Assignment, runner: Runner) -> None:
    """Raise unless the solutions pass, so that a broken check or sandbox fails no student."""
    tqdm.write(f"Running the solutions of {assignment.name} with seed {runner.seed}")
    timeout_seconds = max(runner.limits.timeout_seconds, REFERENCE_TIMEOUT_SECONDS)
    limits = replace(runner.limits, timeout_seconds=timeout_seconds)
    notebook = AnsweredNotebook(get_solution_cells(assignment))
    program = build_program(assignment, notebook.cells)
    outcomes = replace(runner, limits=limits, is_trusted=True).run_steps(program.steps)
    for task in compute_grade(assignment, notebook, program, outcomes, limits).tasks:
        if task.hints:
            raise ValueError(
                f"Nothing was graded: with seed {runner.seed}, the solution to '{task.title}' in "
                f"{assignment.name} fails. Fix it, or try another --seed. {' '.join(task.hints)}"
            )


def _run_programs(
    steps_by_key: Mapping[str, Sequence[Step]],
    total_count: int,
    runner: Runner,
    gradebook: Gradebook,
    job_count: int,
) -> None:
    """Run the programs in parallel. For the progress bar, `total_count` includes cached runs."""

    def run_program(key: str) -> None:
        gradebook.save_outcomes(key, runner.run_steps(steps_by_key[key]))

    cached_count = total_count - len(steps_by_key)
    pool = ThreadPoolExecutor(job_count)
    try:
        futures = as_completed([pool.submit(run_program, key) for key in steps_by_key])
        for future in tqdm(futures, "Grading", total_count, initial=cached_count, unit="notebook"):
            future.result()
    finally:
        runner.cancel_event.set()
        pool.shutdown(cancel_futures=True)


def _compute_default_job_count(limits: Limits) -> int:
    return max(1, min(cpu_count(), psutil.virtual_memory().available // (limits.memory_mb * MB)))
