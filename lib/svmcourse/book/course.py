"""Locating the course's notebooks and pages, and writing a working copy of them."""

from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
SOURCE_DIRECTORY = "exercises/source"
LEARNER_PATTERNS = [
    "_config.yml",
    "_toc.yml",
    "index.md",
    "_static/*",
    "chapters/*",
    "docs/*",
    "exercises/*",
]


def get_course_root() -> Path:
    """Return the parent of ``chapters`` and ``exercises``: in the wheel, or else the checkout."""
    bundled_root = PACKAGE_DIRECTORY / "_course"
    return bundled_root if bundled_root.is_dir() else PACKAGE_DIRECTORY.parents[1]


def get_source_directory() -> Path:
    """Return the directory of the source notebooks, which contain the solutions."""
    return get_course_root() / SOURCE_DIRECTORY


def list_course_files(*, include_solutions: bool) -> list[Path]:
    """Return the paths of a working copy, relative to the course root."""
    root = get_course_root()
    patterns = LEARNER_PATTERNS + ([f"{SOURCE_DIRECTORY}/*"] if include_solutions else [])
    paths = [path for pattern in patterns for path in sorted(root.glob(pattern))]
    return [path.relative_to(root) for path in paths if path.is_file()]


def copy_course(
    output_directory: Path, *, include_solutions: bool
) -> tuple[list[Path], list[Path]]:
    """Copy the course files to `output_directory`, skipping those that exist.

    Returns the relative paths written, and the skipped ones whose content differs.
    """
    if output_directory.exists() and not output_directory.is_dir():
        raise ValueError(f"DIR must be a directory, but {output_directory} is a file.")
    written_paths = []
    modified_paths = []
    for path in list_course_files(include_solutions=include_solutions):
        content = (get_course_root() / path).read_bytes()
        target = output_directory / path
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            file = target.open("xb")
        except FileExistsError:
            if not target.is_file() or target.read_bytes() != content:
                modified_paths.append(path)
            continue
        try:
            with file:
                file.write(content)
        except BaseException:
            # The next run would treat a partial file as the learner's edit and keep it.
            target.unlink()
            raise
        written_paths.append(path)
    return written_paths, modified_paths
