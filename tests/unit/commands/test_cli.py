"""Validating options and reporting errors."""

import pytest

from support.grading_helpers import run_command


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--seed", "-1", "must be at least 0, got -1"),
        ("--jobs", "0", "must be at least 1, got 0"),
        ("--memory", "511", "must be at least 512, got 511"),
        ("--timeout", "1.5", "must be an integer, got '1.5'"),
    ],
)
def test_invalid_option_is_reported_with_its_value(capsys, option, value, message):
    with pytest.raises(SystemExit, match="2"):
        run_command("grade", "class", option, value)
    assert f"{option}: {message}" in capsys.readouterr().err


def test_out_must_be_a_csv_file(tmp_path, capsys):
    assert run_command("grade", tmp_path, "--out", tmp_path / "grades.xlsx") == 2
    assert "--out must be a .csv file" in capsys.readouterr().err
