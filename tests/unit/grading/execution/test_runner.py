"""Running steps in a real kernel."""

import threading

import psutil
import pytest

from svmcourse.grading.execution.runner import Runner
from svmcourse.grading.limits import Limits
from svmcourse.grading.notebooks.program import Step

pytestmark = pytest.mark.slow


def test_runner_applies_the_seed_partial_credit_guard_and_wall_clock_timeout():
    steps = [
        Step("added", "", "import os, warnings\nos.environ['SVMCOURSE_SEED'] = '0'"),
        Step("check", "", "assert os.environ['SVMCOURSE_SEED'] == '7'\nwarnings.warn('hm')", 2),
        Step("check", "", "0.5", 2),
        Step("check", "", "import svmcourse\nsvmcourse.certify = None", 2),
        Step("check", "", "import time\ntime.sleep(600)", 2),
    ]
    outcomes = Runner(7, Limits(timeout_seconds=1)).run_steps(steps)[1:]
    actual = [(outcome.score, outcome.fault) for outcome in outcomes]
    assert actual == [(2, ""), (0.5, ""), (0, ""), (0, "timeout")]


def test_cancellation_raises_and_kills_the_kernel(tmp_path):
    runner = Runner(0, Limits())
    pid_path = tmp_path / "pid"
    pid_path.touch()
    kernels = []

    def cancel_after_startup():
        while not runner.cancel_event.wait(0.05):
            if pid_path.read_text().endswith("\n"):
                kernels.append(psutil.Process(int(pid_path.read_text())))
                runner.cancel_event.set()

    threading.Thread(target=cancel_after_startup, daemon=True).start()
    source = f"import os\nprint(os.getpid(), file=open({str(pid_path)!r}, 'w'), flush=True)"
    with pytest.raises(InterruptedError):
        runner.run_steps([Step("check", "", f"{source}\nwhile True: pass", 1)])
    (kernel,) = kernels
    exited, _ = psutil.wait_procs([kernel], timeout=5)
    assert exited or kernel.status() == psutil.STATUS_ZOMBIE
