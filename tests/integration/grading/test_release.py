"""``svmcourse release`` overwrites only an unmodified learner's copy."""

import pytest

from support.grading_helpers import (
    PRACTICE_PATH,
    build_solved_notebook,
    read_files,
    run_command,
    write_files,
)


def test_unmodified_copy_is_overwritten(tmp_path):
    revised_source = PRACTICE_PATH.read_bytes().replace(b"# Practice set", b"# Revised set")
    write_files(tmp_path, {"sources/practice.ipynb": revised_source})
    assert run_command("release", PRACTICE_PATH, "--out", tmp_path) == 0
    assert run_command("release", tmp_path / "sources", "--out", tmp_path) == 0
    assert b"# Revised set" in (tmp_path / "practice.ipynb").read_bytes()


@pytest.mark.parametrize(
    "content",
    [build_solved_notebook(), b"not a notebook", PRACTICE_PATH.read_bytes()],
    ids=["answered", "invalid", "source"],
)
def test_any_other_file_is_preserved(tmp_path, content):
    original_files = read_files(write_files(tmp_path, {"practice.ipynb": content}))
    assert run_command("release", PRACTICE_PATH.parent, "--out", tmp_path) == 2
    assert read_files(tmp_path) == original_files
