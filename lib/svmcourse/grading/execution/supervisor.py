"""Monitoring the driver's process tree from outside the sandbox, and enforcing the limits."""

import json
import queue
import subprocess
import threading
import time
from contextlib import suppress
from typing import Any, Self

import psutil

from ..limits import MB, Limits
from ..status import Status

POLL_INTERVAL_SECONDS = 0.25
MAX_LINE_BYTES = MB
# A sleeping cell uses no CPU time, so it times out after this multiple in wall-clock time.
WALL_CLOCK_TIMEOUT_FACTOR = 5


class Supervisor:
    """Starts the driver. Exiting the context kills it and its descendants.

    Cells run one at a time, on request, so that a fault is attributed to the cell that caused it.
    `charged_seconds` is their total time, as counted against the timeout.
    """

    def __init__(
        self,
        command: list[str],
        job: dict[str, Any],
        cancel_event: threading.Event,
        environment: dict[str, str],
        working_directory: str,
    ) -> None:
        self.charged_seconds = 0.0
        self.last_error_line = ""
        self._cancel_event = cancel_event
        self._cpu_seconds = 0.0
        self._child_processes: set[psutil.Process] = set()
        self._reports: queue.Queue[dict[str, Any]] = queue.Queue()
        self._process = psutil.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            cwd=working_directory,
            start_new_session=True,  # otherwise Ctrl-C would reach it and be recorded as a crash
        )
        threading.Thread(target=self._read_reports, daemon=True).start()
        self._send_request(job)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: object) -> None:
        self._measure_usage()  # finds children started since the last poll
        for process in (self._process, *self._child_processes):
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()

    def run_next_cell(self, limits: Limits) -> dict[str, Any]:
        """Return the driver's report on the next cell, or a fault if the cell exceeds `limits`."""
        start_time = time.monotonic()
        initial_cpu_seconds = self._cpu_seconds
        initial_charged_seconds = self.charged_seconds
        self._send_request("next")
        while not self._cancel_event.is_set():
            report = None
            with suppress(queue.Empty):
                report = self._reports.get(timeout=POLL_INTERVAL_SECONDS)
            memory_bytes, process_count = self._measure_usage()
            cell_seconds = max(
                self._cpu_seconds - initial_cpu_seconds,
                (time.monotonic() - start_time) / WALL_CLOCK_TIMEOUT_FACTOR,
            )
            self.charged_seconds = initial_charged_seconds + cell_seconds
            if process_count > limits.process_count:
                return {"fault": Status.PROCESS_LIMIT}
            if memory_bytes > limits.memory_mb * MB:
                return {"fault": Status.MEMORY_LIMIT}
            if report:
                return report
            if cell_seconds > limits.timeout_seconds:
                return {"fault": Status.TIMEOUT}
        raise InterruptedError

    def _measure_usage(self) -> tuple[int, int]:
        """Update `_cpu_seconds`, and return the resident bytes and count of the live processes."""
        with suppress(psutil.Error):
            self._child_processes.update(self._process.children(recursive=True))
        cpu_seconds = 0.0
        resident_sizes = []
        for process in (self._process, *self._child_processes):
            try:
                times = process.cpu_times()
                cpu_seconds += times.user + times.system
                cpu_seconds += times.children_user + times.children_system
                resident_sizes.append(process.memory_info().rss)
            except psutil.Error:
                self._child_processes.discard(process)
        self._cpu_seconds = max(self._cpu_seconds, cpu_seconds)
        return sum(resident_sizes), len(resident_sizes)

    def _send_request(self, request: object) -> None:
        # `_read_reports` detects a dead driver.
        with suppress(OSError):
            self._process.stdin.write(f"{json.dumps(request)}\n".encode())
            self._process.stdin.flush()

    def _read_reports(self) -> None:
        with self._process.stdout as stdout:
            while line := stdout.readline(MAX_LINE_BYTES):
                if line.startswith((b'{"score"', b'{"fault"')):
                    self._reports.put(json.loads(line))
                elif error_line := line.decode(errors="replace").strip():
                    self.last_error_line = error_line
        self._reports.put({"fault": Status.CRASHED})
