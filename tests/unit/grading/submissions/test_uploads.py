"""Rejecting unsafe, oversized and corrupt uploads."""

import os
import zipfile

import pytest

from support.grading_helpers import build_solved_notebook, serialize_notebook, write_zip
from svmcourse.grading.limits import MB
from svmcourse.grading.notebooks.answered import MAX_NOTEBOOK_MB
from svmcourse.grading.status import RejectedFileError
from svmcourse.grading.submissions.uploads import MAX_FILES, MAX_TOTAL_MB, open_uploads

NOTEBOOK_BYTES = serialize_notebook(build_solved_notebook())
OVERSIZED_CLASS = [f"s{index}.ipynb" for index in range(MAX_TOTAL_MB // MAX_NOTEBOOK_MB + 1)]

requires_posix = pytest.mark.skipif(os.name != "posix", reason="Requires FIFOs and sparse files.")


def read_statuses(path):
    """Return the rejection status of each upload in `path`, or None for a readable one."""
    statuses = {}
    with open_uploads(path) as uploads:
        for upload in uploads:
            try:
                upload.read_notebook()
                statuses[upload.path] = None
            except RejectedFileError as error:
                statuses[upload.path] = error.status
    return statuses


def write_sparse_file(path, byte_count):
    with path.open("wb") as file:
        file.truncate(byte_count)


def test_paths_that_escape_the_archive_are_rejected(tmp_path):
    link = zipfile.ZipInfo("link.ipynb")
    link.external_attr = 0o120777 << 16
    names = ["../up.ipynb", "/root.ipynb", "C:\\drive.ipynb", "s1\\..\\..\\back.ipynb", link]
    path = write_zip(tmp_path / "class.zip", dict.fromkeys([*names, "s2/a.ipynb"], NOTEBOOK_BYTES))
    statuses = read_statuses(path)
    assert statuses.pop("s2/a.ipynb") is None
    assert list(statuses.values()) == ["unsafe_path"] * len(names)
    assert list(tmp_path.iterdir()) == [path]


@requires_posix
def test_named_pipe_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe.ipynb")
    assert read_statuses(tmp_path) == {"pipe.ipynb": "unsafe_path"}


def test_invalid_zip_entry_does_not_affect_the_others(tmp_path):
    contents = {"oversized.ipynb": bytes(21 * MB), "valid.ipynb": NOTEBOOK_BYTES}
    path = write_zip(tmp_path / "class.zip", contents)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("bzip2.ipynb", NOTEBOOK_BYTES, zipfile.ZIP_BZIP2)
        archive.writestr("corrupt.ipynb", NOTEBOOK_BYTES)
    # Still valid JSON, so only the checksum detects it.
    path.write_bytes(path.read_bytes().replace(b"Practice set", b"Modified set"))
    assert read_statuses(path) == {
        "bzip2.ipynb": "unreadable",
        "corrupt.ipynb": "unreadable",
        "oversized.ipynb": "too_large",
        "valid.ipynb": None,
    }


@pytest.mark.slow
def test_class_with_too_many_files_is_rejected(tmp_path):
    contents = {f"s{index}.txt": b"" for index in range(MAX_FILES + 1)}
    with pytest.raises(ValueError, match="exceeds 50,000 files"):
        read_statuses(write_zip(tmp_path / "class.zip", contents))


@requires_posix
def test_oversized_directory_is_rejected(tmp_path):
    for name in OVERSIZED_CLASS:
        write_sparse_file(tmp_path / name, MAX_NOTEBOOK_MB * MB)
    with pytest.raises(ValueError, match="2048 MB of notebooks"):
        read_statuses(tmp_path)


def test_zip_with_oversized_contents_is_rejected(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name in OVERSIZED_CLASS:
            archive.writestr(name, b"")
            archive.getinfo(name).file_size = MAX_NOTEBOOK_MB * MB
    with pytest.raises(ValueError, match="2048 MB of notebooks"):
        read_statuses(tmp_path / "class.zip")


@requires_posix
def test_oversized_zip_is_rejected(tmp_path):
    write_sparse_file(tmp_path / "class.zip", MAX_TOTAL_MB * MB + 1)
    with pytest.raises(ValueError, match="exceeds the limit of 2048 MB"):
        read_statuses(tmp_path / "class.zip")


def test_truncated_zip_is_rejected(tmp_path):
    path = write_zip(tmp_path / "class.zip", {"s1/a.ipynb": NOTEBOOK_BYTES})
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(ValueError, match="valid zip"):
        read_statuses(path)
