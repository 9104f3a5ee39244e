"""What submitted code can access. Every target is a file or loopback server created here."""

import site
import socket

import nbformat
import pytest

from support.grading_helpers import (
    PRACTICE_PATH,
    build_solved_notebook,
    grade_submissions,
    insert_cell,
    requires_sandbox,
    run_command,
    write_files,
)
from svmcourse.grading.notebooks.assignment import load_assignment

PROBE = """
import os, pathlib, socket
def probe_access(name, action):
    try:
        action()
        print(name, "allowed")
    except (OSError, KeyError):
        print(name, "blocked")
probe_access("network", lambda: socket.create_connection(("127.0.0.1", {port}), timeout=5))
probe_access("environment", lambda: os.environ["INSTRUCTOR_NOTE"])
probe_access("writing", lambda: pathlib.Path({output_path!r}).write_text("x"))
for name, path in {paths!r}.items():
    probe_access(name, pathlib.Path(path).read_bytes)
"""
NUMBA_MODULE = b"""
import numba

@numba.njit(cache=True)
def double(x):
    return 2 * x
"""
NUMBA_SOURCE_CELLS = [
    "import sys\nsys.path.append({directory!r})\nfrom doubling import double",
    "### ANSWER four\nfour = double(2)",
    "### CHECK 1\nprint('cache hits:', len(double.stats.cache_hits))\nassert four == 4",
]


@requires_sandbox
@pytest.mark.parametrize(
    ("options", "expected"), [([], "blocked"), (["--no-sandbox"], "allowed")], ids=["on", "off"]
)
def test_sandbox_blocks_access_to_the_host(tmp_path, monkeypatch, options, expected):
    """The run without the sandbox is the control: it shows that each probe can succeed."""
    monkeypatch.setenv("INSTRUCTOR_NOTE", "private")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    paths = {
        "home": "home/notes.txt",
        "classmate": "class/student-02/answers.txt",
        "solutions": "sources/practice.ipynb",
        "history": ".git/HEAD",
    }
    write_files(tmp_path, dict.fromkeys(paths.values(), PRACTICE_PATH.read_bytes()))
    paths["gradebook"] = "grades-gradebook/gradebook.json"
    with socket.create_server(("127.0.0.1", 0)) as server:
        probe = PROBE.format(
            port=server.getsockname()[1],
            output_path=str(tmp_path / "note.txt"),
            paths={name: str(tmp_path / path) for name, path in paths.items()},
        )
        notebook = insert_cell(build_solved_notebook(), probe)
        write_files(tmp_path, {"class/student-01/practice.ipynb": notebook})
        rows = grade_submissions("class", tmp_path / "grades.csv", *options, source="sources")
    page = (tmp_path / rows["student-01"]["feedback"]).read_text("utf-8")
    assert rows["student-01"]["score"] == "7"
    for name in ("network", "environment", "writing", *paths):
        assert f"{name} {expected}" in page


def test_grading_fails_if_bubblewrap_is_missing(tmp_path, monkeypatch, capsys):
    write_files(tmp_path, {"class/student-01/practice.ipynb": build_solved_notebook()})
    monkeypatch.setenv("PATH", str(tmp_path))
    assert run_command("grade", tmp_path / "class", "--out", tmp_path / "grades.csv") == 2
    assert "--no-sandbox" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["class"]


@requires_sandbox
def test_submissions_reuse_the_numba_cache_of_the_reference_run(tmp_path, monkeypatch):
    directory = str(write_files(tmp_path / "packages", {"doubling.py": NUMBA_MODULE}))
    site_directories = [*site.getsitepackages(), directory]
    monkeypatch.setattr(site, "getsitepackages", lambda: site_directories)
    cells = [
        nbformat.v4.new_code_cell(template.format(directory=directory))
        for template in NUMBA_SOURCE_CELLS
    ]
    source = tmp_path / "compiled.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=cells), source)
    write_files(tmp_path, {"class/s1.ipynb": build_solved_notebook(load_assignment(source))})
    row = grade_submissions(tmp_path / "class", tmp_path / "grades.csv", source=source)["s1"]
    assert row["score"] == "1"
    assert "cache hits: 1" in (tmp_path / row["feedback"]).read_text("utf-8")
