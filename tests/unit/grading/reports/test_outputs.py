"""Writing reports over existing ones."""

from support.grading_helpers import read_table, write_files
from svmcourse.grading.reports.outputs import OutputPaths, write_reports
from svmcourse.grading.reports.rows import Row
from svmcourse.grading.reports.scoring import Grade
from svmcourse.grading.submissions.students import Student

ROWS = [Row(Student("student-0"), "practice", 7, Grade())]


def test_modified_reports_are_backed_up(tmp_path):
    outputs = OutputPaths(tmp_path / "grades.csv")
    assert write_reports(ROWS, 1, outputs) is None
    table = read_table(outputs.table)
    page_path = table[0]["feedback"]

    write_files(tmp_path, {"grades.csv": b"adjusted", page_path: b"annotated"})
    assert write_reports(ROWS, 1, outputs) == tmp_path / "grades-earlier/1"
    write_files(tmp_path, {"grades.csv": b"adjusted again"})
    assert write_reports(ROWS, 1, outputs) == tmp_path / "grades-earlier/2"

    assert read_table(outputs.table) == table
    assert (tmp_path / "grades-earlier/1/grades.csv").read_bytes() == b"adjusted"
    assert (tmp_path / "grades-earlier/1" / page_path).read_bytes() == b"annotated"
    assert (tmp_path / "grades-earlier/2/grades.csv").read_bytes() == b"adjusted again"
