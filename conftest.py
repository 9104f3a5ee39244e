"""Settings shared by the tests, the doctests and the notebooks that nbval runs."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent

# Notebooks under tests/ are input for the grader, and many are deliberately invalid.
collect_ignore_glob = ["tests/*.ipynb"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Run tests that share state in one process: a notebook's cells, or users of `built_book`."""
    for item in items:
        if item.path.suffix == ".ipynb":
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}-{item.path.stem}"))
        elif "built_book" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.xdist_group("book"))


@pytest.fixture(scope="session")
def built_book(tmp_path_factory):
    """The book's HTML directory: $SVMCOURSE_BOOK if it is set, otherwise a fresh build."""
    if "SVMCOURSE_BOOK" in os.environ:
        return Path(os.environ["SVMCOURSE_BOOK"]).resolve()
    output_directory = tmp_path_factory.mktemp("book")
    command = Path(sys.executable).with_name("jupyter-book")
    subprocess.run([command, "build", ROOT, "-W", "--path-output", output_directory], check=True)
    return output_directory / "_build" / "html"
