"""A script that runs cells through nbgrader in a new kernel and reports each outcome.

It is the sandbox's first process. The first line of stdin is the job, as JSON. For each further
line, it runs one cell and writes one line of JSON. It does not import svmcourse, whose solvers
take a second to load.
"""

import ctypes
import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any, NoReturn

# Makes this optional dependency of jsonschema 4 unimportable. Compiling its IRI grammar, which
# notebook validation does not use, would more than double this script's start-up time.
sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]

import nbformat  # noqa: E402
import psutil  # noqa: E402
from jupyter_client.kernelspec import KernelSpecManager  # noqa: E402
from jupyter_client.manager import AsyncKernelManager  # noqa: E402
from nbclient.exceptions import DeadKernelError  # noqa: E402
from nbgrader.preprocessors import Execute  # noqa: E402
from nbgrader.utils import determine_grade  # noqa: E402

MAX_REPORTED_CHARACTERS = 2000
PR_SET_DUMPABLE = 4

cell_requests = threading.Semaphore(0)


class ReportingExecutor(Execute):
    """Runs each cell on request, and counts its output against `max_output_size`."""

    max_output_size = 0
    output_size = 0

    def setup_kernel(self, **options: Any) -> Any:
        return super().setup_kernel(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)

    def process_message(self, message: Any, cell: Any, index: int) -> Any:
        self.output_size += len(str(message["content"]))
        if self.output_size > self.max_output_size:
            report_fault("output_limit")
        return super().process_message(message, cell, index)

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        cell_requests.acquire()
        self.output_size = 0
        try:
            super().preprocess_cell(cell, resources, index)
        except DeadKernelError:
            report_fault("crashed")
        send_report(build_report(cell))
        return cell, resources


def build_report(cell: Any) -> dict[str, Any]:
    """Return the fields of the executed cell's `Outcome`."""
    errors = [output for output in cell.outputs if output.output_type == "error"]
    printed = "".join(output.text for output in cell.outputs if output.output_type == "stream")
    error_name = errors[-1].ename[:100] if errors else ""
    return {
        "score": compute_score(cell),
        "printed": printed[:MAX_REPORTED_CHARACTERS],
        # An unclosed bracket raises a private subclass; learners know the public name.
        "error": "SyntaxError" if error_name == "_IncompleteInputError" else error_name,
        "message": errors[-1].evalue[:MAX_REPORTED_CHARACTERS] if errors else "",
    }


def compute_score(cell: Any) -> float:
    """Require the completion token, since nbgrader passes any cell that has no output."""
    token_data = {"text/plain": cell.metadata.completion_token}
    if not any(output.get("data") == token_data for output in cell.outputs):
        return 0
    # nbgrader would fail a cell for a warning on stderr.
    cell.outputs = [output for output in cell.outputs if output.output_type != "stream"]
    return determine_grade(cell)[0]


def send_report(report: dict[str, Any]) -> None:
    print(json.dumps(report), flush=True)


def report_fault(fault: str) -> NoReturn:
    """Report `fault` and block until the supervisor kills this process."""
    send_report({"fault": fault})
    while True:
        threading.Event().wait()


def read_requests() -> None:
    """Allow one cell per line of stdin. At EOF the supervisor is dead, so kill the process tree."""
    for _ in sys.stdin:
        cell_requests.release()
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    os._exit(1)


def restrict_process(rlimits: dict[str, int]) -> None:
    import resource  # unavailable on Windows

    for name, value in rlimits.items():
        resource_id = getattr(resource, name)
        _, hard_limit = resource.getrlimit(resource_id)
        limit = value if hard_limit == resource.RLIM_INFINITY else min(value, hard_limit)
        resource.setrlimit(resource_id, (limit, limit))
    # The Jupyter kernel must not access this process's memory or stdout through /proc.
    ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)


def main() -> None:
    job = json.loads(sys.stdin.readline())
    threading.Thread(target=read_requests, daemon=True).start()
    if job["rlimits"]:
        restrict_process(job["rlimits"])
    if job["numba_cache_to_copy"]:
        # Numba ignores a read-only cache.
        shutil.copytree(job["numba_cache_to_copy"], os.environ["NUMBA_CACHE_DIR"])
    cells = [nbformat.v4.new_code_cell(**nbformat.from_dict(cell)) for cell in job["cells"]]
    # The supervisor enforces the timeouts.
    executor = ReportingExecutor(timeout=None, iopub_timeout=3600, startup_timeout=3600)
    executor.max_output_size = job["max_output_size"]
    # With no kernel directories, "python3" resolves to this interpreter.
    kernel_manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    executor.preprocess(nbformat.v4.new_notebook(cells=cells), {}, km=kernel_manager)
    threading.Event().wait()


if __name__ == "__main__":
    main()
