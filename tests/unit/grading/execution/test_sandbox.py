"""The sandbox's file system."""

import site
import subprocess

from support.grading_helpers import requires_sandbox, write_files
from svmcourse.book.course import get_course_root
from svmcourse.grading.execution.sandbox import SANDBOX_ENVIRONMENT, SCRATCH_MOUNT, Sandbox
from svmcourse.grading.limits import Limits

pytestmark = requires_sandbox


def run_in_sandbox(*command, private_paths=()):
    command = Sandbox(private_paths, Limits()).wrap_command(list(map(str, command)))
    return subprocess.run(command, env=SANDBOX_ENVIRONMENT, capture_output=True, text=True)


def test_site_directory_is_read_only_and_its_private_files_are_masked(tmp_path, monkeypatch):
    names = ["public.py", "svmcourse/_course/exercises/source/set.ipynb", "sets/a", "class.zip"]
    write_files(tmp_path, {name: name.encode() for name in names})
    monkeypatch.setattr(site, "getsitepackages", lambda: [tmp_path])
    private_paths = [tmp_path / "sets", tmp_path / "class.zip"]
    paths = [tmp_path / name for name in names]
    assert run_in_sandbox("cat", *paths, private_paths=private_paths).stdout == "public.py"
    assert "Read-only file system" in run_in_sandbox("touch", tmp_path / "public.py").stderr


def test_checkout_exposes_only_the_package():
    names = run_in_sandbox("ls", "-A", get_course_root()).stdout.split()
    assert set(names) - {".venv"} == {"lib"}


def test_only_scratch_directories_are_writable():
    paths = ["/", "/dev", "/dev/shm", SCRATCH_MOUNT]
    writable_paths = [path for path in paths if run_in_sandbox("test", "-w", path).returncode == 0]
    assert writable_paths == ["/dev/shm", SCRATCH_MOUNT]
