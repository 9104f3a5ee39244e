"""A bubblewrap sandbox that exposes only Python, its packages and an empty scratch directory."""

import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...book.course import PACKAGE_DIRECTORY, get_course_root
from ..limits import MB, Limits

SCRATCH_MOUNT = "/scratch"
ISOLATION_OPTIONS = (
    "--unshare-all --unshare-user --disable-userns --cap-drop ALL --uid 65534 --gid 65534 "
    "--hostname sandbox --new-session --die-with-parent --as-pid-1 --proc /proc --dev /dev"
)
SANDBOX_ENVIRONMENT = {
    "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
    "PYTHONPATH": str(PACKAGE_DIRECTORY.parent),
    "HOME": SCRATCH_MOUNT,
    "TMPDIR": SCRATCH_MOUNT,
    "LANG": "C.UTF-8",
}


class Sandbox:
    """Masks `private_paths` even where they are inside Python's own directories."""

    def __init__(self, private_paths: Iterable[Path], limits: Limits) -> None:
        self._limits = limits
        self._executable = shutil.which("bwrap") or ""
        self._mount_options = _build_mount_options([*private_paths, get_course_root()])

    @property
    def rlimits(self) -> dict[str, int]:
        """Limits that Linux enforces immediately, whereas the supervisor only polls."""
        return {
            "RLIMIT_DATA": self._limits.memory_mb * MB,
            "RLIMIT_FSIZE": self._limits.disk_mb * MB,
            "RLIMIT_NPROC": 16 * self._limits.process_count,  # includes threads
            "RLIMIT_NOFILE": 256,
            "RLIMIT_CORE": 0,
        }

    def check_availability(self) -> None:
        """Raise `OSError` unless Python can start inside the sandbox."""
        cause = "bubblewrap (bwrap), which requires Linux, is not installed"
        if self._executable:
            command = self.wrap_command([sys.executable, "-c", "import ipykernel"])
            probe = subprocess.run(command, env=SANDBOX_ENVIRONMENT, capture_output=True, text=True)
            if probe.returncode == 0:
                return
            cause = f"bubblewrap (0.8 or later is required) failed with: {probe.stderr.strip()}"
        raise OSError(
            f"There is no sandbox for the submitted code: {cause}. "
            "Pass --no-sandbox only if you trust every submission with your files and network."
        )

    def wrap_command(self, command: list[str], extra_mounts: Iterable[str] = ()) -> list[str]:
        """Return the bubblewrap command line that runs `command` in the sandbox."""
        tmpfs_options = ["--size", str(self._limits.disk_mb * MB), "--tmpfs"]
        return [
            self._executable,
            *ISOLATION_OPTIONS.split(),
            *(*tmpfs_options, SCRATCH_MOUNT, *tmpfs_options, "/dev/shm", "--chdir", SCRATCH_MOUNT),
            *self._mount_options,
            *extra_mounts,
            *("--remount-ro", "/dev", "--remount-ro", "/", "--"),
            *command,
        ]


def get_site_directories() -> list[Path]:
    user_directories = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [Path(directory) for directory in (*site.getsitepackages(), *user_directories)]


def _build_mount_options(private_paths: list[Path]) -> list[str]:
    exposed_paths = _list_exposed_paths()
    options = [option for path in exposed_paths for option in ("--ro-bind", str(path), str(path))]
    for link in _follow_symlinks(Path(sys.executable)):
        if not any(link.is_relative_to(path) for path in exposed_paths):
            options += ["--symlink", str(link.resolve()), str(link)]
    # Every installed wheel of the course contains the solutions, not only the running one.
    bundled_courses = [
        course_root
        for path in exposed_paths
        for pattern in ("svmcourse/_course", "python*/*-packages/svmcourse/_course")
        for course_root in path.glob(pattern)
    ]
    masked_paths = _map_into_sandbox([*private_paths, *bundled_courses], exposed_paths)
    for path in _remove_nested_paths(masked_paths):
        if path.is_dir():
            options += ["--tmpfs", str(path), "--remount-ro", str(path)]
        else:
            options += ["--ro-bind", "/dev/null", str(path)]
    return options


def _list_exposed_paths() -> list[Path]:
    # Never a whole prefix: a virtual environment's root may contain the instructor's files.
    prefixes = ["/", "/usr", sys.base_prefix, str(Path(sys.base_prefix).resolve()), sys.prefix]
    paths = [Path(prefix, name) for prefix in prefixes for name in ("bin", "lib", "lib64")]
    paths += [Path(sys.prefix, "pyvenv.cfg"), Path("/etc/ld.so.cache"), Path("/etc/alternatives")]
    paths += [*get_site_directories(), PACKAGE_DIRECTORY]
    return _remove_nested_paths(filter(Path.exists, paths))


def _map_into_sandbox(paths: list[Path], exposed_paths: list[Path]) -> Iterator[Path]:
    """Yield every sandbox path at which one of `paths` is visible; symlinks can create several."""
    for path in (path.resolve() for path in paths if path.exists()):
        for exposed_path in exposed_paths:
            if path.is_relative_to(exposed_path.resolve()):
                yield exposed_path / path.relative_to(exposed_path.resolve())


def _remove_nested_paths(paths: Iterable[Path]) -> list[Path]:
    unique_paths = set(paths)
    return sorted(path for path in unique_paths if unique_paths.isdisjoint(path.parents))


def _follow_symlinks(path: Path) -> Iterator[Path]:
    """Yield each symlink in the chain that starts at `path`."""
    while path.is_symlink():
        yield path
        path = path.parent / path.readlink()
