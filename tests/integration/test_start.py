"""``svmcourse start`` writes a working copy and never overwrites a file."""

import pytest

from svmcourse.commands.cli import main

LEARNER_COPY = "exercises/07-soft-margin.ipynb"
SOURCE_NOTEBOOK = "exercises/source/07-soft-margin.ipynb"


def test_solutions_require_the_instructor_option(tmp_path):
    assert main(["start", str(tmp_path / "élève 1")]) == 0
    assert (tmp_path / "élève 1" / LEARNER_COPY).is_file()
    assert not (tmp_path / "élève 1/exercises/source").exists()
    assert main(["start", str(tmp_path / "instructor"), "--instructor"]) == 0
    assert (tmp_path / "instructor" / SOURCE_NOTEBOOK).is_file()


def test_second_start_restores_missing_files_and_preserves_modified_ones(tmp_path, capsys):
    assert main(["start", str(tmp_path)]) == 0
    (tmp_path / LEARNER_COPY).write_text("my answers")
    (tmp_path / "index.md").unlink()
    capsys.readouterr()

    assert main(["start", str(tmp_path)]) == 0
    assert (tmp_path / LEARNER_COPY).read_text() == "my answers"
    assert (tmp_path / "index.md").is_file()
    output = capsys.readouterr().out
    assert "07-soft-margin" in output and "06-hard" not in output


def test_symlink_is_not_followed(tmp_path, capsys):
    try:
        (tmp_path / "index.md").symlink_to(tmp_path / "target")
    except OSError:
        pytest.skip("This account lacks permission to create symlinks.")
    assert main(["start", str(tmp_path)]) == 0
    assert "index.md" in capsys.readouterr().out
    assert not (tmp_path / "target").exists()


def test_output_directory_must_not_be_a_file(tmp_path, capsys):
    (tmp_path / "notes").write_text("mine")
    assert main(["start", str(tmp_path / "notes")]) == 2
    assert "is a file" in capsys.readouterr().err
    assert (tmp_path / "notes").read_text() == "mine"
