"""No solution of a graded set appears in a file that learners read."""

import functools
import json
import re

import pytest
from bs4 import BeautifulSoup

from support.exercise_sets import COURSE_SETS, ROOT, load_set, parametrize_sets

PUBLIC_PATTERNS = "lib/svmcourse/exercises/**/*.py", "lib/svmcourse/problems.py", "chapters/*.*"
# A shorter solution may occur in unrelated text by chance.
MIN_LEAK_LENGTH = 20


def remove_whitespace(text):
    return re.sub(r"\s+", "", text)


@functools.cache
def read_compact_text(path):
    """Return the visible text of a notebook, HTML page or text file, without whitespace."""
    text = path.read_text("utf-8")
    if path.suffix == ".ipynb":
        text = "".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    elif path.suffix == ".html":
        text = BeautifulSoup(text, "html.parser").get_text()
    return remove_whitespace(text)


def find_leaked_answers(name, compact_text):
    """Return the IDs of the answers whose lines, apart from the starter's, are all in the text."""
    assignment = load_set(name)
    leaked_ids = []
    for solution, starter in zip(assignment.solution.cells, assignment.release.cells, strict=True):
        starter_lines = set(map(remove_whitespace, starter.source.splitlines()))
        lines = [
            line
            for line in map(remove_whitespace, solution.source.splitlines())
            if line and line not in starter_lines and not line.startswith("#")
        ]
        if len("".join(lines)) >= MIN_LEAK_LENGTH and all(line in compact_text for line in lines):
            leaked_ids.append(solution.id)
    return leaked_ids


def find_leaks(name, paths):
    leaks = {path: find_leaked_answers(name, read_compact_text(path)) for path in paths}
    return {path: answer_ids for path, answer_ids in leaks.items() if answer_ids}


def test_detector_finds_solutions():
    text = "".join(cell.source for cell in load_set("practice").solution.cells)
    assert find_leaked_answers("practice", remove_whitespace(text)) == [
        "distance",
        "by-hand",
        "dual",
    ]


@parametrize_sets(COURSE_SETS)
def test_public_sources_contain_no_solution(name):
    paths = [path for pattern in PUBLIC_PATTERNS for path in ROOT.glob(pattern)]
    assert find_leaks(name, [ROOT / "exercises" / f"{name}.ipynb", *paths]) == {}


@pytest.mark.slow
def test_built_book_contains_no_solution(built_book):
    assert not list(built_book.rglob("source"))
    paths = [path for path in built_book.rglob("*") if path.suffix in (".html", ".ipynb", ".md")]
    for name in COURSE_SETS:
        assert built_book / "exercises" / f"{name}.html" in paths
        assert find_leaks(name, paths) == {}, name
