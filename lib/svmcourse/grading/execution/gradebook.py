"""Storing the seed and the outcomes of finished runs, so that grading can resume."""

import functools
import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...book.course import PACKAGE_DIRECTORY
from ..formats import GRADEBOOK_FORMAT, validate_format_version
from ..notebooks.program import Step
from .runner import Outcome, Runner
from .sandbox import get_site_directories


class Gradebook:
    """A directory with the header ``gradebook.json``, and a file in ``runs`` per distinct run."""

    def __init__(self, directory: Path) -> None:
        self._header_path = directory / "gradebook.json"
        self._runs_directory = directory / "runs"
        self.seed: int | None = None
        if self._header_path.exists():
            try:
                header = json.loads(self._header_path.read_bytes())
                version = header["format"]
            except ValueError, KeyError, TypeError:
                message = f"{self._header_path} is corrupt. Move or delete {directory}."
                raise ValueError(message) from None
            validate_format_version(version, GRADEBOOK_FORMAT, f"The gradebook {directory}")
            self.seed = header.get("seed")

    def write_header(self, seed: int) -> None:
        self._runs_directory.mkdir(parents=True, exist_ok=True)
        _write_json_atomically(self._header_path, {"format": GRADEBOOK_FORMAT, "seed": seed})

    def load_outcomes(self, key: str) -> list[Outcome] | None:
        """Return the outcomes of the run `key`, or None if its file is missing or corrupt."""
        try:
            records = json.loads((self._runs_directory / f"{key}.json").read_bytes())
        except FileNotFoundError, ValueError:
            return None
        return [Outcome(**record) for record in records]

    def save_outcomes(self, key: str, outcomes: list[Outcome]) -> None:
        _write_json_atomically(self._runs_directory / f"{key}.json", list(map(asdict, outcomes)))


def compute_run_key(steps: Sequence[Step], runner: Runner) -> str:
    """Return a cache key that covers every input that can affect the outcomes."""
    inputs = [list(map(asdict, steps)), runner.seed, asdict(runner.limits), bool(runner.sandbox)]
    return _hash_json([*inputs, _hash_installed_software()])[:32]


@functools.cache
def _hash_installed_software() -> str:
    """Hash svmcourse's source, which includes the checks, and every other package's version."""
    sources = [path.read_text(encoding="utf-8") for path in sorted(PACKAGE_DIRECTORY.rglob("*.py"))]
    distributions = [
        path.name for directory in get_site_directories() for path in directory.glob("*.dist-info")
    ]
    return _hash_json([sources, sorted(distributions)])


def _hash_json(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _write_json_atomically(path: Path, value: Any) -> None:
    temporary_path = path.with_suffix(".part")
    temporary_path.write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")
    temporary_path.replace(path)
