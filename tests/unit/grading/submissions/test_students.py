"""Inferring students from paths."""

import pytest

from support.grading_helpers import write_files, write_zip
from svmcourse.grading.submissions.students import group_by_student
from svmcourse.grading.submissions.uploads import open_uploads


def list_student_names(path):
    with open_uploads(path) as uploads:
        return [student.name for student in group_by_student(uploads, path.stem, ["practice"])]


@pytest.mark.parametrize(
    ("write_class", "root_name"), [(write_files, "class"), (write_zip, "class.zip")]
)
@pytest.mark.parametrize(
    ("paths", "expected_names"),
    [
        (["s1/a.ipynb", "s2/deep/er/a.ipynb"], ["s1", "s2"]),
        (["s1/exercises/a.ipynb", "s1/data.csv"], ["s1"]),
        (["s1/a.ipynb", "s1/b.ipynb", "s2/a.pdf"], ["s1", "s2"]),
        (["week/s1/a.ipynb", "week/s2/a.ipynb", "__MACOSX/week/._a.ipynb"], ["s1", "s2"]),
        (["term/week/s1/a.ipynb", "term/week/s2/a.ipynb"], ["s1", "s2"]),
        (["class/s1.ipynb", "class/s2.ipynb"], ["s1", "s2"]),
        (["week/s1.ipynb", "week/s2_practice.ipynb", "week/practice-s3.ipynb"], ["s1", "s2", "s3"]),
        (["s1/practice.ipynb", "s1/practice (1).ipynb"], ["s1"]),
        (["s1_practice.ipynb", "practice - s2.ipynb.txt", "s.3.ipynb"], ["s.3", "s1", "s2"]),
        (["export/s1_LATE_11_501_a_1_2_b.ipynb"], ["s1"]),
        (["sa_11_501_a.ipynb", "sa_12_502_a.ipynb"], ["sa (11)", "sa (12)"]),
        (["Élève É_7_assignsubmission_file_/a.ipynb"], ["Élève É"]),
        (["S A_7_assignsubmission_file/a.ipynb", "S A_7_assignsubmission_onlinetext/b"], ["S A"]),
    ],
)
def test_student_names_are_inferred(tmp_path, write_class, root_name, paths, expected_names):
    root = write_class(tmp_path / root_name, dict.fromkeys(paths, b""))
    assert list_student_names(root) == expected_names


def test_empty_directory_is_a_student(tmp_path):
    write_files(tmp_path, {"s1/a.ipynb": b""})
    (tmp_path / "s2").mkdir()
    assert list_student_names(tmp_path) == ["s1", "s2"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_zip_names_without_the_utf8_flag_are_decoded(tmp_path, encoding):
    encoded_name = "élève".encode(encoding)
    placeholder = "X" * len(encoded_name)
    path = write_zip(tmp_path / "class.zip", {f"{placeholder}/a.ipynb": b""})
    path.write_bytes(path.read_bytes().replace(placeholder.encode(), encoded_name))
    assert list_student_names(path) == ["élève"]
