"""Listing and reading the files of a directory or zip archive. Nothing is extracted or modified."""

import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import IO, Any

from ..limits import MB
from ..notebooks.answered import (
    MAX_NOTEBOOK_MB,
    AnsweredNotebook,
    read_answered_notebook,
    validate_notebook_size,
)
from ..status import RejectedFileError, Status

MAX_FILES = 50_000
MAX_TOTAL_MB = 2048
IGNORED_NAMES = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
ZIP_UTF8_FLAG = 0x800


@dataclass(frozen=True)
class Upload:
    """A file, or a directory if the last of `parts` is "".

    `is_safe` is false for links, special files and paths that escape the archive.
    """

    parts: tuple[str, ...]
    byte_count: int
    open_file: Callable[[], IO[Any]]
    is_safe: bool

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def filename(self) -> str:
        return self.parts[-1]

    @property
    def is_notebook(self) -> bool:
        # Some browsers append a suffix to a downloaded notebook.
        return self.filename.lower().endswith((".ipynb", ".ipynb.txt", ".ipynb.json"))

    def read_notebook(self) -> AnsweredNotebook:
        if not self.is_safe:
            message = "It is a link or a special file, or its path escapes the archive."
            raise RejectedFileError(Status.UNSAFE_PATH, message)
        validate_notebook_size(self.byte_count)
        try:
            with self.open_file() as file:
                return read_answered_notebook(file)
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            cause = getattr(error, "strerror", None) or "its zip entry is corrupt or encrypted"
            raise RejectedFileError(Status.UNREADABLE, f"It could not be read: {cause}.") from error


@contextmanager
def open_uploads(path: Path, excluded_paths: Collection[Path] = ()) -> Iterator[list[Upload]]:
    """Yield the sorted entries of the directory or zip `path`, readable inside the context."""
    if path.is_dir():
        resolved_exclusions = {excluded.resolve() for excluded in excluded_paths}
        yield _collect_uploads(path, _walk_directory(path.resolve(), resolved_exclusions))
        return
    if path.stat().st_size > MAX_TOTAL_MB * MB:
        raise ValueError(f"{path} exceeds the limit of {MAX_TOTAL_MB} MB. Grade it in parts.")
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise ValueError(f"{path} is neither a directory nor a valid zip archive.") from None
    with archive:
        entries = (_convert_zip_entry(archive, entry) for entry in archive.infolist())
        yield _collect_uploads(path, entries)


def _collect_uploads(path: Path, entries: Iterator[Upload]) -> list[Upload]:
    """Enforce the limits on a whole class, then filter and sort `entries`."""
    uploads = list(islice(entries, MAX_FILES + 1))
    notebook_sizes = [upload.byte_count for upload in uploads if upload.is_notebook]
    bytes_to_read = sum(size for size in notebook_sizes if size <= MAX_NOTEBOOK_MB * MB)
    if len(uploads) > MAX_FILES or bytes_to_read > MAX_TOTAL_MB * MB:
        raise ValueError(
            f"{path} exceeds {MAX_FILES:,} files or {MAX_TOTAL_MB} MB of notebooks. "
            "Grade it in parts."
        )
    uploads = [upload for upload in uploads if not any(map(_is_ignored, upload.parts))]
    return sorted(uploads, key=lambda upload: upload.parts)


def _walk_directory(root: Path, excluded_paths: set[Path]) -> Iterator[Upload]:
    for directory, subdirectories, filenames in os.walk(root):
        paths = [Path(directory, name) for name in (*subdirectories, *filenames)]
        paths = [path for path in paths if not (path in excluded_paths or _is_ignored(path.name))]
        subdirectories[:] = [path.name for path in paths if stat.S_ISDIR(path.lstat().st_mode)]
        for path in paths:
            file_stat = path.lstat()
            is_safe = stat.S_ISREG(file_stat.st_mode) or stat.S_ISDIR(file_stat.st_mode)
            parts = tuple(map(_normalize_name, path.relative_to(root).parts))
            if path.is_dir():
                parts += ("",)
            yield Upload(parts, file_stat.st_size, partial(path.open, "rb"), is_safe)


def _convert_zip_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Upload:
    name = entry.filename
    if not entry.flag_bits & ZIP_UTF8_FLAG:
        # macOS writes UTF-8 names without setting the flag.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    # Windows path rules are the stricter: they recognize both separators, and drives.
    path = PureWindowsPath(name)
    is_safe = not (path.anchor or ".." in path.parts or stat.S_ISLNK(entry.external_attr >> 16))
    parts = tuple(_normalize_name(part) for part in path.parts if part not in (path.anchor, ".."))
    if name.endswith(("/", "\\")) or not parts:
        parts += ("",)

    def open_entry() -> IO[bytes]:
        # zipfile decompresses the other methods without a bound on the output size.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            message = f"Its zip compression method must be deflate, got {entry.compress_type}."
            raise RejectedFileError(Status.UNREADABLE, message)
        return archive.open(entry)

    return Upload(parts, entry.file_size, open_entry, is_safe)


def _normalize_name(name: str) -> str:
    """Escape surrogates and convert to NFC, since macOS stores accents decomposed."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())


def _is_ignored(name: str) -> bool:
    return name.startswith(".") or name in IGNORED_NAMES
