"""Running a program. After a cell exceeds a limit, the rest run without it in a new kernel."""

import os
import re
import secrets
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..limits import MB, Limits
from ..notebooks.program import Step
from ..status import Status
from .sandbox import SANDBOX_ENVIRONMENT, SCRATCH_MOUNT, Sandbox
from .supervisor import Supervisor

# -P keeps the script's directory off sys.path, where its siblings could shadow other modules.
DRIVER_COMMAND = [sys.executable, "-P", str(Path(__file__).resolve().with_name("driver.py"))]
GUARD_EXPRESSION = f"__import__('importlib').import_module('{__package__}.guard')"
NUMBA_CACHE_MOUNT = "/numba-cache"
STARTUP_TIMEOUT_SECONDS = 120
MAX_FAULTS = 12
KERNEL_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "LOKY_MAX_CPU_COUNT": "1",
    "PIP_NO_INDEX": "1",
    "PYTHONHASHSEED": "0",
}
DISK_FULL_MESSAGE = re.compile("No space left on device|File too large")


@dataclass(frozen=True)
class Outcome:
    """The result of one step. The field names are the keys stored in gradebooks.

    `error` and `message` are an exception's class name and text. `fault` is the `Status` of a
    crash or an exceeded limit.
    """

    score: float = 0
    printed: str = ""
    error: str = ""
    message: str = ""
    fault: str = ""


@dataclass(frozen=True)
class Runner:
    """Runs programs with one seed and one set of limits.

    Each run starts with a copy of the directory `numba_cache`. If `is_trusted`, the run writes
    to that directory instead, so that the solutions compile once for a whole class.
    """

    seed: int
    limits: Limits
    sandbox: Sandbox | None = None
    numba_cache: str | None = None
    is_trusted: bool = False
    cancel_event: threading.Event = field(default_factory=threading.Event)

    def run_steps(self, steps: Sequence[Step]) -> list[Outcome]:
        """Return one outcome per step, or raise `InterruptedError` once `cancel_event` is set."""
        outcomes: dict[int, Outcome] = {}
        faults_by_source: dict[str, Outcome] = {}
        remaining_seconds = self.limits.notebook_timeout_seconds
        while (
            remaining_seconds > 0
            and len(faults_by_source) < MAX_FAULTS
            and (indices := _select_pending_indices(steps, outcomes, faults_by_source))
        ):
            with self._start_driver([steps[index] for index in indices]) as supervisor:
                for index in indices:
                    outcome = outcomes[index] = _parse_report(supervisor.run_next_cell(self.limits))
                    if outcome.fault:
                        faults_by_source[steps[index].source] = outcome
                    if outcome.fault or supervisor.charged_seconds > remaining_seconds:
                        break
                remaining_seconds -= supervisor.charged_seconds
        not_run = Outcome(fault=Status.TIMEOUT, message="The run ended before this task.")
        return [
            outcomes.get(index, faults_by_source.get(step.source, not_run))
            for index, step in enumerate(steps)
        ]

    @contextmanager
    def _start_driver(self, steps: list[Step]) -> Iterator[Supervisor]:
        """Start a driver for `steps`, and install the guard in its kernel."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as working_directory:
            # Paths as the driver sees them.
            scratch_directory = SCRATCH_MOUNT if self.sandbox else working_directory
            shared_cache = self.numba_cache and (
                NUMBA_CACHE_MOUNT if self.sandbox else self.numba_cache
            )
            job = {
                "cells": self._build_cells(steps),
                "rlimits": self.sandbox and self.sandbox.rlimits,
                "numba_cache_to_copy": None if self.is_trusted else shared_cache,
                "max_output_size": self.limits.output_mb * MB,
            }
            environment = self._build_environment(scratch_directory, shared_cache)
            with Supervisor(
                self._build_command(), job, self.cancel_event, environment, working_directory
            ) as supervisor:
                startup_limits = replace(self.limits, timeout_seconds=STARTUP_TIMEOUT_SECONDS)
                startup = _parse_report(supervisor.run_next_cell(startup_limits))
                if startup.fault or startup.error:
                    cause = startup.message or f"{startup.fault} {supervisor.last_error_line}"
                    raise OSError(f"The notebook's kernel failed to start: {cause.strip()}")
                supervisor.charged_seconds = 0
                yield supervisor

    def _build_command(self) -> list[str]:
        if not self.sandbox:
            return DRIVER_COMMAND
        bind_option = "--bind" if self.is_trusted else "--ro-bind"
        mounts = [bind_option, self.numba_cache, NUMBA_CACHE_MOUNT] if self.numba_cache else []
        return self.sandbox.wrap_command(DRIVER_COMMAND, mounts)

    def _build_environment(
        self, scratch_directory: str, shared_cache: str | None
    ) -> dict[str, str]:
        environment = (SANDBOX_ENVIRONMENT if self.sandbox else os.environ) | KERNEL_ENVIRONMENT
        environment["IPYTHONDIR"] = os.path.join(scratch_directory, ".ipython")
        if shared_cache:
            private_cache = os.path.join(scratch_directory, ".numba")
            environment["NUMBA_CACHE_DIR"] = shared_cache if self.is_trusted else private_cache
        return environment

    def _build_cells(self, steps: list[Step]) -> list[dict[str, Any]]:
        check_sources = "\n".join(step.source for step in steps if step.role == "check")
        check_modules = re.findall(r"from (svmcourse\.exercises\.\w+) import", check_sources)
        guard_step = Step("given", "", f"{GUARD_EXPRESSION}.install_guard({check_modules})")
        cells = []
        for step in [guard_step, *steps]:
            source = step.source
            token = secrets.token_hex()
            if step.role == "check":
                source = f"{GUARD_EXPRESSION}.run_check({source!r}, {self.seed}, {token!r})"
            nbgrader_metadata = {"grade": True, "points": step.points}
            metadata = {"nbgrader": nbgrader_metadata, "completion_token": token}
            cells.append({"source": source, "metadata": metadata})
        return cells


def _select_pending_indices(
    steps: Sequence[Step], outcomes: dict[int, Outcome], faults_by_source: dict[str, Outcome]
) -> list[int]:
    """Return the checks without an outcome, and the other steps before them without a fault."""
    check_indices = [
        index for index, step in enumerate(steps) if step.role == "check" and index not in outcomes
    ]
    return [
        index
        for index, step in enumerate(steps[: max(check_indices, default=-1) + 1])
        if index in check_indices or (step.role != "check" and step.source not in faults_by_source)
    ]


def _parse_report(report: dict[str, Any]) -> Outcome:
    """Convert memory and disk exceptions to faults, since later cells would lack the resource."""
    outcome = Outcome(**report)
    if outcome.error.endswith("MemoryError"):
        return Outcome(fault=Status.MEMORY_LIMIT)
    if DISK_FULL_MESSAGE.search(outcome.message):
        return Outcome(fault=Status.DISK_LIMIT)
    return outcome
