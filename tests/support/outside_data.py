"""Published data sets whose licences keep them out of this repository."""

import os
from pathlib import Path

import pytest

DEFAULT_DATA_DIRECTORY = Path(__file__).resolve().parents[3] / "shared" / "data"


def find_outside_file(name):
    path = Path(os.environ.get("SVMCOURSE_DATA", DEFAULT_DATA_DIRECTORY)) / name
    if not path.exists():
        pytest.skip(f"{name} is not distributed; set SVMCOURSE_DATA to its directory")
    return path
